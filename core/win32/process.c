#include "os/process.h"

#include <stdlib.h>
#include <string.h>

#include "console.h"
#include "last_error.h"
#include "launch.h"
#include "pseudo_console.h"
#include "reader.h"
#include "tree.h"
#include "writer.h"

/* Windows gives the programs on a closing console 5 s to end. */
enum { PIPE_SIZE = 64 * 1024, CTRL_C = 3, LAST_OUTPUT_PATIENCE_MS = 6000 };

enum { LOOP_HANDLES = 2 };

struct process {
  uv_async_t exited;
  uv_timer_t last_output; /* runs from a terminal's exit to the end of its output */
  process_tree tree;
  HANDLE handle; /* on a terminal, the helper's, which ends with the child and with its code */
  DWORD id;
  HANDLE exit_wait;
  writer *input;
  input_reader *outputs[PROCESS_STREAMS];
  bool on_terminal;
  void *pseudo_console; /* until it is closed */
  console_link console;
  char *helper; /* for a hidden console, until the helper is started */
  bool output_ended;
  bool closed;
  int closed_handles;
  void *user;
  void (*on_output)(void *user, int stream, const char *data, size_t size);
  void (*on_exit)(void *user, int64_t code);
};

/* An MSYS process that dies of a signal has its number in the second byte, beside a bit for "core dumped". */
static int64_t exit_code(HANDLE handle) {
  DWORD code = TREE_KILLED_CODE;
  GetExitCodeProcess(handle, &code);
  DWORD signal_number = code >> 8 & 0x7F;
  return (code & ~0xFF00UL) == 0 && signal_number > 0 && signal_number < 32 ? 128 + signal_number : code;
}

static void report_exit(process *child) {
  process_drain(child);
  if (!child->closed) {
    child->on_exit(child->user, exit_code(child->handle));
  }
}

static void on_last_output(uv_timer_t *last_output) {
  report_exit(last_output->data);
}

static void close_pseudo_console(process *child) {
  if (child->pseudo_console) {
    pseudo_console_close(child->pseudo_console);
    child->pseudo_console = NULL;
  }
}

/* A pseudo console draws in its own time. Only closing it makes sure that all has been drawn. */
static void on_exited(uv_async_t *exited) {
  process *child = exited->data;
  close_pseudo_console(child);
  if (child->on_terminal && !child->output_ended) {
    uv_timer_start(&child->last_output, on_last_output, LAST_OUTPUT_PATIENCE_MS, 0);
  } else {
    report_exit(child);
  }
}

static void on_stdout(void *user, const char *data, size_t size) {
  process *child = user;
  if (size > 0) {
    child->on_output(child->user, PROCESS_STDOUT, data, size);
    return;
  }
  child->output_ended = true;
  if (uv_is_active((uv_handle_t *)&child->last_output)) {
    uv_timer_start(&child->last_output, on_last_output, 0, 0);
  }
}

static void on_stderr(void *user, const char *data, size_t size) {
  process *child = user;
  if (size > 0) {
    child->on_output(child->user, PROCESS_STDERR, data, size);
  }
}

static void CALLBACK wake_loop(void *exited, BOOLEAN timed_out) {
  (void)timed_out;
  uv_async_send(exited);
}

/* The pipes are anonymous, as a restricted token may not open named ones. `theirs` gets the child's ends. */
static int open_outputs(uv_loop_t *loop, process *child, HANDLE theirs[LAUNCH_STREAMS]) {
  static const input_fn callbacks[PROCESS_STREAMS] = {on_stdout, on_stderr};
  int error = 0;
  for (int i = 0; error == 0 && i < (child->on_terminal ? 1 : PROCESS_STREAMS); i++) {
    HANDLE ours = NULL;
    error = CreatePipe(&ours, &theirs[LAUNCH_STDOUT + i], NULL, PIPE_SIZE)
                ? reader_start(loop, ours, callbacks[i], child, &child->outputs[i])
                : last_error();
  }
  return error;
}

/* MSYS asks a pipe how much it holds, once in each clock tick, and only if it may not ask does it block in a read. */
static void allow_only_reading(HANDLE *pipe) {
  HANDLE self = GetCurrentProcess();
  HANDLE narrower = NULL;
  if (DuplicateHandle(self, *pipe, self, &narrower, FILE_READ_DATA | SYNCHRONIZE, FALSE, 0)) {
    CloseHandle(*pipe);
    *pipe = narrower;
  }
}

static int launch_on_pipes(process *child, const process_options *options, HANDLE theirs[LAUNCH_STREAMS]) {
  if (options->blocking_input) {
    allow_only_reading(&theirs[LAUNCH_STDIN]);
  }
  launch_setting setting = {
      .job = child->tree.job,
      .flags = options->own_console ? CREATE_NO_WINDOW : 0,
      .streams = {theirs[LAUNCH_STDIN], theirs[LAUNCH_STDOUT], theirs[LAUNCH_STDERR]},
      .inherited = theirs,
      .inherited_count = LAUNCH_STREAMS,
  };
  if (options->own_console && options->helper) {
    child->helper = _strdup(options->helper);
  }
  return launch(options, &setting, &child->handle);
}

static int launch_on_terminal(process *child, const process_options *options, HANDLE theirs[LAUNCH_STREAMS]) {
  int error = pseudo_console_open(options->columns, options->rows, theirs[LAUNCH_STDIN], theirs[LAUNCH_STDOUT],
                                  &child->pseudo_console);
  if (error == 0) {
    error = console_start_child(&child->console, options, child->pseudo_console, child->tree.job, &child->handle);
  }
  if (error == 0) {
    writer_count_delivered(child->input, &child->console.shared->bytes_delivered);
  }
  return error;
}

static int open_and_launch(uv_loop_t *loop, process *child, const process_options *options) {
  HANDLE theirs[LAUNCH_STREAMS] = {NULL};
  HANDLE input = NULL;
  int error = tree_open(&child->tree);
  if (error == 0) {
    error =
        CreatePipe(&theirs[LAUNCH_STDIN], &input, NULL, PIPE_SIZE) ? writer_start(input, &child->input) : last_error();
  }
  if (error == 0) {
    error = open_outputs(loop, child, theirs);
  }
  if (error == 0) {
    error = child->on_terminal ? launch_on_terminal(child, options, theirs) : launch_on_pipes(child, options, theirs);
  }
  for (int i = 0; i < LAUNCH_STREAMS && theirs[i]; i++) {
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
  uv_timer_init(loop, &child->last_output);
  child->exited.data = child;
  child->last_output.data = child;
  child->on_terminal = options->columns > 0;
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

/* On a terminal, the helper stands in for the child until it has started it. */
int process_id(const process *child) {
  DWORD started = child->on_terminal ? child->console.shared->child_id : 0;
  return (int)(started ? started : child->id);
}

static process_tree *tree_of(process *child) {
  if (!child->tree.helper && (DWORD)process_id(child) != child->id) {
    HANDLE self = GetCurrentProcess();
    DuplicateHandle(self, child->handle, self, &child->tree.helper, 0, FALSE, DUPLICATE_SAME_ACCESS);
  }
  return &child->tree;
}

static int type_keys(process *child, const char *data, size_t size) {
  for (;;) {
    const char *ctrl_c = pseudo_console_reads_ctrl_c() ? NULL : memchr(data, CTRL_C, size);
    size_t plain = ctrl_c ? (size_t)(ctrl_c - data) : size;
    int error = writer_write(child->input, data, plain);
    if (error < 0) {
      return error;
    }
    child->console.bytes_typed += (LONG64)plain;
    if (!ctrl_c) {
      return 0;
    }
    console_press_ctrl_c(&child->console);
    data += plain + 1;
    size -= plain + 1;
  }
}

int process_write(process *child, const char *data, size_t size) {
  return child->on_terminal ? type_keys(child, data, size) : writer_write(child->input, data, size);
}

/* A pseudo console would close at the end of its input. */
void process_end_input(process *child) {
  if (!child->on_terminal) {
    writer_end(child->input);
  }
}

void process_drain(process *child) {
  for (int i = 0; i < PROCESS_STREAMS && child->outputs[i] && !child->closed; i++) {
    reader_drain(child->outputs[i]);
  }
}

void process_spare(process *child) {
  DWORD id = (DWORD)process_id(child);
  tree_spare(tree_of(child), id);
}

size_t process_list(process *child, bool all, int *ids, size_t most) {
  return tree_list(tree_of(child), all, ids, most);
}

bool process_all_ended(process *child) {
  return tree_all_ended(tree_of(child));
}

bool process_descends(process *child, int id, int ancestor) {
  return lineage_descends(child->tree.lineage, (DWORD)id, (DWORD)ancestor);
}

size_t process_take_wide_exits(process *child, process_exit exits[PROCESS_MOST_EXITS]) {
  return lineage_take_wide_exits(child->tree.lineage, exits);
}

/* Few calls last long enough to be asked about, so a hidden console gets its helper only then. */
static void join_hidden_console(process *child) {
  if (console_join(&child->console, child->helper, child->id, child->tree.job, &child->tree.helper) < 0) {
    console_close(&child->console);
  }
  free(child->helper);
  child->helper = NULL;
}

process_activity process_look(process *child) {
  if (child->helper) {
    join_hidden_console(child);
  }
  if (!child->console.shared) {
    return PROCESS_CANNOT_TELL;
  }
  bool running = WaitForSingleObject(child->handle, 0) == WAIT_TIMEOUT;
  return running && console_wants_input(&child->console) ? PROCESS_WANTS_INPUT : PROCESS_BUSY;
}

/* A console has no limit of its own. The program that reads a line chooses one, and we cannot see which. */
size_t process_line_limit(process *child) {
  (void)child;
  return 0;
}

/* The child itself may be a Store app that refused the job. */
void process_kill(process *child) {
  tree_kill(tree_of(child));
  TerminateProcess(child->handle, TREE_KILLED_CODE);
}

static void on_closed(uv_handle_t *handle) {
  process *child = handle->data;
  if (++child->closed_handles == LOOP_HANDLES) {
    free(child);
  }
}

void process_close(process *child) {
  child->closed = true;
  if (child->exit_wait) {
    (void)UnregisterWaitEx(child->exit_wait, INVALID_HANDLE_VALUE); /* waits for a callback that is running */
  }
  tree_close(&child->tree);
  if (child->handle) {
    TerminateProcess(child->handle, TREE_KILLED_CODE);
    CloseHandle(child->handle);
  }
  close_pseudo_console(child);
  if (child->input) {
    writer_stop(child->input);
  }
  for (int i = 0; i < PROCESS_STREAMS && child->outputs[i]; i++) {
    reader_stop(child->outputs[i]);
  }
  console_close(&child->console);
  free(child->helper);
  uv_close((uv_handle_t *)&child->last_output, on_closed);
  uv_close((uv_handle_t *)&child->exited, on_closed);
}
