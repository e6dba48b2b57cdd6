/* What this process is allowed to be. Implemented in posix/ and win32/. */
#ifndef PINSH_TOKEN_H
#define PINSH_TOKEN_H

#include <stdbool.h>

typedef struct {
  bool elevated;   /* it acts as an administrator now, without a prompt */
  bool restricted; /* Windows only: its token has restricting SIDs, as a sandbox gives it */
} token_info;

/* Returns 0, or a negative libuv error. */
int token_describe(token_info *info);

#endif
