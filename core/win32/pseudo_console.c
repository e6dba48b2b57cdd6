#include "pseudo_console.h"

#include "last_error.h"
#include "thread.h"

typedef void (*any_function)(void);
typedef HRESULT(WINAPI *create_function)(COORD size, HANDLE input, HANDLE output, DWORD flags, void **console);
typedef void(WINAPI *close_function)(void *console);

/* Looked up, so that the executable still loads where they are missing. */
static any_function find_function(const wchar_t *library, const char *name) {
  return (any_function)GetProcAddress(GetModuleHandleW(library), name);
}

int pseudo_console_open(int columns, int rows, HANDLE input, HANDLE output, void **opened) {
  create_function create = (create_function)find_function(L"kernel32.dll", "CreatePseudoConsole");
  if (!create) {
    return UV_ENOSYS;
  }
  HRESULT result = create((COORD){(SHORT)columns, (SHORT)rows}, input, output, 0, opened);
  return SUCCEEDED(result) ? 0 : windows_error(HRESULT_CODE(result));
}

static DWORD WINAPI close_and_wait(void *console) {
  ((close_function)find_function(L"kernel32.dll", "ClosePseudoConsole"))(console);
  return 0;
}

/* Before Windows 11 24H2, the call waits until the console's output has been read, or its pipe closed. */
void pseudo_console_close(void *console) {
  HANDLE thread = thread_start(close_and_wait, console);
  if (thread) {
    CloseHandle(thread);
  }
}

bool pseudo_console_reads_ctrl_c(void) {
  return !find_function(L"ntdll.dll", "wine_get_version");
}
