#include "os/security.h"

#include <stdlib.h>

#include "bind/bind.h"

static int read_descriptor(lua_State *L) {
  char *sddl = NULL;
  int status = security_descriptor(luaL_checkstring(L, 1), &sddl);
  if (status < 0) {
    return bind_failure(L, status);
  }
  lua_pushstring(L, sddl);
  free(sddl);
  return 1;
}

static int read_rights(lua_State *L) {
  uint32_t granted = 0;
  int status = security_rights(luaL_checkstring(L, 1), &granted);
  if (status < 0) {
    return bind_failure(L, status);
  }
  lua_pushinteger(L, granted);
  return 1;
}

static int may_start(lua_State *L) {
  return bind_outcome(L, security_may_start(luaL_checkstring(L, 1)));
}

int bind_security(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"descriptor", read_descriptor}, {"rights", read_rights}, {"may_start", may_start}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
