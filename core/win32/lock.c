#include "os/lock.h"

#include "last_error.h"

int lock_try(uv_file file, bool shared) {
  OVERLAPPED start = {0};
  DWORD flags = (shared ? 0 : LOCKFILE_EXCLUSIVE_LOCK) | LOCKFILE_FAIL_IMMEDIATELY;
  if (LockFileEx(uv_get_osfhandle(file), flags, 0, 1, 0, &start)) {
    return 0;
  }
  DWORD error = GetLastError();
  return error == ERROR_LOCK_VIOLATION ? UV_EBUSY : windows_error(error);
}
