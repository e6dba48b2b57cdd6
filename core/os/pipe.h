/* Passes the executable's stdin on to its stdout, for tee.c. Implemented in posix/ and win32/. */
#ifndef PINSH_PIPE_H
#define PINSH_PIPE_H

#include <stdint.h>
#include <uv.h>

/* Passes all of it on, and appends the first `room` bytes to `copy`. A failure of `copy` costs only the copy. */
void pipe_pass_on(uv_file copy, int64_t room);

#endif
