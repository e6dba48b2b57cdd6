/* A lock on an open file, which the system lets go when the file is closed or its process ends, however that
 * happens. Implemented in posix/ and win32/. */
#ifndef PINSH_LOCK_H
#define PINSH_LOCK_H

#include <stdbool.h>
#include <uv.h>

/* Never waits. Returns 0, UV_EBUSY when another opening of the file has the lock, or another libuv error.
 * Any number of shared locks can be held at once.
 * Open the file for reading too: Windows refuses to lock one that is open only to append, though Wine does not. */
int lock_try(uv_file file, bool shared);

#endif
