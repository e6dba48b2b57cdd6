#include "os/token.h"

#include "last_error.h"

int token_describe(token_info *info) {
  BYTE administrators[SECURITY_MAX_SID_SIZE];
  DWORD size = sizeof administrators;
  BOOL member = FALSE;
  HANDLE token = NULL;
  /* Under UAC an administrator's ordinary token has the group for denial only, which does not count as membership. */
  if (!CreateWellKnownSid(WinBuiltinAdministratorsSid, NULL, administrators, &size) ||
      !CheckTokenMembership(NULL, administrators, &member) ||
      !OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token)) {
    return last_error();
  }
  *info = (token_info){.elevated = member != FALSE, .restricted = IsTokenRestricted(token) != FALSE};
  CloseHandle(token);
  return 0;
}
