/* relay PROGRAM [ARGUMENT]...: starts a program as a Windows host would, with a console and Windows pipes.
 * Wine hands its first process Unix descriptors and no console. Node cannot write to those, and PowerShell quits. */
#include <windows.h>
#include <shlwapi.h>
#include <stdio.h>

typedef struct {
  HANDLE from;
  HANDLE to;
  HANDLE thread;
} pump;

enum { INPUT_PUMP, OUTPUT_PUMP, ERROR_PUMP, PUMPS };

static DWORD WINAPI copy(void *argument) {
  pump *self = argument;
  char buffer[65536];
  DWORD size = 0;
  while (ReadFile(self->from, buffer, sizeof buffer, &size, NULL) && size > 0) {
    if (!WriteFile(self->to, buffer, size, &size, NULL)) {
      break;
    }
  }
  CloseHandle(self->to);
  return 0;
}

/* Joins one of our standard streams to a new pipe, and returns the child's end. */
static HANDLE start_pump(pump *self, DWORD stream) {
  HANDLE reader = NULL;
  HANDLE writer = NULL;
  CreatePipe(&reader, &writer, NULL, 65536);
  HANDLE ours = GetStdHandle(stream);
  SetHandleInformation(ours, HANDLE_FLAG_INHERIT, 0);
  BOOL inward = stream == STD_INPUT_HANDLE;
  self->from = inward ? ours : reader;
  self->to = inward ? writer : ours;
  self->thread = CreateThread(NULL, 0, copy, self, 0, NULL);
  HANDLE theirs = inward ? reader : writer;
  SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return theirs;
}

/* Windows gives TEMP and TMP in their short form, such as C:\Users\RUNNER~1\..., when a profile's name is long. */
static void shorten_temp(void) {
  wchar_t folder[MAX_PATH];
  if (GetEnvironmentVariableW(L"TEMP", folder, MAX_PATH) && GetShortPathNameW(folder, folder, MAX_PATH)) {
    SetEnvironmentVariableW(L"TEMP", folder);
    SetEnvironmentVariableW(L"TMP", folder);
  }
}

int main(void) {
  static pump pumps[PUMPS];
  shorten_temp();
  STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
  startup.hStdInput = start_pump(&pumps[INPUT_PUMP], STD_INPUT_HANDLE);
  startup.hStdOutput = start_pump(&pumps[OUTPUT_PUMP], STD_OUTPUT_HANDLE);
  startup.hStdError = start_pump(&pumps[ERROR_PUMP], STD_ERROR_HANDLE);

  wchar_t *command = PathGetArgsW(GetCommandLineW());
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, command, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, NULL, &startup, &child)) {
    (void)fprintf(stderr, "relay: cannot start %ls (error %lu)\n", command, GetLastError());
    return 127;
  }
  CloseHandle(startup.hStdInput);
  CloseHandle(startup.hStdOutput);
  CloseHandle(startup.hStdError);

  DWORD code = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  /* A process that the child left behind may hold the pipes open for ever. */
  HANDLE outputs[] = {pumps[OUTPUT_PUMP].thread, pumps[ERROR_PUMP].thread};
  WaitForMultipleObjects(2, outputs, TRUE, 5000);
  /* A Unix status has eight bits, and a failure must not read as 0. */
  return code > 255 ? 255 : (int)code;
}
