#include "program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wide.h"

enum { PATH_ROOM = 32 * 1024 };

char *program_of(HANDLE process) {
  DWORD size = PATH_ROOM;
  wchar_t *path = malloc(size * sizeof *path);
  char *program = path && QueryFullProcessImageNameW(process, 0, path, &size) ? wide_to_utf8(path) : NULL;
  free(path);
  return program;
}

bool program_is_msys(const char *program) {
  const char *name = strrchr(program, '\\');
  size_t size = strlen(program) + sizeof "\\msys-2.0.dll";
  char *runtime = name ? malloc(size) : NULL;
  if (!runtime) {
    return false;
  }
  (void)snprintf(runtime, size, "%.*s\\msys-2.0.dll", (int)(name - program), program);
  wchar_t *path = wide_path(runtime);
  bool found = path && GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES;
  free(path);
  free(runtime);
  return found;
}
