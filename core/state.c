#include "state.h"

#include <lauxlib.h>
#include <lualib.h>
#include <luv/luv.h>
#include <stdio.h>
#include <stdlib.h>

#include "bind/bind.h"
#include "heap.h"
#include "os/system.h"

/* What a start allocates. Most of it is code, so a collection before then would find little. */
enum { START_KIB = 2048 };

static const char FAULT_HANDLER[] = "pinsh.fault_handler";

static int add_traceback(lua_State *L) {
  luaL_traceback(L, L, luaL_tolstring(L, 1, NULL), 1);
  return 1;
}

/* lua_pcall, with a traceback in the error. */
static int traced_call(lua_State *L, int arguments, int results) {
  int handler = lua_gettop(L) - arguments;
  lua_pushcfunction(L, add_traceback);
  lua_insert(L, handler);
  int status = lua_pcall(L, arguments, results, handler);
  lua_remove(L, handler);
  return status;
}

bool state_call(lua_State *L, int arguments, int results) {
  if (traced_call(L, arguments, results) == LUA_OK) {
    return true;
  }
  lua_getfield(L, LUA_REGISTRYINDEX, FAULT_HANDLER);
  lua_insert(L, -2);
  if (lua_pcall(L, 1, 0, 0) != LUA_OK) {
    lua_pop(L, 1);
  }
  return false;
}

void state_set_fault_handler(lua_State *L) {
  lua_setfield(L, LUA_REGISTRYINDEX, FAULT_HANDLER);
}

/* Replaces luv's own caller, which prints the error and exits the process. */
static int call_for_luv(lua_State *L, int arguments, int results, int flags) {
  (void)flags;
  int base = lua_gettop(L) - arguments - 1;
  return state_call(L, arguments, results) ? lua_gettop(L) - base : -LUA_ERRRUN;
}

static int open_libraries(lua_State *L) {
  luaL_openlibs(L);
  luv_set_callback(L, call_for_luv);
  /* First, so that the loop is collected after everything that has a handle on it. */
  luaL_requiref(L, "luv", luaopen_luv, 0);
  bind_modules(L);
  return 0;
}

lua_State *state_open(void) {
  heap *memory = heap_new();
  lua_State *L = memory ? luaL_newstate() : NULL;
  if (!L) {
    free(memory);
    return NULL;
  }
  lua_setallocf(L, heap_reallocate, memory);
  lua_gc(L, LUA_GCSTEP, -START_KIB); /* a step backwards puts the first collection off */
  lua_pushcfunction(L, open_libraries);
  if (lua_pcall(L, 0, 0, 0) != LUA_OK) {
    state_close(L);
    return NULL;
  }
  return L;
}

void state_close(lua_State *L) {
  void *memory = NULL;
  lua_getallocf(L, &memory);
  lua_close(L);
  free(memory);
}

static int call_main(lua_State *L) {
  int argc = (int)lua_tointeger(L, 2);
  char **argv = lua_touserdata(L, 3);
  if (luaL_loadstring(L, lua_tostring(L, 1)) != LUA_OK) {
    return lua_error(L);
  }
  lua_createtable(L, argc, 1);
  for (int i = 0; i < argc; i++) {
    lua_pushstring(L, argv[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 1, 1);
  return 1;
}

int state_run_main(const char *chunk, int argc, char **argv) {
  argv = system_enter_main(&argc, argv);
  system_enter_thread();
  lua_State *L = state_open();
  if (!L) {
    (void)fprintf(stderr, "%s: %s\n", argv[0], uv_strerror(UV_ENOMEM));
    return EXIT_FAILURE;
  }
  lua_pushcfunction(L, call_main);
  lua_pushstring(L, chunk);
  lua_pushinteger(L, argc);
  lua_pushlightuserdata(L, argv);
  int code = EXIT_FAILURE;
  if (traced_call(L, 3, 1) == LUA_OK) {
    code = (int)lua_tointeger(L, -1);
  } else {
    (void)fprintf(stderr, "%s: %s\n", argv[0], lua_tostring(L, -1));
  }
  state_close(L);
  return code;
}
