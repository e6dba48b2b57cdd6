#include "os/system.h"

#include <fcntl.h>
#include <io.h>
#include <malloc.h>
#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

#include "last_error.h"
#include "reader.h"
#include "wide.h"

const char *const system_platform = "win32";
const char *const system_arch = "x64";

static UINT earlier_code_page;

static void restore_console(void) {
  (void)fflush(NULL);
  SetConsoleOutputCP(earlier_code_page);
}

/* A console shows bytes in its own code page, and escapes only when asked to. The code page outlives the process. */
static void prepare_console(DWORD stream) {
  HANDLE handle = GetStdHandle(stream);
  DWORD mode = 0;
  if (!GetConsoleMode(handle, &mode)) {
    return;
  }
  SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  if (earlier_code_page == 0) {
    earlier_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    (void)atexit(restore_console);
  }
}

char **system_enter_main(int *argc, char **argv) {
  for (int descriptor = 0; descriptor <= 2; descriptor++) {
    _setmode(descriptor, _O_BINARY);
  }
  prepare_console(STD_OUTPUT_HANDLE);
  prepare_console(STD_ERROR_HANDLE);

  int count = 0;
  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &count);
  char **arguments = wide ? calloc((size_t)count + 1, sizeof *arguments) : NULL;
  for (int i = 0; arguments && i < count; i++) {
    arguments[i] = wide_to_utf8(wide[i]);
  }
  LocalFree(wide);
  *argc = arguments ? count : *argc;
  return arguments ? arguments : argv;
}

/* A write to a closed pipe simply fails on Windows. */
void system_enter_thread(void) {}

void system_run_both(system_task here, system_task beside) {
  uv_thread_t thread;
  bool started = uv_thread_create(&thread, beside.run, beside.user) == 0;
  here.run(here.user);
  if (started) {
    uv_thread_join(&thread);
  } else {
    beside.run(beside.user);
  }
}

bool system_process_exists(int pid) {
  HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)pid);
  if (!handle) {
    return GetLastError() == ERROR_ACCESS_DENIED;
  }
  bool running = WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
  CloseHandle(handle);
  return running;
}

/* Windows has such a call only for pages that are on a disk. */
void system_prefault(void *start, size_t size) {
  (void)start;
  (void)size;
}

void system_release_memory(void) {
  (void)_heapmin();
}

int system_read_input(uv_loop_t *loop, input_fn on_input, void *user, input_reader **started) {
  HANDLE self = GetCurrentProcess();
  HANDLE input = NULL;
  if (!DuplicateHandle(self, GetStdHandle(STD_INPUT_HANDLE), self, &input, 0, FALSE, DUPLICATE_SAME_ACCESS)) {
    return last_error();
  }
  return reader_start(loop, input, on_input, user, started);
}

void system_stop_input(input_reader *reader) {
  reader_stop(reader);
}
