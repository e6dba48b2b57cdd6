#include "os/security.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

int security_descriptor(const char *path, char **sddl) {
  struct stat status;
  if (stat(path, &status) != 0) {
    return uv_translate_sys_error(errno);
  }
  *sddl = strdup("");
  return *sddl ? 0 : UV_ENOMEM;
}

int security_rights(const char *path, uint32_t *granted) {
  (void)path;
  *granted = 0;
  return UV_ENOTSUP;
}

int security_may_start(const char *path) {
  return access(path, X_OK) == 0 ? 0 : uv_translate_sys_error(errno);
}
