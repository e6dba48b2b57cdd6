#include "console.h"

#include <stdio.h>
#include <wchar.h>

#include "os/console_helper.h"
#include "last_error.h"
#include "launch.h"

static int open_board(console_link *link) {
  link->mapping = CreateFileMappingW(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof(board), NULL);
  link->shared = link->mapping ? MapViewOfFile(link->mapping, FILE_MAP_WRITE, 0, 0, sizeof(board)) : NULL;
  if (!link->shared) {
    return UV_ENOMEM;
  }
  link->shared->waiting_after = BOARD_NOT_WAITING;
  link->shared->wake = CreateEventW(NULL, FALSE, FALSE, NULL);
  return link->shared->wake ? 0 : last_error();
}

/* The helper takes its folder and environment from `options`. */
static int start_helper(const console_link *link, const process_options *options, launch_setting setting,
                        HANDLE *helper) {
  char mapping[16];
  (void)snprintf(mapping, sizeof mapping, "%ld", HandleToLong(link->mapping));
  const char *const argv[] = {options->helper, CONSOLE_HELPER_ARGUMENT, mapping, NULL};
  process_options helper_options = {.argv = argv, .env = options->env, .cwd = options->cwd};
  HANDLE inherited[] = {link->mapping, link->shared->wake};
  setting.inherited = inherited;
  setting.inherited_count = 2;
  return launch(&helper_options, &setting, helper);
}

/* A missing program is found here, where the caller can still be told. */
static int post_command(board *shared, const process_options *options) {
  launch_command command;
  int error = launch_prepare(options, &command);
  if (error == 0 && GetFileAttributesW(command.program) == INVALID_FILE_ATTRIBUTES) {
    error = last_error();
  }
  if (error == 0 && (wcslen(command.program) >= BOARD_TEXT_ROOM || wcslen(command.line) >= BOARD_TEXT_ROOM)) {
    error = UV_ENAMETOOLONG;
  }
  if (error == 0) {
    wmemcpy(shared->program, command.program, wcslen(command.program));
    wmemcpy(shared->command_line, command.line, wcslen(command.line));
  }
  launch_release(&command);
  return error;
}

int console_start_child(console_link *link, const process_options *options, void *pseudo_console, HANDLE job,
                        HANDLE *helper) {
  int error = options->helper ? open_board(link) : UV_EINVAL;
  if (error == 0) {
    error = post_command(link->shared, options);
  }
  launch_setting setting = {.job = job, .pseudo_console = pseudo_console};
  return error < 0 ? error : start_helper(link, options, setting, helper);
}

int console_join(console_link *link, const char *helper_path, DWORD child_id, HANDLE job, HANDLE *helper) {
  int error = open_board(link);
  if (error < 0) {
    return error;
  }
  link->shared->child_id = child_id;
  const char *const no_variables[] = {NULL};
  process_options options = {.helper = helper_path, .env = no_variables};
  return start_helper(link, &options, (launch_setting){.job = job, .flags = DETACHED_PROCESS}, helper);
}

void console_press_ctrl_c(console_link *link) {
  link->shared->press_after = link->bytes_typed;
  link->shared->presses_asked++;
  SetEvent(link->shared->wake);
}

bool console_wants_input(const console_link *link) {
  SetEvent(link->shared->wake);
  return link->shared->waiting_after == link->bytes_typed + link->shared->presses_asked;
}

void console_close(console_link *link) {
  if (link->shared) {
    CloseHandle(link->shared->wake);
    UnmapViewOfFile(link->shared);
  }
  if (link->mapping) {
    CloseHandle(link->mapping);
  }
  *link = (console_link){0};
}
