#include "inspect.h"

#include <stdlib.h>

#include "bind/bind.h"

static int service(lua_State *L) {
  service_info info;
  int error = inspect_service(luaL_checkstring(L, 1), &info);
  if (error) {
    return bind_failure(L, error);
  }
  lua_createtable(L, 0, 2);
  lua_pushstring(L, info.state);
  lua_setfield(L, -2, "state");
  lua_pushstring(L, info.start);
  lua_setfield(L, -2, "start");
  return 1;
}

static int port(lua_State *L) {
  port_owner owner;
  int error = inspect_port((unsigned short)luaL_checkinteger(L, 1), &owner);
  if (error) {
    return bind_failure(L, error);
  }
  lua_createtable(L, 0, 2);
  lua_pushstring(L, owner.program);
  free(owner.program);
  lua_setfield(L, -2, "path");
  lua_pushinteger(L, (lua_Integer)owner.pid);
  lua_setfield(L, -2, "pid");
  return 1;
}

int bind_inspect(lua_State *L) {
  static const luaL_Reg functions[] = {{"service", service}, {"port", port}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
