#ifndef PINSH_LAST_ERROR_H
#define PINSH_LAST_ERROR_H

#include <uv.h>

/* A Windows error as one of libuv's codes, or where libuv has none, as a lower one that failure_describe knows.
 * ERROR_SUCCESS gives 0. */
int windows_error(DWORD number);

/* Why the last Windows call failed. */
static inline int last_error(void) {
  return windows_error(GetLastError());
}

#endif
