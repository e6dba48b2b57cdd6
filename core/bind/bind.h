/* The C modules that Lua sees as pinsh.core.NAME. Each has a twin in lua/types. */
#ifndef PINSH_BIND_H
#define PINSH_BIND_H

#include <lauxlib.h>
#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

#include "os/text.h"

/* Makes `require` find these modules and the embedded Lua, and nothing on disk. */
void bind_modules(lua_State *L);

/* Registers the metatable of a userdata type, whose methods and metamethods are both in `methods`. */
void bind_class(lua_State *L, const char *name, const luaL_Reg *methods);

/* Returns a libuv error to Lua as luv does: nil, a message and the error's name. */
int bind_failure(lua_State *L, int error);

/* Returns true to Lua if `error` is 0, and else the failure. */
int bind_outcome(lua_State *L, int error);

/* Raises a libuv error, such as UV_ENOMEM. */
int bind_raise(lua_State *L, int error);

/* These set a field of the table on top of the stack. A NULL string leaves it out. */
void bind_set_boolean(lua_State *L, const char *field, bool value);
void bind_set_integer(lua_State *L, const char *field, uint64_t value);
void bind_set_string(lua_State *L, const char *field, const char *value);

/* For the process module: hands output to the capture at `index`, which may call back into Lua. */
void bind_capture_feed(lua_State *L, int index, const char *data, size_t size);

/* Reads the name of a text_encoding; absent is UTF-8. */
text_encoding bind_check_encoding(lua_State *L, int index);

/* Pushes the bytes as UTF-8, and returns whether some of them were bad. It raises if they cannot be decoded at all. */
bool bind_push_decoded(lua_State *L, text_encoding encoding, const char *bytes, size_t size);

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
