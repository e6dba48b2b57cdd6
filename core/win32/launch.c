#include "launch.h"

#include <stdlib.h>

#include "last_error.h"
#include "wide.h"

/* PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE, which the headers keep from a build for all of Windows 10. */
enum { PSEUDO_CONSOLE_ATTRIBUTE = 0x20016, MOST_ATTRIBUTES = 2 };

/* From appmodel.h, which MinGW has only in part. */
WINBASEAPI LONG WINAPI GetPackageFullName(HANDLE process, UINT32 *length, PWSTR name);

typedef struct {
  launch_command command;
  wchar_t *environment;
  wchar_t *cwd;
} wide_options;

/* Windows hands a batch file to cmd.exe, whose quoting differs: an argument could run as a command. */
static bool is_batch_file(const wchar_t *program) {
  const wchar_t *extension = wcsrchr(program, L'.');
  return extension && (_wcsicmp(extension, L".bat") == 0 || _wcsicmp(extension, L".cmd") == 0);
}

int launch_prepare(const process_options *options, launch_command *command) {
  command->program = wide_path(options->argv[0]);
  command->line = options->command_line ? wide_from_utf8(options->command_line) : launch_command_line(options->argv);
  bool valid = command->program && command->line && (options->command_line || !is_batch_file(command->program));
  return valid ? 0 : UV_EINVAL;
}

void launch_release(launch_command *command) {
  free(command->program);
  free(command->line);
}

/* A Store app, such as winget, starts in a job of its package. If it refuses ours, it runs without. */
static int put_in_job(HANDLE job, HANDLE child) {
  int error = AssignProcessToJobObject(job, child) ? 0 : last_error();
  UINT32 length = 0;
  return error < 0 && GetPackageFullName(child, &length, NULL) == ERROR_INSUFFICIENT_BUFFER ? 0 : error;
}

/* The child stays suspended until it is in the job, so that nothing it starts can be outside. */
static int create_in_job(const wide_options *wide, const launch_setting *setting, STARTUPINFOEXW *startup,
                         HANDLE *child) {
  PROCESS_INFORMATION created;
  DWORD flags = setting->flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT;
  if (!CreateProcessW(wide->command.program, wide->command.line, NULL, NULL, TRUE, flags, wide->environment, wide->cwd,
                      &startup->StartupInfo, &created)) {
    return last_error();
  }
  int error = put_in_job(setting->job, created.hProcess);
  if (error == 0 && ResumeThread(created.hThread) == (DWORD)-1) {
    error = last_error();
  }
  if (error == 0) {
    *child = created.hProcess;
  } else {
    TerminateProcess(created.hProcess, 1);
    CloseHandle(created.hProcess);
  }
  CloseHandle(created.hThread);
  return error;
}

static bool set_attributes(LPPROC_THREAD_ATTRIBUTE_LIST list, const launch_setting *setting) {
  return UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, (void *)setting->inherited,
                                   setting->inherited_count * sizeof(HANDLE), NULL, NULL) &&
         (!setting->pseudo_console || UpdateProcThreadAttribute(list, 0, PSEUDO_CONSOLE_ATTRIBUTE,
                                                                setting->pseudo_console, sizeof(void *), NULL, NULL));
}

static void allow_inheritance(const launch_setting *setting, bool allowed) {
  for (size_t i = 0; i < setting->inherited_count; i++) {
    SetHandleInformation(setting->inherited[i], HANDLE_FLAG_INHERIT, allowed ? HANDLE_FLAG_INHERIT : 0);
  }
}

static int create_with_handles(const wide_options *wide, const launch_setting *setting, HANDLE *child) {
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(NULL, MOST_ATTRIBUTES, 0, &size);
  STARTUPINFOEXW startup = {
      .StartupInfo = {.cb = sizeof startup,
                      .dwFlags = STARTF_USESTDHANDLES | STARTF_USESHOWWINDOW,
                      .wShowWindow = SW_HIDE, /* the child of a host with no console is given a new one */
                      .hStdInput = setting->streams[LAUNCH_STDIN],
                      .hStdOutput = setting->streams[LAUNCH_STDOUT],
                      .hStdError = setting->streams[LAUNCH_STDERR]},
      .lpAttributeList = malloc(size),
  };
  if (!startup.lpAttributeList ||
      !InitializeProcThreadAttributeList(startup.lpAttributeList, MOST_ATTRIBUTES, 0, &size)) {
    free(startup.lpAttributeList);
    return UV_ENOMEM;
  }
  allow_inheritance(setting, true);
  int error =
      set_attributes(startup.lpAttributeList, setting) ? create_in_job(wide, setting, &startup, child) : last_error();
  allow_inheritance(setting, false);
  DeleteProcThreadAttributeList(startup.lpAttributeList);
  free(startup.lpAttributeList);
  return error;
}

int launch(const process_options *options, const launch_setting *setting, HANDLE *child) {
  wide_options wide = {
      .environment = launch_environment(options->env),
      .cwd = options->cwd ? wide_path(options->cwd) : NULL,
  };
  int error = launch_prepare(options, &wide.command);
  if (error == 0) {
    error = wide.environment && (wide.cwd || !options->cwd) ? create_with_handles(&wide, setting, child) : UV_EINVAL;
  }
  launch_release(&wide.command);
  free(wide.environment);
  free(wide.cwd);
  return error;
}
