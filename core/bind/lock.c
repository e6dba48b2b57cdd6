#include "os/lock.h"

#include "bind/bind.h"

static int try_lock(lua_State *L) {
  int error = lock_try((uv_file)luaL_checkinteger(L, 1), lua_toboolean(L, 2));
  if (error && error != UV_EBUSY) {
    return bind_failure(L, error);
  }
  lua_pushboolean(L, !error);
  return 1;
}

int bind_lock(lua_State *L) {
  static const luaL_Reg functions[] = {{"try", try_lock}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
