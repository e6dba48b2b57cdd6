/* The engine's Lua state: the standard libraries, luv with its loop, cjson, our C modules and the embedded Lua. */
#ifndef PINSH_STATE_H
#define PINSH_STATE_H

#include <lua.h>
#include <stdbool.h>

/* Returns NULL when memory or descriptors have run out. */
lua_State *state_open(void);

/* Releases the state, its loop and its processes. */
void state_close(lua_State *L);

/* Calls a function from the loop, as lua_call does. An error goes to the state's fault handler instead of up the
 * C stack; then nothing is left on the Lua stack, and the result is false. */
bool state_call(lua_State *L, int arguments, int results);

/* Makes the function on top of the stack the fault handler, and pops it. */
void state_set_fault_handler(lua_State *L);

/* Runs Lua text in a new state as a program's main function: it gets the argument list, and returns the exit code. */
int state_run_main(const char *chunk, int argc, char **argv);

#endif
