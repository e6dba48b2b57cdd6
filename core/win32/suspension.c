#include "os/suspension.h"

#include <stdlib.h>

#include "last_error.h"
#include "ntdll.h"
#include "program.h"

int suspension_start(int pid, suspension *started) {
  HANDLE process = OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_SUSPEND_RESUME, FALSE, (DWORD)pid);
  if (!process) {
    return last_error();
  }
  char *program = program_of(process);
  if (!program || NtSuspendProcess(process) < 0) {
    free(program);
    CloseHandle(process);
    return UV_ESRCH;
  }
  BOOL is_32_bit = FALSE;
  IsWow64Process(process, &is_32_bit);
  *started = (suspension){.handle = process, .program = program, .bits = is_32_bit ? 32 : 64};
  return 0;
}

void suspension_resume(suspension *self) {
  if (self->handle && !self->resumed) {
    self->resumed = true;
    NtResumeProcess(self->handle);
  }
}

void suspension_close(suspension *self) {
  if (self->handle) {
    suspension_resume(self);
    CloseHandle(self->handle);
    free(self->program);
    *self = (suspension){0};
  }
}
