/* An excerpt of a capture. Lua asks for its entries one by one, as it looks at few of them. */
#include "bind/capture.h"
#include "excerpt/scan.h"

static const char CLASS[] = "pinsh.core.Excerpt";

static void set_flag(lua_State *L, const char *name, bool value) {
  if (value) {
    bind_set_boolean(L, name, true);
  }
}

static void set_text(lua_State *L, const char *name, const char *text, size_t size) {
  lua_pushlstring(L, text, size);
  lua_setfield(L, -2, name);
}

static int get_entry(lua_State *L) {
  excerpt *lines = luaL_checkudata(L, 1, CLASS);
  lua_Integer index = luaL_checkinteger(L, 2);
  if (index < 1 || (size_t)index > excerpt_count(lines)) {
    return 0;
  }
  const excerpt_entry *entry = excerpt_entry_at(lines, (size_t)index - 1);
  const char *text = lines->text.bytes + entry->at;
  size_t ending =
      !entry->binary && entry->stored < entry->size && entry->stored > EXCERPT_LINE_END ? EXCERPT_LINE_END : 0;
  lua_createtable(L, 0, 16);
  set_text(L, "text", text, entry->stored - ending);
  if (ending > 0) {
    set_text(L, "ending", text + entry->stored - ending, ending);
  }
  bind_set_integer(L, "size", entry->size);
  bind_set_integer(L, "first", entry->first);
  bind_set_integer(L, "last", entry->last);
  bind_set_integer(L, "lines", entry->lines);
  bind_set_integer(L, "times", entry->times);
  bind_set_string(L, "class", LINE_CLASS_NAMES[entry->class]);
  bind_set_integer(L, "shape", entry->shape);
  bind_set_integer(L, "alike", excerpt_alike(lines, entry->shape));
  bind_set_integer(L, "passes", entry->passes);
  bind_set_integer(L, "failures", entry->failures);
  set_flag(L, "ended", entry->ended);
  set_flag(L, "after_gap", entry->after_gap);
  set_flag(L, "headless", entry->headless);
  set_flag(L, "binary", entry->binary);
  return 1;
}

/* Appends to the list at `index` on the stack. */
static void append_integer(lua_State *L, int index, uint64_t value) {
  index = lua_absindex(L, index);
  lua_pushinteger(L, (lua_Integer)value);
  lua_rawseti(L, index, (lua_Integer)lua_rawlen(L, index) + 1);
}

static int find(lua_State *L) {
  const excerpt *lines = luaL_checkudata(L, 1, CLASS);
  int wanted = luaL_checkoption(L, 2, NULL, LINE_CLASS_NAMES);
  lua_newtable(L);
  lua_newtable(L);
  for (size_t index = 0; index < excerpt_count(lines); index++) {
    if (excerpt_entry_at(lines, index)->class == wanted) {
      append_integer(L, -2, index + 1);
      append_integer(L, -1, excerpt_entry_at(lines, index)->shape);
    }
  }
  return 2;
}

static int get_text(lua_State *L) {
  const excerpt *lines = luaL_checkudata(L, 1, CLASS);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (size_t index = 0; index < excerpt_count(lines); index++) {
    const excerpt_entry *entry = excerpt_entry_at(lines, index);
    for (uint32_t time = 0; time < entry->times; time++) {
      luaL_addlstring(&text, lines->text.bytes + entry->at, entry->stored);
      luaL_addlstring(&text, "\n", entry->ended);
    }
  }
  luaL_pushresult(&text);
  return 1;
}

static int free_excerpt(lua_State *L) {
  excerpt_free(luaL_checkudata(L, 1, CLASS));
  return 0;
}

void capture_open_excerpts(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"entry", get_entry},   {"find", find},         {"text", get_text},
      {"free", free_excerpt}, {"__gc", free_excerpt}, {NULL, NULL},
  };
  bind_class(L, CLASS, methods);
}

static void push_totals(lua_State *L, const excerpt *lines, bool lossy) {
  lua_newtable(L);
  bind_set_integer(L, "count", excerpt_count(lines));
  bind_set_integer(L, "size", lines->size);
  bind_set_integer(L, "lines", lines->lines);
  set_flag(L, "binary", lines->has_binary);
  set_flag(L, "lossy", lossy);
  lua_newtable(L);
  for (size_t index = 0; index < excerpt_count(lines); index++) {
    if (excerpt_entry_at(lines, index)->after_gap) {
      append_integer(L, -1, index + 1);
    }
  }
  lua_setfield(L, -2, "gaps");
}

int capture_excerpt(lua_State *L) {
  scan_request request = {
      .from = (uint64_t)luaL_checkinteger(L, 2),
      .stop = (uint64_t)luaL_checkinteger(L, 3),
      .encoding = bind_check_encoding(L, 4),
      .reader = capture_check_reader(L, 5),
      .whole = (uint64_t)luaL_checkinteger(L, 7),
  };
  luaL_argcheck(L, request.stop <= request.reader.stream->kept.total, 3, "past the end");
  request.from = request.from < request.stop ? request.from : request.stop;
  uint64_t budget = (uint64_t)luaL_checkinteger(L, 6);
  const word_list *words = lua_isnoneornil(L, 8) ? NULL : &capture_check_words(L, 8)->list;
  excerpt *lines = lua_newuserdatauv(L, sizeof *lines, 0);
  *lines = (excerpt){.budget = budget, .words = words};
  luaL_setmetatable(L, CLASS);
  bool lossy = false;
  if (!scan_run(&request, lines, &lossy)) {
    return bind_raise(L, UV_ENOMEM);
  }
  push_totals(L, lines, lossy);
  return 2;
}
