#include "os/console_helper.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "board.h"

enum {
  CANNOT_START_CODE = 126,
  /* A pseudo console draws a prompt a moment late, and Node reads on for a moment after its last question. So a
   * program wants input only once it has been reading for this long. */
  SETTLE_MS = 60,
  /* MSYS takes the whole queue out and puts it back every 40 ms, so one probe that is gone proves nothing. Each counts
   * for no more than this, however long it took. */
  MOST_MS_PER_PROBE = SETTLE_MS / 3,
  /* A program may be this much slower than usual to take a probe, and still want input. */
  SLACK_MS = 100,
  /* When a probe has stayed this long nobody is reading, and the earlier ones no longer count. */
  PATIENCE_MS = 2000,
  EAGER_PAUSE_MS = 4,
  IDLE_PAUSE_MS = 200,
};

/* Windows does not say who is reading a console. So the helper queues a probe, an event that means nothing, and queues
 * the next when that one has been taken. This is what the probes have shown since the last input. */
typedef struct {
  bool reading;        /* a probe has been taken */
  uint64_t reading_ms; /* for how long more have been taken */
  uint64_t usual_ms;   /* how long the probe before this one was seen to stay */
  uint64_t queued_at;  /* of this probe; 0 if it does not count */
  uint64_t stayed_ms;  /* how long it has been seen to stay */
  COORD cursor;        /* where it was when this probe was queued */
} probes;

static uint64_t now_ms(void) {
  return uv_hrtime() / 1000000;
}

static COORD cursor_of(HANDLE output) {
  CONSOLE_SCREEN_BUFFER_INFO screen = {0};
  GetConsoleScreenBufferInfo(output, &screen);
  return screen.dwCursorPosition;
}

static void probe(probes *self, HANDLE input, HANDLE output) {
  DWORD count = 0;
  uint64_t now = now_ms();
  uint64_t age = now - self->queued_at;
  bool counted = GetNumberOfConsoleInputEvents(input, &count);
  /* More than one event is input that is unread, or an earlier probe that was put back. */
  if (!counted || count > 1 || (count == 1 && age > PATIENCE_MS)) {
    *self = (probes){0};
    return;
  }
  if (count == 1) {
    self->stayed_ms = age;
    return;
  }
  /* A reader that is slow because it writes is still at work, as PowerShell is while it draws what was typed. */
  COORD cursor = cursor_of(output);
  if (self->stayed_ms > 0 && (cursor.X != self->cursor.X || cursor.Y != self->cursor.Y)) {
    self->reading_ms = 0;
  } else if (self->reading) {
    self->reading_ms += min(age, MOST_MS_PER_PROBE);
  }
  self->reading = self->queued_at != 0;
  self->usual_ms = self->stayed_ms;
  self->stayed_ms = 0;
  self->queued_at = now;
  self->cursor = cursor;
  INPUT_RECORD inert = {.EventType = MENU_EVENT};
  WriteConsoleInputW(input, &inert, 1, &count);
}

static bool is_overdue(const probes *self) {
  return self->queued_at == 0 || self->stayed_ms > self->usual_ms + SLACK_MS;
}

static void press_ctrl_c(HANDLE input) {
  KEY_EVENT_RECORD key = {
      .wRepeatCount = 1, .wVirtualKeyCode = 'C', .uChar.UnicodeChar = 3, .dwControlKeyState = LEFT_CTRL_PRESSED};
  INPUT_RECORD down_and_up[] = {{KEY_EVENT, {.KeyEvent = key}}, {KEY_EVENT, {.KeyEvent = key}}};
  down_and_up[0].Event.KeyEvent.bKeyDown = TRUE;
  DWORD count = 0;
  WriteConsoleInputW(input, down_and_up, 2, &count);
}

static void serve_until_exit(board *shared, HANDLE input, HANDLE output, HANDLE child) {
  probes seen = {0};
  LONG64 presses = 0;
  LONG64 typed = 0; /* bytes and presses, when the probes began */
  HANDLE awaited[] = {child, shared->wake};
  DWORD pause_ms = EAGER_PAUSE_MS;
  while (WaitForMultipleObjects(2, awaited, FALSE, pause_ms) != WAIT_OBJECT_0) {
    while (presses < shared->presses_asked && shared->bytes_delivered >= shared->press_after) {
      press_ctrl_c(input);
      presses++;
    }
    LONG64 typed_by_now = shared->bytes_delivered + presses;
    if (typed != typed_by_now) {
      typed = typed_by_now;
      seen = (probes){0};
    }
    probe(&seen, input, output);
    bool settled = seen.reading_ms >= SETTLE_MS;
    shared->waiting_after = settled && !is_overdue(&seen) ? typed : BOARD_NOT_WAITING;
    bool undecided = !settled && !is_overdue(&seen);
    pause_ms = undecided || presses < shared->presses_asked ? EAGER_PAUSE_MS : IDLE_PAUSE_MS;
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
    serve_until_exit(shared, input, open_console(L"CONOUT$"), child);
    GetExitCodeProcess(child, &code);
  }
  return (int)code;
}
