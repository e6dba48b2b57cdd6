#include "os/suspension.h"

#include <stdlib.h>

#include "last_error.h"
#include "ntdll.h"
#include "program.h"

/* ProcessMachineTypeInfo and its structure, which MinGW's headers lack. */
enum { MACHINE_TYPE_INFO = 9 };

typedef struct {
  USHORT machine;
  USHORT reserved;
  DWORD attributes;
} machine_information;

/* Only Windows 11 answers the first question, and no older one runs x64 programs on ARM. IsWow64Process2 would not do:
 * it takes an x64 program on ARM for a native one. */
static const char *processor_of(HANDLE process) {
  machine_information information = {0};
  if (GetProcessInformation(process, (PROCESS_INFORMATION_CLASS)MACHINE_TYPE_INFO, &information, sizeof information) &&
      information.machine == IMAGE_FILE_MACHINE_ARM64) {
    return "arm64";
  }
  BOOL is_32_bit = FALSE;
  IsWow64Process(process, &is_32_bit);
  return is_32_bit ? "x86" : "x64";
}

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
  *started = (suspension){.handle = process, .program = program, .processor = processor_of(process)};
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
