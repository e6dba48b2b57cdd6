#include "os/console_helper.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "board.h"

enum {
  CANNOT_START_CODE = 126,
  /* MSYS takes the whole queue out and puts it back every 40 ms, so one probe that is gone proves nothing. */
  PROBES_NEEDED = 3,
  /* A pseudo console draws a prompt a moment late, and Node reads on for a moment after its last question. */
  SETTLE_MS = 60,
  /* A program that was waiting may be this slow to take a probe, and still count as waiting. */
  SLACK_MS = 100,
  EAGER_PAUSE_MS = 4,
  IDLE_PAUSE_MS = 200,
};

/* Windows does not say who is reading a console. So this queues an event that means nothing, and sees if it is read. */
typedef struct {
  HANDLE input;
  LONG64 presses;
  LONG64 typed; /* bytes and presses, when the probes below began */
  int probes;   /* queued one after another, of which all but the last were read */
  uint64_t first_probe_ms;
  uint64_t last_probe_ms;
  bool waiting;
} watch;

static uint64_t now_ms(void) {
  return uv_hrtime() / 1000000;
}

static void probe(watch *self, LONG64 typed) {
  if (typed != self->typed) {
    self->typed = typed;
    self->probes = 0;
    self->waiting = false;
  }
  DWORD count = 0;
  uint64_t now = now_ms();
  if (!GetNumberOfConsoleInputEvents(self->input, &count) || count > 0) {
    if (!self->waiting || now - self->last_probe_ms > SLACK_MS) {
      self->probes = 0;
      self->waiting = false;
    }
    return;
  }
  if (self->probes == 0) {
    self->first_probe_ms = now;
  }
  self->waiting = self->waiting || (self->probes >= PROBES_NEEDED && now - self->first_probe_ms >= SETTLE_MS);
  self->probes = min(self->probes + 1, PROBES_NEEDED);
  self->last_probe_ms = now;
  INPUT_RECORD inert = {.EventType = MENU_EVENT};
  WriteConsoleInputW(self->input, &inert, 1, &count);
}

static void press_ctrl_c(HANDLE input) {
  KEY_EVENT_RECORD key = {
      .wRepeatCount = 1, .wVirtualKeyCode = 'C', .uChar.UnicodeChar = 3, .dwControlKeyState = LEFT_CTRL_PRESSED};
  INPUT_RECORD down_and_up[] = {{KEY_EVENT, {.KeyEvent = key}}, {KEY_EVENT, {.KeyEvent = key}}};
  down_and_up[0].Event.KeyEvent.bKeyDown = TRUE;
  DWORD count = 0;
  WriteConsoleInputW(input, down_and_up, 2, &count);
}

static void serve_until_exit(board *shared, HANDLE input, HANDLE child) {
  watch self = {.input = input};
  HANDLE awaited[] = {child, shared->wake};
  DWORD pause_ms = EAGER_PAUSE_MS;
  while (WaitForMultipleObjects(2, awaited, FALSE, pause_ms) != WAIT_OBJECT_0) {
    while (self.presses < shared->presses_asked && shared->bytes_delivered >= shared->press_after) {
      press_ctrl_c(input);
      self.presses++;
    }
    probe(&self, shared->bytes_delivered + self.presses);
    shared->waiting_after = self.waiting ? self.typed : BOARD_NOT_WAITING;
    bool undecided = self.probes > 0 && !self.waiting;
    pause_ms = undecided || self.presses < shared->presses_asked ? EAGER_PAUSE_MS : IDLE_PAUSE_MS;
  }
}

static HANDLE open_console(const wchar_t *name) {
  SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
  return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING,
                     0, NULL);
}

/* The child gets our folder and environment. Returns NULL, having said why on the console, if it cannot start. */
static HANDLE start_child(board *shared, HANDLE input) {
  SetConsoleCP(CP_UTF8);
  SetConsoleOutputCP(CP_UTF8);
  STARTUPINFOW startup = {
      .cb = sizeof startup,
      .dwFlags = STARTF_USESTDHANDLES,
      .hStdInput = open_console(L"CONIN$"),
      .hStdOutput = open_console(L"CONOUT$"),
      .hStdError = open_console(L"CONOUT$"),
  };
  PROCESS_INFORMATION created;
  SetHandleInformation(input, HANDLE_FLAG_INHERIT, 0);
  if (!CreateProcessW(shared->program, shared->command_line, NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup,
                      &created)) {
    char message[64];
    DWORD size = (DWORD)snprintf(message, sizeof message, "Cannot start (Windows error %lu).\r\n", GetLastError());
    WriteFile(startup.hStdError, message, size, &size, NULL);
    return NULL;
  }
  shared->child_id = created.dwProcessId;
  ResumeThread(created.hThread);
  return created.hProcess;
}

static BOOL WINAPI survive_event(DWORD event) {
  (void)event;
  return TRUE;
}

int console_helper_main(const char *board_handle) {
  HANDLE mapping = LongToHandle(strtol(board_handle, NULL, 10));
  board *shared = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, sizeof *shared);
  if (!shared) {
    return CANNOT_START_CODE;
  }
  CloseHandle(mapping);
  SetHandleInformation(shared->wake, HANDLE_FLAG_INHERIT, 0);
  bool joins = shared->program[0] == L'\0';
  if (joins && !AttachConsole(shared->child_id)) {
    return CANNOT_START_CODE;
  }
  SetConsoleCtrlHandler(survive_event, TRUE);
  SetConsoleCtrlHandler(NULL, FALSE); /* the host may ignore Ctrl-C, which the child would inherit */

  HANDLE input = open_console(L"CONIN$");
  HANDLE child = joins ? OpenProcess(SYNCHRONIZE, FALSE, shared->child_id) : start_child(shared, input);
  DWORD code = CANNOT_START_CODE;
  if (child) {
    SetCurrentDirectoryW(L"\\"); /* a folder that a process is in cannot be removed */
    serve_until_exit(shared, input, child);
    GetExitCodeProcess(child, &code);
  }
  return (int)code;
}
