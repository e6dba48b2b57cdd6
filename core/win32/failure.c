#include "os/failure.h"

#include <stdio.h>

#include "last_error.h"

/* libuv's own codes end near -4100. */
enum { FIRST_CODE = -100000, LAST_NUMBER = 0xFFFF };

static const struct {
  DWORD first, last;
  const char *text;
} BANS[] = {
    {225, 226, "antivirus software blocked the file; see Protection history in Windows Security"},
    {786, 786, "a policy of this computer (AppLocker or Software Restriction) forbids the program"},
    {1260, 1260, "a policy of this computer (AppLocker or Software Restriction) forbids the program"},
    {577, 577, "a policy of this computer allows only signed programs"},
    {4551, 4551, "Smart App Control or an App Control policy blocked the program"},
    {4556, 4559, "Smart App Control blocked the program for its reputation"},
    {4580, 4582, "Smart App Control blocked the program for its reputation"},
};

static const char *find_ban(DWORD number) {
  for (size_t i = 0; i < sizeof BANS / sizeof *BANS; i++) {
    if (number >= BANS[i].first && number <= BANS[i].last) {
      return BANS[i].text;
    }
  }
  return NULL;
}

int windows_error(DWORD number) {
  int error = uv_translate_sys_error((int)number);
  return (error == UV_UNKNOWN || find_ban(number)) && number <= LAST_NUMBER ? FIRST_CODE - (int)number : error;
}

failure failure_describe(int error) {
  failure described;
  if (error > FIRST_CODE) {
    uv_err_name_r(error, described.name, sizeof described.name);
    uv_strerror_r(error, described.text, sizeof described.text);
    return described;
  }
  DWORD number = (DWORD)(FIRST_CODE - error);
  const char *ban = find_ban(number);
  (void)snprintf(described.name, sizeof described.name, "%s", ban ? "EBLOCKED" : "UNKNOWN");
  if (ban) {
    (void)snprintf(described.text, sizeof described.text, "%s (Windows error %lu)", ban, number);
  } else {
    (void)snprintf(described.text, sizeof described.text, "Windows error %lu; `net helpmsg %lu` explains it", number,
                   number);
  }
  return described;
}

int failure_of_request(const uv_fs_t *request) {
  return request->result == UV_UNKNOWN ? windows_error((DWORD)uv_fs_get_system_error(request)) : (int)request->result;
}
