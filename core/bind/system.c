#include "os/system.h"

#include <luv/luv.h>
#include <stdlib.h>

#include "bind/bind.h"
#include "state.h"

static const char READER[] = "pinsh.core.InputReader";

typedef struct {
  lua_State *L;
  input_reader *reader; /* NULL once stopped */
  int on_input;
} binding;

static void on_input(void *user, const char *data, size_t size) {
  const binding *bound = user;
  lua_rawgeti(bound->L, LUA_REGISTRYINDEX, bound->on_input);
  if (size > 0) {
    lua_pushlstring(bound->L, data, size);
  }
  state_call(bound->L, size > 0, 0);
}

static int read_input(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  binding *bound = lua_newuserdatauv(L, sizeof *bound, 0);
  *bound = (binding){.L = luv_state(L)};
  luaL_setmetatable(L, READER);
  int status = system_read_input(luv_loop(L), on_input, bound, &bound->reader);
  if (status < 0) {
    return bind_failure(L, status);
  }
  lua_pushvalue(L, 1);
  bound->on_input = luaL_ref(L, LUA_REGISTRYINDEX);
  return 1;
}

static int stop_input(lua_State *L) {
  binding *bound = luaL_checkudata(L, 1, READER);
  if (bound->reader) {
    system_stop_input(bound->reader);
    bound->reader = NULL;
    luaL_unref(L, LUA_REGISTRYINDEX, bound->on_input);
  }
  return 0;
}

static int process_exists(lua_State *L) {
  lua_Integer pid = luaL_checkinteger(L, 1);
  lua_pushboolean(L, pid > 0 && pid <= INT32_MAX && system_process_exists((int)pid));
  return 1;
}

static int has_memory(lua_State *L) {
  void *volatile block = malloc((size_t)luaL_checkinteger(L, 1) + 1); /* volatile, or the compiler assumes success */
  lua_pushboolean(L, block != NULL);
  free(block);
  return 1;
}

static int release_memory(lua_State *L) {
  (void)L;
  system_release_memory();
  return 0;
}

static int on_fault(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_settop(L, 1);
  state_set_fault_handler(L);
  return 0;
}

int bind_system(lua_State *L) {
  static const luaL_Reg methods[] = {{"stop", stop_input}, {"__close", stop_input}, {"__gc", stop_input}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"read_input", read_input}, {"process_exists", process_exists},
                                       {"has_memory", has_memory}, {"release_memory", release_memory},
                                       {"on_fault", on_fault},     {NULL, NULL}};
  bind_class(L, READER, methods);
  luaL_newlib(L, functions);
  bind_set_string(L, "platform", system_platform);
  bind_set_string(L, "arch", system_arch);
  bind_set_string(L, "version", PINSH_VERSION);
  return 1;
}
