#ifndef PINSH_PROGRAM_H
#define PINSH_PROGRAM_H

#include <stdbool.h>
#include <uv.h>

/* The path of a process's executable, in UTF-8. Returns memory to free(), or NULL. */
char *program_of(HANDLE process);

/* Whether a program lies beside an MSYS runtime, and so runs on it. */
bool program_is_msys(const char *program);

#endif
