#ifndef PINSH_PROGRAM_H
#define PINSH_PROGRAM_H

#include <uv.h>

/* The path of a process's executable, in UTF-8. Returns memory to free(), or NULL. */
char *program_of(HANDLE process);

#endif
