#include "os/suspension.h"

#include <uv.h>

int suspension_start(int pid, suspension *started) {
  (void)pid;
  (void)started;
  return UV_ENOSYS;
}

void suspension_resume(suspension *self) {
  (void)self;
}

void suspension_close(suspension *self) {
  (void)self;
}
