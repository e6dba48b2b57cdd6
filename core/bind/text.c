#include "os/text.h"

#include <uv.h>

#include "bind/bind.h"
#include "terminal/ansi.h"
#include "text/binary.h"
#include "text/character.h"
#include "text/utf8.h"

static const char *const ENCODINGS[] = {"utf-8", "gbk", "shift_jis", "windows-1252", "utf-16le", NULL};

text_encoding bind_check_encoding(lua_State *L, int index) {
  return luaL_checkoption(L, index, ENCODINGS[TEXT_UTF8], ENCODINGS);
}

bool bind_push_decoded(lua_State *L, text_encoding encoding, const char *bytes, size_t size) {
  bool lossy = false;
  luaL_Buffer text;
  char *out = luaL_buffinitsize(L, &text, TEXT_DECODED_MAX(size));
  ptrdiff_t written = size > 0 ? text_decode(encoding, bytes, size, out, &lossy) : 0;
  if (written < 0) {
    luaL_error(L, "%s: %s", ENCODINGS[encoding], uv_strerror((int)written));
  }
  luaL_pushresultsize(&text, (size_t)written);
  return lossy;
}

static int decode(lua_State *L) {
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 1, &size);
  text_encoding encoding = bind_check_encoding(L, 2);
  if (encoding == TEXT_UTF8 && utf8_is_valid(bytes, size)) {
    lua_settop(L, 1);
    lua_pushboolean(L, false);
    return 2;
  }
  lua_pushboolean(L, bind_push_decoded(L, encoding, bytes, size));
  return 2;
}

static int render(lua_State *L) {
  size_t size = 0;
  const char *text = luaL_checklstring(L, 1, &size);
  if (ansi_is_plain(text, size)) {
    lua_settop(L, 1);
    return 1;
  }
  buffer shown = ansi_render(text, size);
  bool failed = shown.failed;
  lua_pushlstring(L, shown.bytes, shown.size);
  buffer_free(&shown);
  return failed ? bind_raise(L, UV_ENOMEM) : 1;
}

static int width(lua_State *L) {
  size_t size = 0;
  const char *text = luaL_checklstring(L, 1, &size);
  size_t columns = 0;
  for (size_t at = 0, length = 0; at < size; at += length) {
    length = character_present_size(text + at, size - at);
    columns += character_width(text + at, length);
  }
  lua_pushinteger(L, (lua_Integer)columns);
  return 1;
}

static int find_binary(lua_State *L) {
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 1, &size);
  binary_span span = binary_find(bytes, size);
  lua_pushinteger(L, (lua_Integer)span.start);
  lua_pushinteger(L, (lua_Integer)(size - span.end));
  return 2;
}

int bind_text(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"decode", decode}, {"render", render}, {"width", width}, {"find_binary", find_binary}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
