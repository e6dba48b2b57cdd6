#include "program.h"

#include <stdlib.h>

#include "wide.h"

enum { PATH_ROOM = 32 * 1024 };

char *program_of(HANDLE process) {
  DWORD size = PATH_ROOM;
  wchar_t *path = malloc(size * sizeof *path);
  char *program = path && QueryFullProcessImageNameW(process, 0, path, &size) ? wide_to_utf8(path) : NULL;
  free(path);
  return program;
}
