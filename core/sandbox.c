#include "sandbox.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

#include "embedded.h"

enum { MEMORY_CAP = 128 << 20, TICK_MS = 10 * 1000, MOST_BUSY_TICKS = 13, WATCHDOG_STACK = 64 << 10 };

/* Watchdog ticks since the last read ended, or WAITING during one. */
enum { WAITING = -1 };
static atomic_int busy_ticks;

static void *allocate(void *user, void *block, size_t old_size, size_t new_size) {
  size_t *used = user;
  size_t others = *used - (block ? old_size : 0);
  if (new_size == 0) {
    free(block);
    *used = others;
    return NULL;
  }
  void *moved = new_size <= MEMORY_CAP - others ? realloc(block, new_size) : NULL;
  if (moved) {
    *used = others + new_size;
  }
  return moved;
}

/* Moves all of `data` through a pipe. With the engine gone there is nobody left to work for. */
static void transfer(int (*move)(uv_loop_t *, uv_fs_t *, uv_file, const uv_buf_t[], unsigned, int64_t, uv_fs_cb),
                     uv_file file, const char *data, size_t size) {
  while (size > 0) {
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init((char *)data, (unsigned)size);
    int moved = move(NULL, &request, file, &buffer, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    if (moved <= 0) {
      _Exit(EXIT_FAILURE);
    }
    data += moved;
    size -= (size_t)moved;
  }
}

static int read_exactly(lua_State *L) {
  size_t size = (size_t)luaL_checkinteger(L, 1);
  luaL_Buffer bytes;
  char *space = luaL_buffinitsize(L, &bytes, size);
  busy_ticks = WAITING;
  transfer(uv_fs_read, 0, space, size);
  busy_ticks = 0;
  luaL_pushresultsize(&bytes, size);
  return 1;
}

static int write_all(lua_State *L) {
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 1, &size);
  transfer(uv_fs_write, 1, bytes, size);
  return 0;
}

static int require_embedded(lua_State *L) {
  const embedded_file *file = embedded_find(luaL_checkstring(L, 1));
  luaL_argcheck(L, file, 1, "no such module");
  if (luaL_loadbufferx(L, file->text, file->size, file->name, "b") != LUA_OK) {
    return lua_error(L);
  }
  lua_call(L, 0, 1);
  return 1;
}

/* coroutine and debug serve the module, which keeps them from scripts. io, os and package are never opened. */
static int run(lua_State *L) {
  static const luaL_Reg libraries[] = {
      {LUA_GNAME, luaopen_base},       {LUA_STRLIBNAME, luaopen_string}, {LUA_TABLIBNAME, luaopen_table},
      {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8},  {LUA_COLIBNAME, luaopen_coroutine},
      {LUA_DBLIBNAME, luaopen_debug},
  };
  for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
    luaL_requiref(L, libraries[i].name, libraries[i].func, 1);
    lua_pop(L, 1);
  }
  lua_register(L, "require", require_embedded);
  lua_pushcfunction(L, require_embedded);
  lua_pushstring(L, getenv("PINSH_PROGRAM"));
  lua_call(L, 1, 1);
  lua_pushcfunction(L, read_exactly);
  lua_pushcfunction(L, write_all);
  lua_call(L, 2, 0);
  return 0;
}

/* The engine keeps the real deadline. This ends a stuck script whose engine was killed. */
static void end_when_orphaned(void *unused) {
  (void)unused;
  while (busy_ticks < MOST_BUSY_TICKS) {
    uv_sleep(TICK_MS);
    int seen = busy_ticks;
    if (seen != WAITING) {
      atomic_compare_exchange_strong(&busy_ticks, &seen, seen + 1);
    }
  }
  _Exit(EXIT_FAILURE);
}

int sandbox_main(void) {
  static size_t used;
  static lua_State *L; /* never closed, since closing would run a script's finalizers */
  uv_thread_t watchdog;
  const uv_thread_options_t small = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = WATCHDOG_STACK};
  L = lua_newstate(allocate, &used);
  if (!L || uv_thread_create_ex(&watchdog, &small, end_when_orphaned, NULL) < 0) {
    return EXIT_FAILURE;
  }
  lua_pushcfunction(L, run);
  return lua_pcall(L, 0, 0, 0) == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
