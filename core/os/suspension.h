/* Holds a running process still while it is sent signals, which SIGSTOP does elsewhere. Implemented in win32/. */
#ifndef PINSH_SUSPENSION_H
#define PINSH_SUSPENSION_H

#include <stdbool.h>

typedef struct {
  void *handle;          /* NULL once closed */
  char *program;         /* the path of its executable, in UTF-8 */
  const char *processor; /* for which it was built: "x86", "x64" or "arm64" */
  bool resumed;
} suspension;

/* Returns 0, or a negative libuv error. */
int suspension_start(int pid, suspension *started);

/* These two may be called again. Until the close, which also resumes, no other process can get the same id. */
void suspension_resume(suspension *self);
void suspension_close(suspension *self);

#endif
