/* The whole life of a script's process: a bare Lua state with capped memory, which can reach only its two pipes. */
#ifndef PINSH_SANDBOX_H
#define PINSH_SANDBOX_H

/* The executable's only argument in such a process. Internal. */
#define SANDBOX_ARGUMENT "--sandbox"

/* Loads the embedded module that the variable PINSH_PROGRAM names, and calls the function that it returns with
 * read(size) and write(bytes). Returns an exit code. */
int sandbox_main(void);

#endif
