#include "os/pipe.h"

#include <stdbool.h>
#include <windows.h>

enum { BLOCK_BYTES = 64 * 1024 };

static bool write_all(HANDLE file, const char *bytes, DWORD size) {
  DWORD written = 0;
  while (size > 0 && WriteFile(file, bytes, size, &written, NULL)) {
    if (written == 0) {
      Sleep(1); /* MSYS may have left a full pipe in its non-blocking mode. */
    }
    bytes += written;
    size -= written;
  }
  return size == 0;
}

void pipe_pass_on(uv_file copy, int64_t room) {
  static char block[BLOCK_BYTES];
  HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  HANDLE output = GetStdHandle(STD_OUTPUT_HANDLE);
  HANDLE file = room > 0 ? uv_get_osfhandle(copy) : INVALID_HANDLE_VALUE;
  DWORD blocking = PIPE_READMODE_BYTE | PIPE_WAIT;
  SetNamedPipeHandleState(input, &blocking, NULL, NULL);
  SetNamedPipeHandleState(output, &blocking, NULL, NULL);
  SetFilePointer(file, 0, NULL, FILE_END);

  /* A read of no bytes is a write of none, which .NET programs make. The end of a pipe is an error. */
  DWORD size = 0;
  while (ReadFile(input, block, BLOCK_BYTES, &size, NULL)) {
    if (room > 0) {
      room = write_all(file, block, size < room ? size : (DWORD)room) ? room - size : 0;
    }
    if (!write_all(output, block, size)) {
      return;
    }
  }
}
