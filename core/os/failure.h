/* Words for an error: one of libuv's, or one of the system's that libuv lacks. Implemented in posix/ and win32/. */
#ifndef PINSH_FAILURE_H
#define PINSH_FAILURE_H

#include <uv.h>

typedef struct {
  char name[32]; /* such as ENOENT */
  char text[512];
} failure;

failure failure_describe(int error);

/* The error of a file request that failed, keeping what libuv would call unknown. */
int failure_of_request(const uv_fs_t *request);

#endif
