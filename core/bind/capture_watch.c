/* A capture's watches: searches that follow its output, each until it has seen its text. */
#include "bind/capture.h"
#include "capture/search.h"
#include "state.h"

static const char CLASS[] = "pinsh.core.Search";

enum { BLOCK = 64 * 1024 };

static int close_search(lua_State *L) {
  search_close(luaL_checkudata(L, 1, CLASS));
  return 0;
}

void capture_open_watches(lua_State *L) {
  static const luaL_Reg methods[] = {{"__gc", close_search}, {NULL, NULL}};
  bind_class(L, CLASS, methods);
}

/* Searches what has come already, as far as it was kept. */
static bool catch_up(lua_State *L, search *seeker, const record_reader *reader, uint64_t at) {
  char *block = lua_newuserdatauv(L, BLOCK, 0);
  bool found = search_feed(seeker, "", 0);
  while (!found && at < reader->stream->kept.total) {
    size_t size = record_read(reader, at, block, BLOCK);
    if (size == 0) {
      search_skip(seeker);
      at = record_tail_start(reader->stream);
      at += seeker->script.encoding == TEXT_UTF16LE && at % 2 != 0;
    }
    found = search_feed(seeker, block, size);
    at += size;
  }
  lua_pop(L, 1);
  return found;
}

int capture_watch(lua_State *L) {
  size_t size = 0;
  const char *wanted = luaL_checklstring(L, 2, &size);
  uint64_t from = (uint64_t)luaL_checkinteger(L, 3);
  text_encoding encoding = bind_check_encoding(L, 4);
  record_reader reader = capture_check_reader(L, 5);
  luaL_checktype(L, 6, LUA_TFUNCTION);

  search *seeker = lua_newuserdatauv(L, sizeof *seeker, 0);
  bool opened = search_open(seeker, wanted, size, encoding);
  luaL_setmetatable(L, CLASS);
  if (!opened) {
    return bind_raise(L, UV_ENOMEM);
  }
  if (catch_up(L, seeker, &reader, from)) {
    search_close(seeker);
    return 0;
  }
  if (lua_getiuservalue(L, 1, WATCHES) != LUA_TTABLE) {
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, WATCHES);
  }
  lua_pushvalue(L, -2);
  lua_pushvalue(L, 6);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  return 1;
}

int capture_unwatch(lua_State *L) {
  capture_check(L, 1);
  search_close(luaL_checkudata(L, 2, CLASS));
  if (lua_getiuservalue(L, 1, WATCHES) == LUA_TTABLE) {
    lua_pushvalue(L, 2);
    lua_pushnil(L);
    lua_rawset(L, -3);
  }
  return 0;
}

void capture_feed_watches(lua_State *L, int index, const char *data, size_t size) {
  if (lua_getiuservalue(L, index, WATCHES) == LUA_TTABLE) {
    lua_pushnil(L);
    while (lua_next(L, -2)) {
      if (search_feed(lua_touserdata(L, -2), data, size)) {
        state_call(L, 0, 0);
      } else {
        lua_pop(L, 1);
      }
    }
  }
  lua_pop(L, 1);
}
