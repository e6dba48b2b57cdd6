/* For lua/pinsh/json.lua: writes JSON, and prepares a text for cjson to read. cjson can neither sort keys nor tell an
 * empty array from an empty object. */
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "bind/bind.h"
#include "os/text.h"
#include "text/utf8.h"

/* The stack's slots: the arguments, and then the userdata that holds the text once it has outgrown `first_room`. */
enum { VALUE = 1, PRETTY, ARRAY_METATABLE, FLOAT_TEXT, TEXT };
enum { MAX_DEPTH = 1000, LONGEST_ESCAPE = 6, ESCAPED_AT_ONCE = 1024 };

typedef struct {
  lua_State *L;
  char *text;
  size_t size, room;
  bool pretty;
  char first_room[1024];
} writer;

typedef struct {
  const char *name;
  int slot; /* of its name; its value is in the one below */
} field;

/* Gives the end of the text, with room for `size` more bytes. */
static char *reserve(writer *out, size_t size) {
  if (size > out->room - out->size) {
    out->room = 2 * out->room + size;
    out->text = memcpy(lua_newuserdatauv(out->L, out->room, 0), out->text, out->size);
    lua_replace(out->L, TEXT);
  }
  return out->text + out->size;
}

static void add(writer *out, const char *bytes, size_t size) {
  memcpy(reserve(out, size), bytes, size);
  out->size += size;
}

static void add_text(writer *out, const char *text) {
  add(out, text, strlen(text));
}

/* For each byte, what follows the backslash of its escape, or 0 if it has none. */
static const char ESCAPES[UCHAR_MAX + 1] = {
    'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'b', 't', 'n', 'u', 'f', 'r', 'u',         'u',           'u',         'u',
    'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', 'u', ['"'] = '"', ['\\'] = '\\', [0x7f] = 'u'};

static void add_escaped(writer *out, const unsigned char *bytes, size_t size) {
  static const char HEX[] = "0123456789abcdef";
  char *to = reserve(out, LONGEST_ESCAPE * size);
  for (const unsigned char *end = bytes + size; bytes < end; bytes++) {
    unsigned char byte = *bytes;
    char escape = ESCAPES[byte];
    if (!escape) {
      *to++ = (char)byte;
    } else {
      memcpy(to, (char[]){'\\', escape, '0', '0', HEX[byte >> 4], HEX[byte & 15]}, LONGEST_ESCAPE);
      to += escape == 'u' ? LONGEST_ESCAPE : 2;
    }
  }
  out->size = (size_t)(to - out->text);
}

static void write_string(writer *out) {
  size_t size = 0;
  const char *bytes = lua_tolstring(out->L, -1, &size);
  if (!utf8_is_valid(bytes, size)) {
    char *repaired = lua_newuserdatauv(out->L, TEXT_DECODED_MAX(size), 0);
    size = utf8_repair(bytes, size, repaired, &(bool){false});
    bytes = repaired;
  }
  reserve(out, size + size / 2); /* so that a long text seldom moves */
  add_text(out, "\"");
  for (size_t at = 0; at < size; at += ESCAPED_AT_ONCE) {
    add_escaped(out, (const unsigned char *)bytes + at, size - at < ESCAPED_AT_ONCE ? size - at : ESCAPED_AT_ONCE);
  }
  add_text(out, "\"");
}

static void break_line(writer *out, int depth) {
  for (int i = 0; out->pretty && i <= depth; i++) {
    add_text(out, i == 0 ? "\n" : "  ");
  }
}

static int by_name(const void *left, const void *right) {
  return strcmp(((const field *)left)->name, ((const field *)right)->name);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it */
static void write_value(writer *out, int depth);

static void write_array(writer *out, int table, int depth) {
  add_text(out, "[");
  lua_Integer count = 0;
  while (lua_geti(out->L, table, count + 1) != LUA_TNIL) {
    add_text(out, count++ > 0 ? "," : "");
    break_line(out, depth + 1);
    write_value(out, depth + 1);
  }
  if (count > 0) {
    break_line(out, depth);
  }
  add_text(out, "]");
}

static void write_object(writer *out, int table, int depth) {
  lua_State *L = out->L;
  int count = 0;
  for (lua_pushnil(L); lua_next(L, table); count++) {
    luaL_checkstack(L, LUA_MINSTACK, "too many fields");
    if (lua_type(L, -2) == LUA_TSTRING) {
      lua_pushvalue(L, -2);
    } else {
      luaL_tolstring(L, -2, NULL);
    }
    lua_rotate(L, -3, -1); /* the value, its name, and the key to go on from */
  }
  field *fields = lua_newuserdatauv(L, (size_t)count * sizeof *fields, 0);
  for (int i = 0; i < count; i++) {
    int slot = table + 2 * (i + 1);
    fields[i] = (field){lua_tostring(L, slot), slot};
  }
  qsort(fields, (size_t)count, sizeof *fields, by_name);

  add_text(out, "{");
  for (int i = 0; i < count; i++) {
    add_text(out, i > 0 ? "," : "");
    break_line(out, depth + 1);
    lua_pushvalue(L, fields[i].slot);
    write_value(out, depth + 1);
    add_text(out, out->pretty ? ": " : ":");
    lua_pushvalue(L, fields[i].slot - 1);
    write_value(out, depth + 1);
  }
  if (count > 0) {
    break_line(out, depth);
  }
  add_text(out, "}");
}

static bool is_array(lua_State *L, int table) {
  bool array =
      lua_geti(L, table, 1) != LUA_TNIL || (lua_getmetatable(L, table) && lua_rawequal(L, -1, ARRAY_METATABLE));
  lua_settop(L, table);
  return array;
}

/* Writes the value on top of the stack, and pops it. */
static void write_value(writer *out, int depth) {
  lua_State *L = out->L;
  int slot = lua_gettop(L);
  int type = lua_type(L, slot);
  if (type == LUA_TSTRING) {
    write_string(out);
  } else if (type == LUA_TNUMBER) {
    if (!lua_isinteger(L, slot)) {
      lua_pushvalue(L, FLOAT_TEXT);
      lua_insert(L, slot);
      lua_call(L, 1, 1);
    }
    add_text(out, lua_tostring(L, slot));
  } else if (type == LUA_TBOOLEAN) {
    add_text(out, lua_toboolean(L, slot) ? "true" : "false");
  } else if (type == LUA_TNIL || (type == LUA_TLIGHTUSERDATA && !lua_touserdata(L, slot))) {
    add_text(out, "null");
  } else if (type != LUA_TTABLE || depth > MAX_DEPTH || !lua_checkstack(L, LUA_MINSTACK)) {
    luaL_error(L, "not plain data");
  } else if (is_array(L, slot)) {
    write_array(out, slot, depth);
  } else {
    write_object(out, slot, depth);
  }
  lua_settop(L, slot - 1);
}
/* NOLINTEND(misc-no-recursion) */

static int encode(lua_State *L) {
  lua_settop(L, TEXT);
  writer out = {.L = L, .room = sizeof out.first_room, .pretty = lua_toboolean(L, PRETTY)};
  out.text = out.first_room;
  lua_pushvalue(L, VALUE);
  write_value(&out, 0);
  lua_pushlstring(L, out.text, out.size);
  return 1;
}

/* Gives the place of the quote that closes a string, or the end of the text. */
static size_t end_of_string(const char *text, size_t size, size_t at) {
  while (at < size && text[at] != '"') {
    at += text[at] == '\\' ? 2 : 1;
  }
  return at < size ? at : size;
}

/* Gives the text with `filler` in each empty array, or nothing if it has more than `most` items. */
static int fill_empty_arrays(lua_State *L) {
  size_t size = 0;
  const char *text = luaL_checklstring(L, 1, &size);
  const char *filler = luaL_checkstring(L, 2);
  lua_Integer items_left = luaL_optinteger(L, 3, LUA_MAXINTEGER);
  luaL_Buffer filled;
  luaL_buffinit(L, &filled);
  size_t copied = 0;
  for (size_t at = 0; at < size; at++) {
    if (text[at] == '"') {
      at = end_of_string(text, size, at + 1);
    } else if ((text[at] == ',' || text[at] == '[' || text[at] == '{') && --items_left < 0) {
      return 0;
    } else if (text[at] == '[' && text[at + 1 + strspn(text + at + 1, " \t\r\n")] == ']') {
      luaL_addlstring(&filled, text + copied, at + 1 - copied);
      luaL_addstring(&filled, filler);
      copied = at + 1;
    }
  }
  if (copied == 0) {
    lua_pushvalue(L, 1);
    return 1;
  }
  luaL_addlstring(&filled, text + copied, size - copied);
  luaL_pushresult(&filled);
  return 1;
}

int bind_json(lua_State *L) {
  static const luaL_Reg functions[] = {{"encode", encode}, {"fill_empty_arrays", fill_empty_arrays}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
