/* The words that tell what a line is, compiled once for all captures. */
#include "bind/capture.h"

#include <string.h>

static const char CLASS[] = "pinsh.core.Words";

const char *const LINE_CLASS_NAMES[] = {"plain", "mention", "failure", "note", "pass", NULL};

const vocabulary *capture_check_words(lua_State *L, int index) {
  return luaL_checkudata(L, index, CLASS);
}

/* Adds the list on top of the stack. If a word cannot be used, it returns false and leaves that word on top. */
static bool add_words(lua_State *L, word_list *list, line_class kind) {
  for (lua_Integer index = 1; lua_geti(L, -1, index) != LUA_TNIL; index++) {
    size_t size = 0;
    const char *text = luaL_checklstring(L, -1, &size);
    if (!words_add(list, text, size, kind)) {
      return false;
    }
    lua_pop(L, 1);
  }
  return true;
}

int capture_new_words(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  vocabulary *words = memset(lua_newuserdatauv(L, sizeof *words, 0), 0, sizeof *words);
  luaL_setmetatable(L, CLASS);
  for (line_class kind = LINE_PLAIN; LINE_CLASS_NAMES[kind]; kind++) {
    if (lua_getfield(L, 1, LINE_CLASS_NAMES[kind]) == LUA_TTABLE && !add_words(L, &words->list, kind)) {
      lua_pushnil(L);
      lua_insert(L, -2);
      return 2;
    }
    lua_settop(L, 2);
  }
  return !words->list.words.failed && word_filter_build(&words->filter, &words->list) ? 1 : bind_raise(L, UV_ENOMEM);
}

static int classify(lua_State *L) {
  size_t size = 0;
  const char *line = luaL_checklstring(L, 2, &size);
  lua_pushstring(L, LINE_CLASS_NAMES[words_classify(&capture_check_words(L, 1)->list, line, size)]);
  return 1;
}

static int free_words(lua_State *L) {
  vocabulary *words = luaL_checkudata(L, 1, CLASS);
  words_free(&words->list);
  word_filter_free(&words->filter);
  return 0;
}

void capture_open_words(lua_State *L) {
  static const luaL_Reg methods[] = {{"classify", classify}, {"__gc", free_words}, {NULL, NULL}};
  bind_class(L, CLASS, methods);
}
