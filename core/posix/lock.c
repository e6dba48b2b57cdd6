#include "os/lock.h"

#include <errno.h>
#include <sys/file.h>

int lock_try(uv_file file, bool shared) {
  if (flock(file, (shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) {
    return 0;
  }
  return errno == EWOULDBLOCK ? UV_EBUSY : uv_translate_sys_error(errno);
}
