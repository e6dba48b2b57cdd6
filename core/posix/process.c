/* A pidfd tells when the child ends, so SIGCHLD and the host's other children are left alone. */
#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#include "posix/tree.h"
#include "posix/waiting.h"

enum { DEFAULT_PIPE_SIZE = 64 * 1024, READ_SIZE = 256 * 1024, UNKNOWN_EXIT_CODE = 255 };
enum { TERMINAL_NAME_SIZE = 64, TERMINAL_BUFFER_SIZE = 128 * 1024, MOST_LOOKED_AT = 256, LONGEST_LINE = 4095 };

/* A program that reads with a short time limit, as vi does while it exits, wants input after this long a silence. */
enum { POLLING_MS = 150 };

typedef struct {
  uv_poll_t poll;
  int fd; /* -1 when there is none */
  bool widened;
} watch;

struct process {
  tree members;
  int terminal;       /* the child's end of its terminal, or -1 */
  uint64_t active_at; /* when there was last input or output */
  bool was_raw;       /* the terminal has been seen in raw mode */
  process_options options;
  watch output[PROCESS_STREAMS], exit;
  uv_pipe_t input;
  int holds; /* handles that are not closed yet; the last one frees this */
  bool closed;
};

static void release(uv_handle_t *handle) {
  process *child = handle->data;
  if (--child->holds == 0) {
    free(child);
  }
}

static void close_watch(watch *watched) {
  if (watched->fd >= 0) {
    uv_close((uv_handle_t *)&watched->poll, release);
    close(watched->fd);
    watched->fd = -1;
  }
}

/* Delivers one read of at most `most` bytes, and returns its size. */
static size_t read_output(process *child, int stream, size_t most) {
  watch *output = &child->output[stream];
  char block[READ_SIZE];
  ssize_t got = read(output->fd, block, most < sizeof block ? most : sizeof block);
  if (got <= 0) {
    if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
      close_watch(output);
    }
    return 0;
  }
  /* Only a flooded pipe grows: a user's pipes share one allowance. */
  if (got >= DEFAULT_PIPE_SIZE && !output->widened) {
    output->widened = true;
    fcntl(output->fd, F_SETPIPE_SZ, 4 * READ_SIZE);
  }
  child->active_at = uv_now(child->input.loop);
  child->options.on_output(child->options.user, stream, block, (size_t)got);
  return (size_t)got;
}

static void on_readable(uv_poll_t *poll, int status, int events) {
  (void)status;
  (void)events;
  process *child = poll->data;
  read_output(child, (int)((watch *)poll - child->output), READ_SIZE);
}

void process_drain(process *child) {
  for (int stream = 0; stream < PROCESS_STREAMS; stream++) {
    const watch *output = &child->output[stream];
    int waiting = TERMINAL_BUFFER_SIZE; /* a terminal does not count what is still on its way */
    if (output->fd < 0 || (child->terminal < 0 && ioctl(output->fd, FIONREAD, &waiting) < 0)) {
      continue;
    }
    /* Counted first, since a descendant may write for ever. */
    size_t left = (size_t)waiting;
    size_t got = 1;
    while (left > 0 && got > 0 && output->fd >= 0) {
      got = read_output(child, stream, left);
      left -= got;
    }
  }
}

static void on_ended(uv_poll_t *poll, int status, int events) {
  (void)status;
  (void)events;
  process *child = poll->data;
  uv_poll_stop(poll);
  siginfo_t ending = {0};
  int64_t code = UNKNOWN_EXIT_CODE;
  if (waitid(P_PID, (id_t)child->members.leader, &ending, WEXITED | WNOWAIT) == 0) {
    code = ending.si_code == CLD_EXITED ? ending.si_status : 128 + ending.si_status;
  }
  process_drain(child);
  if (!child->closed) {
    child->options.on_exit(child->options.user, code);
  }
}

/* Takes over `fd`, also when it fails. */
static int start_watch(uv_loop_t *loop, process *child, watch *watched, int fd, uv_poll_cb callback) {
  int status = fd < 0 ? -errno : uv_poll_init(loop, &watched->poll, fd);
  if (status < 0) {
    if (fd >= 0) {
      close(fd);
    }
    return status;
  }
  watched->fd = fd;
  watched->poll.data = child;
  child->holds++;
  return uv_poll_start(&watched->poll, UV_READABLE, callback);
}

/* Real pipes, as bash cannot open /dev/stderr on a socket. The child's ends go to `stdio`. */
static int open_pipes(uv_loop_t *loop, process *child, int stdio[3]) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) < 0) {
    return -errno;
  }
  stdio[0] = ends[0];
  int status = uv_pipe_open(&child->input, ends[1]);
  for (int stream = 0; stream < PROCESS_STREAMS && status == 0; stream++) {
    if (pipe2(ends, O_CLOEXEC) < 0) {
      return -errno;
    }
    stdio[1 + stream] = ends[1];
    status = start_watch(loop, child, &child->output[stream], ends[0], on_readable);
  }
  return status;
}

/* A terminal for the child to open by `name`. We hold its end too, to see what has not been read. */
static int open_terminal(uv_loop_t *loop, process *child, char name[TERMINAL_NAME_SIZE]) {
  int master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  int status = start_watch(loop, child, &child->output[PROCESS_STDOUT], master, on_readable);
  if (status < 0) {
    return status;
  }
  const struct winsize size = {.ws_row = child->options.rows, .ws_col = child->options.columns};
  struct termios modes;
  if (unlockpt(master) < 0 || ptsname_r(master, name, TERMINAL_NAME_SIZE) != 0 ||
      ioctl(master, TIOCSWINSZ, &size) < 0 || tcgetattr(master, &modes) < 0) {
    return -errno;
  }
  modes.c_iflag |= IUTF8; /* so that backspace erases a whole character */
  tcsetattr(master, TCSANOW, &modes);
  child->terminal = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
  int input = child->terminal < 0 ? -1 : fcntl(master, F_DUPFD_CLOEXEC, 0);
  return input < 0 ? -errno : uv_pipe_open(&child->input, input);
}

int process_start(uv_loop_t *loop, const process_options *options, process **started) {
  process *child = malloc(sizeof *child);
  if (!child) {
    return UV_ENOMEM;
  }
  *child = (process){
      .options = *options, .terminal = -1, .output = {{.fd = -1}, {.fd = -1}}, .exit = {.fd = -1}, .holds = 1};
  uv_pipe_init(loop, &child->input, 0);
  child->input.data = child;

  int stdio[3] = {-1, -1, -1};
  char terminal[TERMINAL_NAME_SIZE] = "";
  int status = options->columns > 0 ? open_terminal(loop, child, terminal) : open_pipes(loop, child, stdio);
  if (status == 0) {
    status = tree_start(&child->members, options, stdio, terminal[0] ? terminal : NULL);
  }
  if (status == 0) {
    status = start_watch(loop, child, &child->exit, (int)syscall(SYS_pidfd_open, process_id(child), 0), on_ended);
  }
  for (int fd = 0; fd < 3 && stdio[fd] >= 0; fd++) {
    close(stdio[fd]);
  }
  if (status < 0) {
    process_close(child);
    return status;
  }
  *started = child;
  return 0;
}

int process_id(const process *child) {
  return child->members.leader;
}

static void on_written(uv_write_t *request, int status) {
  (void)status;
  free(request);
}

int process_write(process *child, const char *data, size_t size) {
  uv_stream_t *input = (uv_stream_t *)&child->input;
  child->active_at = uv_now(input->loop);
  uv_write_t *request = malloc(sizeof *request + size);
  if (!request) {
    return UV_ENOMEM;
  }
  uv_buf_t copy = {.base = memcpy(request + 1, data, size), .len = size};
  if (uv_write(request, input, &copy, 1, on_written) < 0) {
    free(request);
  }
  return 0;
}

static void close_input(process *child) {
  if (!uv_is_closing((uv_handle_t *)&child->input)) {
    uv_close((uv_handle_t *)&child->input, release);
  }
}

static void on_flushed(uv_shutdown_t *request, int status) {
  (void)status;
  close_input(request->handle->data);
  free(request);
}

void process_end_input(process *child) {
  uv_shutdown_t *request = malloc(sizeof *request);
  if (!request || uv_shutdown(request, (uv_stream_t *)&child->input, on_flushed) < 0) {
    free(request);
    close_input(child);
  }
}

void process_spare(process *child) {
  tree_spare(&child->members);
}

size_t process_list(process *child, bool all, int *ids, size_t most) {
  return tree_list(&child->members, all, ids, most);
}

bool process_all_ended(process *child) {
  return tree_list(&child->members, true, NULL, 0) == 0;
}

process_activity process_look(process *child) {
  struct pollfd unread = {.fd = child->terminal, .events = POLLIN};
  struct stat terminal;
  if (fstat(child->terminal, &terminal) < 0 || poll(&unread, 1, 0) != 0 ||
      uv_stream_get_write_queue_size((uv_stream_t *)&child->input) > 0) {
    return PROCESS_BUSY;
  }
  int ids[MOST_LOOKED_AT];
  size_t count = tree_list(&child->members, true, ids, MOST_LOOKED_AT);
  waiting_signs seen = waiting_look(ids, count < MOST_LOOKED_AT ? count : MOST_LOOKED_AT, terminal.st_rdev);
  struct termios modes;
  bool raw = tcgetattr(child->terminal, &modes) == 0 && !(modes.c_lflag & ICANON);
  child->was_raw |= raw;
  if (seen.running) {
    return PROCESS_BUSY;
  }
  if (seen.reading && seen.briefly && uv_now(child->input.loop) - child->active_at < POLLING_MS) {
    return PROCESS_POLLING;
  }
  if (!seen.reading) {
    return seen.hidden ? PROCESS_CANNOT_TELL : PROCESS_BUSY;
  }
  /* Node leaves raw mode when its questions are over, but leaves the terminal in epoll's list. */
  return seen.by_epoll && child->was_raw && !raw ? PROCESS_CANNOT_TELL : PROCESS_WANTS_INPUT;
}

size_t process_line_limit(process *child) {
  struct termios modes;
  return tcgetattr(child->terminal, &modes) == 0 && (modes.c_lflag & ICANON) ? LONGEST_LINE : 0;
}

void process_kill(process *child) {
  tree_kill(&child->members);
}

void process_close(process *child) {
  child->closed = true;
  tree_close(&child->members);
  if (child->terminal >= 0) {
    close(child->terminal);
  }
  close_input(child);
  close_watch(&child->exit);
  for (int stream = 0; stream < PROCESS_STREAMS; stream++) {
    close_watch(&child->output[stream]);
  }
}

bool process_descends(process *child, int id, int ancestor) {
  (void)child;
  (void)id;
  (void)ancestor;
  return false;
}

size_t process_take_wide_exits(process *child, process_exit exits[PROCESS_MOST_EXITS]) {
  (void)child;
  (void)exits;
  return 0;
}
