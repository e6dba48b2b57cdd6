#include "os/suspension.h"

#include "bind/bind.h"

static const char CLASS[] = "pinsh.core.Suspension";

static int start(lua_State *L) {
  int pid = (int)luaL_checkinteger(L, 1);
  suspension *started = lua_newuserdatauv(L, sizeof *started, 0);
  *started = (suspension){0};
  luaL_setmetatable(L, CLASS);
  int status = suspension_start(pid, started);
  if (status < 0) {
    return bind_failure(L, status);
  }
  lua_pushstring(L, started->program);
  lua_pushstring(L, started->processor);
  return 3;
}

static int resume(lua_State *L) {
  suspension_resume(luaL_checkudata(L, 1, CLASS));
  return 0;
}

static int release(lua_State *L) {
  suspension_close(luaL_checkudata(L, 1, CLASS));
  return 0;
}

int bind_suspension(lua_State *L) {
  static const luaL_Reg methods[] = {{"resume", resume}, {"close", release}, {"__gc", release}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"start", start}, {NULL, NULL}};
  bind_class(L, CLASS, methods);
  luaL_newlib(L, functions);
  return 1;
}
