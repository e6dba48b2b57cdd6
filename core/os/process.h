/* A child process with its three pipes and everything that it starts. Implemented in posix/ and win32/.
 *
 * All functions are called, and all callbacks run, on the loop's thread. Errors are libuv's negative codes. */
#ifndef PINSH_PROCESS_H
#define PINSH_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

typedef struct process process;

enum { PROCESS_STDOUT, PROCESS_STDERR, PROCESS_STREAMS };

typedef struct {
  const char *const *argv;  /* UTF-8, ends with NULL; argv[0] is an absolute path, PATH is never searched */
  const char *const *env;   /* "NAME=value", ends with NULL */
  const char *cwd;          /* NULL for the parent's */
  const char *command_line; /* Windows only, optional: used as written instead of quoting argv */
  bool own_console;         /* Windows only: a hidden console of its own instead of the parent's */
  bool blocking_input;      /* Windows only: MSYS wakes at once for stdin, but takes no signal while it reads that */
  bool swept;               /* Linux only: if we are killed, a helper ends what has left the child's group */
  int columns, rows;        /* above 0 for a terminal instead of pipes; all its output is PROCESS_STDOUT */
  const char *helper;       /* Windows only: the pinsh executable, for a terminal or a look at its own console */

  /* The callbacks may call any function below, process_close included. */
  void *user;
  void (*on_output)(void *user, int stream, const char *data, size_t size);
  /* The child itself has ended, and what it wrote has been delivered. A signal shows as 128 plus its number.
   * The end of a pipe is never an event: descendants may hold it open. */
  void (*on_exit)(void *user, int64_t code);
} process_options;

int process_start(uv_loop_t *loop, const process_options *options, process **started);

int process_id(const process *child);

/* Queues bytes for the child's stdin and never blocks. Bytes for a child that has stopped reading are dropped. */
int process_write(process *child, const char *data, size_t size);

/* Closes the child's stdin once the queued bytes are written. */
void process_end_input(process *child);

/* Delivers, before it returns, the output that is waiting in the pipes now. Not for use inside on_output. */
void process_drain(process *child);

/* Spares the child's descendants of this moment, and all that those start later. It is called before every command, so
 * it costs next to nothing when there are none. */
void process_spare(process *child);

/* Counts the running processes, the child included and the spared if `all`, and gives the ids of the first `most`. */
size_t process_list(process *child, bool all, int *ids, size_t most);

/* Nothing of the tree is running, spared or not. */
bool process_all_ended(process *child);

/* Windows only: whether a process of the tree is `ancestor`, which is running, or descends from it. */
bool process_descends(process *child, int id, int ancestor);

enum { PROCESS_MOST_EXITS = 4 };

typedef struct {
  char *program; /* the caller frees it */
  uint32_t code;
} process_exit;

/* Windows only: the programs that MSYS has started since the last call of this, and that have ended with a code above
 * 255, which MSYS cannot pass on. Returns how many there are. */
size_t process_take_wide_exits(process *child, process_exit exits[PROCESS_MOST_EXITS]);

/* Whether a process of the tree is blocked on reading the terminal, and has read all that was typed. One that is
 * polling has only just been active, and will soon go on by itself. */
typedef enum { PROCESS_BUSY, PROCESS_POLLING, PROCESS_WANTS_INPUT, PROCESS_CANNOT_TELL } process_activity;
process_activity process_look(process *child);

/* The most bytes of one typed line that the terminal would now pass on, or 0 if it has no such limit. */
size_t process_line_limit(process *child);

/* Ends the child and what is not spared, and waits a bounded time for them to be gone. on_exit follows from the loop.
 * The output of the spared goes on being delivered. */
void process_kill(process *child);

/* Ends whatever is left of the tree and releases everything. No callback runs after it. */
void process_close(process *child);

#endif
