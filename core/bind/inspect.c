#include "os/inspect.h"

#include <stdlib.h>

#include "bind/bind.h"

static int service(lua_State *L) {
  service_info info;
  int error = inspect_service(luaL_checkstring(L, 1), &info);
  if (error) {
    return bind_failure(L, error);
  }
  lua_createtable(L, 0, 2);
  bind_set_string(L, "state", info.state);
  bind_set_string(L, "start", info.start);
  return 1;
}

static int port(lua_State *L) {
  port_owner owner;
  int error = inspect_port((unsigned short)luaL_checkinteger(L, 1), &owner);
  if (error) {
    return bind_failure(L, error);
  }
  lua_createtable(L, 0, 2);
  bind_set_string(L, "path", owner.program);
  free(owner.program);
  bind_set_integer(L, "pid", owner.pid);
  return 1;
}

int bind_inspect(lua_State *L) {
  static const luaL_Reg functions[] = {{"service", service}, {"port", port}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
