#include "os/token.h"

#include "bind/bind.h"

static int describe(lua_State *L) {
  token_info info;
  int status = token_describe(&info);
  if (status < 0) {
    return bind_failure(L, status);
  }
  lua_createtable(L, 0, 2);
  bind_set_boolean(L, "elevated", info.elevated);
  bind_set_boolean(L, "restricted", info.restricted);
  return 1;
}

int bind_token(lua_State *L) {
  static const luaL_Reg functions[] = {{"describe", describe}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
