/* The C modules that Lua sees as pinsh.core.NAME. Each has a twin in lua/types. */
#ifndef PINSH_BIND_H
#define PINSH_BIND_H

#include <lauxlib.h>
#include <lua.h>

/* Makes `require` find these modules and the embedded Lua, and nothing on disk. */
void bind_modules(lua_State *L);

/* Registers the metatable of a userdata type, whose methods and metamethods are both in `methods`. */
void bind_class(lua_State *L, const char *name, const luaL_Reg *methods);

/* Returns a libuv error to Lua as luv does: nil, a message and the error's name. */
int bind_failure(lua_State *L, int error);

/* For the process module: hands output to the capture at `index`, which may call back into Lua. */
void bind_capture_feed(lua_State *L, int index, const char *data, size_t size);

/* Reads the name of a text_encoding; absent is UTF-8. */
int bind_check_encoding(lua_State *L, int index);

int bind_capture(lua_State *L);
int bind_inspect(lua_State *L);
int bind_json(lua_State *L);
int bind_lock(lua_State *L);
int bind_process(lua_State *L);
int bind_registry(lua_State *L);
int bind_screen(lua_State *L);
int bind_sddl(lua_State *L);
int bind_security(lua_State *L);
int bind_sha256(lua_State *L);
int bind_suspension(lua_State *L);
int bind_system(lua_State *L);
int bind_text(lua_State *L);
int bind_token(lua_State *L);

#endif
