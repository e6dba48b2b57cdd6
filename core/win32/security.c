#include "os/security.h"

#include "last_error.h"
#include "wide.h"

#include <stdlib.h>
#include <uv.h>

#include <aclapi.h>
#include <sddl.h>

/* All four need only READ_CONTROL. The rest of the SACL would need a privilege. */
#define READABLE_PARTS                                                                                                 \
  (OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION | LABEL_SECURITY_INFORMATION)

enum { END_WAIT_MS = 1000 };

/* On success the caller passes `*descriptor` to LocalFree. */
static int read_descriptor(const char *path, PSECURITY_DESCRIPTOR *descriptor) {
  wchar_t *name = wide_path(path);
  if (!name) {
    return UV_EINVAL;
  }
  DWORD status = GetNamedSecurityInfoW(name, SE_FILE_OBJECT, READABLE_PARTS, NULL, NULL, NULL, NULL, descriptor);
  free(name);
  return windows_error(status);
}

int security_descriptor(const char *path, char **sddl) {
  PSECURITY_DESCRIPTOR descriptor;
  int status = read_descriptor(path, &descriptor);
  if (status != 0) {
    return status;
  }
  wchar_t *text;
  if (ConvertSecurityDescriptorToStringSecurityDescriptorW(descriptor, SDDL_REVISION_1,
                                                           READABLE_PARTS | SACL_SECURITY_INFORMATION, &text, NULL)) {
    *sddl = wide_to_utf8(text);
    status = *sddl ? 0 : UV_ENOMEM;
    LocalFree(text);
  } else {
    status = last_error();
  }
  LocalFree(descriptor);
  return status;
}

/* AccessCheck takes only an impersonation token, so it gets a copy of ours. Nothing is impersonated. */
static int copy_token(HANDLE *copy) {
  HANDLE token;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE, &token)) {
    return last_error();
  }
  int status = DuplicateToken(token, SecurityIdentification, copy) ? 0 : last_error();
  CloseHandle(token);
  return status;
}

static int check_access(PSECURITY_DESCRIPTOR descriptor, uint32_t *granted) {
  HANDLE token = NULL;
  int status = copy_token(&token);
  if (status != 0) {
    return status;
  }
  GENERIC_MAPPING mapping = {FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_GENERIC_EXECUTE, FILE_ALL_ACCESS};
  PRIVILEGE_SET privileges[4];
  DWORD size = sizeof privileges, mask = 0;
  BOOL allowed = FALSE;
  if (!AccessCheck(descriptor, token, MAXIMUM_ALLOWED, &mapping, privileges, &size, &mask, &allowed)) {
    status = last_error();
  }
  *granted = allowed ? mask : 0;
  CloseHandle(token);
  return status;
}

int security_rights(const char *path, uint32_t *granted) {
  PSECURITY_DESCRIPTOR descriptor;
  int status = read_descriptor(path, &descriptor);
  if (status != 0) {
    return status;
  }
  status = check_access(descriptor, granted);
  LocalFree(descriptor);
  return status;
}

/* Antivirus, AppLocker and Smart App Control have their say when a process is made, and nothing short of that asks
 * them all. */
int security_may_start(const char *path) {
  wchar_t *name = wide_path(path);
  if (!name) {
    return UV_EINVAL;
  }
  STARTUPINFOW startup = {.cb = sizeof startup};
  PROCESS_INFORMATION made;
  int status = 0;
  if (CreateProcessW(name, NULL, NULL, NULL, FALSE, CREATE_SUSPENDED | DETACHED_PROCESS, NULL, NULL, &startup, &made)) {
    TerminateProcess(made.hProcess, 0);
    WaitForSingleObject(made.hProcess, END_WAIT_MS);
    CloseHandle(made.hThread);
    CloseHandle(made.hProcess);
  } else {
    status = last_error();
  }
  free(name);
  return status;
}
