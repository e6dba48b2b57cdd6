#include <uv.h>

#include "bind/bind.h"
#include "embedded.h"
#include "os/failure.h"

int luaopen_cjson(lua_State *L);

static int read_embedded(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  const embedded_file *file = embedded_find(name);
  if (!file) {
    return luaL_error(L, "no embedded file '%s'", name);
  }
  lua_pushlstring(L, file->text, file->size);
  return 1;
}

static int bind_embedded(lua_State *L) {
  static const luaL_Reg functions[] = {{"read", read_embedded}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}

static const luaL_Reg MODULES[] = {
    {"cjson", luaopen_cjson},
    {"pinsh.core.capture", bind_capture},
    {"pinsh.core.embedded", bind_embedded},
    {"pinsh.core.inspect", bind_inspect},
    {"pinsh.core.json", bind_json},
    {"pinsh.core.lock", bind_lock},
    {"pinsh.core.process", bind_process},
    {"pinsh.core.registry", bind_registry},
    {"pinsh.core.screen", bind_screen},
    {"pinsh.core.sddl", bind_sddl},
    {"pinsh.core.security", bind_security},
    {"pinsh.core.sha256", bind_sha256},
    {"pinsh.core.suspension", bind_suspension},
    {"pinsh.core.system", bind_system},
    {"pinsh.core.text", bind_text},
    {"pinsh.core.token", bind_token},
    {NULL, NULL},
};

static int search_embedded(lua_State *L) {
  const embedded_file *file = embedded_find(luaL_checkstring(L, 1));
  if (!file) {
    return 0;
  }
  return luaL_loadbufferx(L, file->text, file->size, file->name, "b") == LUA_OK ? 1 : lua_error(L);
}

void bind_modules(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  luaL_setfuncs(L, MODULES, 0);

  /* Lua's searchers after the first read LUA_PATH and the current folder, which may be an agent's workspace.
   * They are set aside as package.disk_searchers, which only the specs' interpreter puts back. */
  lua_getglobal(L, "package");
  lua_getfield(L, -1, "searchers");
  lua_createtable(L, 2, 0);
  lua_rawgeti(L, -2, 1);
  lua_rawseti(L, -2, 1);
  lua_pushcfunction(L, search_embedded);
  lua_rawseti(L, -2, 2);
  lua_setfield(L, -3, "searchers");
  lua_setfield(L, -2, "disk_searchers");
  lua_pop(L, 2);
}

void bind_class(lua_State *L, const char *name, const luaL_Reg *methods) {
  luaL_newmetatable(L, name);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

int bind_failure(lua_State *L, int error) {
  failure described = failure_describe(error);
  lua_pushnil(L);
  lua_pushstring(L, described.text);
  lua_pushstring(L, described.name);
  return 3;
}

int bind_outcome(lua_State *L, int error) {
  if (error) {
    return bind_failure(L, error);
  }
  lua_pushboolean(L, 1);
  return 1;
}

int bind_raise(lua_State *L, int error) {
  return luaL_error(L, "%s", uv_strerror(error));
}

void bind_set_boolean(lua_State *L, const char *field, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, field);
}

void bind_set_integer(lua_State *L, const char *field, uint64_t value) {
  lua_pushinteger(L, (lua_Integer)value);
  lua_setfield(L, -2, field);
}

void bind_set_string(lua_State *L, const char *field, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, field);
}
