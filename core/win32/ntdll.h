/* Exported since Windows XP, but in no header. A result below 0 is a failure. */
#ifndef PINSH_NTDLL_H
#define PINSH_NTDLL_H

#include <uv.h>

NTSYSAPI LONG NTAPI NtSuspendProcess(HANDLE process);
NTSYSAPI LONG NTAPI NtResumeProcess(HANDLE process);

#endif
