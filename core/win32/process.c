#include "process.h"

#include <stdlib.h>

#include "last_error.h"
#include "launch.h"
#include "reader.h"
#include "tree.h"
#include "writer.h"

enum { PIPE_SIZE = 64 * 1024 };

struct process {
  uv_async_t exited;
  process_tree tree;
  HANDLE handle;
  DWORD id;
  HANDLE exit_wait;
  writer *input;
  input_reader *outputs[PROCESS_STREAMS];
  bool closed;
  void *user;
  void (*on_output)(void *user, int stream, const char *data, size_t size);
  void (*on_exit)(void *user, int64_t code);
};

static void report_output(process *child, int stream, const char *data, size_t size) {
  if (size > 0) {
    child->on_output(child->user, stream, data, size);
  }
}

static void on_stdout(void *child, const char *data, size_t size) {
  report_output(child, PROCESS_STDOUT, data, size);
}

static void on_stderr(void *child, const char *data, size_t size) {
  report_output(child, PROCESS_STDERR, data, size);
}

/* An MSYS process that dies of a signal has its number in the second byte, beside a bit for "core dumped". */
static int64_t exit_code(HANDLE handle) {
  DWORD code = TREE_KILLED_CODE;
  GetExitCodeProcess(handle, &code);
  DWORD signal_number = code >> 8 & 0x7F;
  return (code & ~0xFF00UL) == 0 && signal_number > 0 && signal_number < 32 ? 128 + signal_number : code;
}

static void on_exited(uv_async_t *exited) {
  process *child = exited->data;
  process_drain(child);
  if (!child->closed) {
    child->on_exit(child->user, exit_code(child->handle));
  }
}

static void CALLBACK wake_loop(void *exited, BOOLEAN timed_out) {
  (void)timed_out;
  uv_async_send(exited);
}

/* The pipes are anonymous, as a restricted token may not open named ones. `theirs` gets the child's ends. */
static int open_pipes(uv_loop_t *loop, process *child, HANDLE theirs[LAUNCH_STREAMS]) {
  static const reader_fn callbacks[PROCESS_STREAMS] = {on_stdout, on_stderr};
  HANDLE ours = NULL;
  int error =
      CreatePipe(&theirs[LAUNCH_STDIN], &ours, NULL, PIPE_SIZE) ? writer_start(ours, &child->input) : last_error();
  for (int i = 0; error == 0 && i < PROCESS_STREAMS; i++) {
    error = CreatePipe(&ours, &theirs[LAUNCH_STDOUT + i], NULL, PIPE_SIZE)
                ? reader_start(loop, ours, callbacks[i], child, &child->outputs[i])
                : last_error();
  }
  return error;
}

static int open_and_launch(uv_loop_t *loop, process *child, const process_options *options) {
  HANDLE theirs[LAUNCH_STREAMS] = {NULL};
  int error = tree_open(&child->tree);
  if (error == 0) {
    error = open_pipes(loop, child, theirs);
  }
  if (error == 0) {
    error = launch(options, theirs, child->tree.job, &child->handle);
  }
  for (int i = 0; i < LAUNCH_STREAMS; i++) {
    CloseHandle(theirs[i]);
  }
  if (error == 0 && !RegisterWaitForSingleObject(&child->exit_wait, child->handle, wake_loop, &child->exited, INFINITE,
                                                 WT_EXECUTEINWAITTHREAD | WT_EXECUTEONLYONCE)) {
    child->exit_wait = NULL;
    error = last_error();
  }
  return error;
}

int process_start(uv_loop_t *loop, const process_options *options, process **started) {
  process *child = calloc(1, sizeof *child);
  if (!child) {
    return UV_ENOMEM;
  }
  uv_async_init(loop, &child->exited, on_exited);
  child->exited.data = child;
  child->user = options->user;
  child->on_output = options->on_output;
  child->on_exit = options->on_exit;
  int error = open_and_launch(loop, child, options);
  if (error < 0) {
    process_close(child);
    return error;
  }
  child->id = GetProcessId(child->handle);
  *started = child;
  return 0;
}

int process_id(const process *child) {
  return (int)child->id;
}

int process_write(process *child, const char *data, size_t size) {
  return writer_write(child->input, data, size);
}

void process_end_input(process *child) {
  writer_end(child->input);
}

void process_drain(process *child) {
  for (int i = 0; i < PROCESS_STREAMS && !child->closed; i++) {
    reader_drain(child->outputs[i]);
  }
}

void process_spare(process *child) {
  tree_spare(&child->tree, child->id);
}

size_t process_list(process *child, bool all, int *ids, size_t most) {
  return tree_list(&child->tree, all, ids, most);
}

bool process_all_ended(process *child) {
  return tree_all_ended(&child->tree);
}

process_activity process_look(process *child) {
  (void)child;
  return PROCESS_CANNOT_TELL;
}

void process_kill(process *child) {
  tree_kill(&child->tree);
}

static void on_closed(uv_handle_t *exited) {
  free(exited->data);
}

void process_close(process *child) {
  child->closed = true;
  if (child->exit_wait) {
    (void)UnregisterWaitEx(child->exit_wait, INVALID_HANDLE_VALUE); /* waits for a callback that is running */
  }
  tree_close(&child->tree);
  if (child->handle) {
    CloseHandle(child->handle);
  }
  if (child->input) {
    writer_stop(child->input);
  }
  for (int i = 0; i < PROCESS_STREAMS; i++) {
    if (child->outputs[i]) {
      reader_stop(child->outputs[i]);
    }
  }
  uv_close((uv_handle_t *)&child->exited, on_closed);
}
