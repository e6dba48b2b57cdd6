/* An excerpt of a capture, as Lua tables. */
#include "bind/capture.h"
#include "excerpt/survey.h"

static void set_flag(lua_State *L, const char *name, bool value) {
  if (value) {
    bind_set_boolean(L, name, true);
  }
}

static void push_entry(lua_State *L, const excerpt_page *page, const excerpt_entry *entry) {
  lua_createtable(L, 0, 8);
  lua_pushlstring(L, entry->stored > 0 ? page->text.bytes + entry->at : "", entry->stored);
  lua_setfield(L, -2, "text");
  bind_set_integer(L, "first", entry->first);
  bind_set_integer(L, "last", entry->last);
  bind_set_integer(L, "lines", entry->lines);
  bind_set_integer(L, "times", entry->times);
  bind_set_integer(L, "size", entry->size);
  set_flag(L, "ended", entry->ended);
  set_flag(L, "headless", entry->headless);
  set_flag(L, "binary", entry->binary);
  if (entry->alarm != ALARM_NONE) {
    bind_set_string(L, "alarm", entry->alarm == ALARM_STRONG ? "strong" : "weak");
  }
}

/* Appends to the list on top of the stack. */
static void add_page(lua_State *L, const excerpt_page *page) {
  lua_Integer length = (lua_Integer)lua_rawlen(L, -1);
  for (size_t index = 0; index < excerpt_count(page); index++) {
    push_entry(L, page, excerpt_entry_at(page, index));
    lua_rawseti(L, -2, ++length);
  }
}

static int push_excerpt(lua_State *L) {
  const excerpt *lines = lua_touserdata(L, 1);
  lua_newtable(L);
  bind_set_integer(L, "size", lines->size);
  bind_set_integer(L, "lines", lines->lines);
  if (lines->broken) {
    bind_set_integer(L, "gap", excerpt_count(&lines->head));
  }
  lua_newtable(L);
  add_page(L, &lines->head);
  add_page(L, &lines->older);
  add_page(L, &lines->newer);
  lua_setfield(L, -2, "entries");
  lua_newtable(L);
  add_page(L, &lines->alarms);
  lua_setfield(L, -2, "alarms");
  return 1;
}

int capture_excerpt(lua_State *L) {
  survey_request request = {
      .from = (uint64_t)luaL_checkinteger(L, 2),
      .stop = (uint64_t)luaL_checkinteger(L, 3),
      .encoding = bind_check_encoding(L, 4),
      .reader = capture_check_reader(L, 5),
  };
  luaL_argcheck(L, request.stop <= request.reader.stream->kept.total, 3, "past the end");
  request.from = request.from < request.stop ? request.from : request.stop;
  excerpt lines = {.most_bytes = (uint64_t)luaL_checkinteger(L, 6), .most_lines = (uint64_t)luaL_checkinteger(L, 7)};
  bool lossy = false;
  bool done = survey_run(&request, &lines, &lossy);
  /* Protected, so that the excerpt is freed even if Lua runs out of memory. */
  lua_pushcfunction(L, push_excerpt);
  lua_pushlightuserdata(L, &lines);
  done = done && lua_pcall(L, 1, 1, 0) == LUA_OK;
  excerpt_free(&lines);
  if (!done) {
    return bind_raise(L, UV_ENOMEM);
  }
  set_flag(L, "lossy", lossy);
  return 1;
}
