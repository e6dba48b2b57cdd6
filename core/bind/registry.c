#include "os/registry.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "bind/bind.h"

/* Pushes a string value as Windows reads it: up to the first terminator, which may be missing. */
static void push_text(lua_State *L, const char *data, size_t size) {
  size_t used = 0;
  while (used + 1 < size && (data[used] || data[used + 1])) {
    used += 2;
  }
  bind_push_decoded(L, TEXT_UTF16LE, data, used);
}

static int get(lua_State *L) {
  static const char *const HIVES[] = {"HKCU", "HKLM", NULL};
  registry_hive hive = luaL_checkoption(L, 1, NULL, HIVES);
  registry_value value;
  int error = registry_get(hive, luaL_checkstring(L, 2), luaL_checkstring(L, 3), &value);
  if (error == UV_ENOENT) {
    lua_pushnil(L);
    return 1;
  }
  if (error) {
    return bind_failure(L, error);
  }
  lua_createtable(L, 0, 3);
  const char *data = lua_pushlstring(L, value.data, value.size);
  free(value.data);
  lua_setfield(L, -2, "data");
  bind_set_integer(L, "type", value.type);

  uint32_t number = 0;
  if (value.type == REGISTRY_STRING || value.type == REGISTRY_EXPAND_STRING) {
    push_text(L, data, value.size);
    lua_setfield(L, -2, "value");
  } else if (value.type == REGISTRY_DWORD && value.size == sizeof number) {
    memcpy(&number, data, sizeof number);
    bind_set_integer(L, "value", number);
  }
  return 1;
}

static int set(lua_State *L) {
  size_t size = 0;
  const char *data = luaL_checklstring(L, 4, &size);
  uint32_t type = (uint32_t)luaL_checkinteger(L, 3);
  return bind_outcome(L, registry_set(luaL_checkstring(L, 1), luaL_checkstring(L, 2), type, data, size));
}

static int set_text(lua_State *L) {
  uint32_t type = (uint32_t)luaL_checkinteger(L, 3);
  return bind_outcome(L,
                      registry_set_text(luaL_checkstring(L, 1), luaL_checkstring(L, 2), type, luaL_checkstring(L, 4)));
}

static int delete_value(lua_State *L) {
  return bind_outcome(L, registry_delete(luaL_checkstring(L, 1), luaL_checkstring(L, 2)));
}

static void append_entry(void *user, const char *entry) {
  lua_State *L = user;
  lua_pushstring(L, entry);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static int environment(lua_State *L) {
  lua_newtable(L);
  int error = registry_each_variable(append_entry, L);
  return error ? bind_failure(L, error) : 1;
}

static int announce_environment(lua_State *L) {
  (void)L;
  registry_announce_environment();
  return 0;
}

int bind_registry(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"get", get},
      {"set", set},
      {"set_text", set_text},
      {"delete", delete_value},
      {"environment", environment},
      {"announce_environment", announce_environment},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
