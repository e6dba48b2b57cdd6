#include "os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

const char *const system_platform = "linux";
#ifdef __aarch64__
const char *const system_arch = "arm64";
#else
const char *const system_arch = "x64";
#endif

char **system_enter_main(int *argc, char **argv) { /* NOLINT(readability-non-const-parameter): win32 sets it */
  (void)argc;
  /* A parent that ignores SIGCHLD passes that on, and exit codes would be lost. */
  (void)signal(SIGCHLD, SIG_DFL);
  /* A standard descriptor that was left closed would be taken by the next file that we open. */
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
    if (fcntl(fd, F_GETFD) < 0) {
      open("/dev/null", O_RDWR);
    }
  }
  return argv;
}

void system_enter_thread(void) {
  sigset_t write_errors;
  sigemptyset(&write_errors);
  sigaddset(&write_errors, SIGPIPE);
  sigaddset(&write_errors, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &write_errors, NULL);
}

static void *run_task(void *user) {
  const system_task *task = user;
  task->run(task->user);
  return NULL;
}

/* Left to itself, the kernel may queue a new thread behind its parent for longer than the task takes. */
static bool start_on_another_processor(pthread_t *thread, system_task *task) {
  cpu_set_t others;
  pthread_attr_t attributes;
  if (sched_getaffinity(0, sizeof others, &others) < 0 || pthread_attr_init(&attributes) != 0) {
    return false;
  }
  CPU_CLR(sched_getcpu(), &others);
  bool started = CPU_COUNT(&others) > 0 && pthread_attr_setaffinity_np(&attributes, sizeof others, &others) == 0 &&
                 pthread_create(thread, &attributes, run_task, task) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

void system_run_both(system_task here, system_task beside) {
  pthread_t thread;
  bool started = start_on_another_processor(&thread, &beside);
  here.run(here.user);
  if (started) {
    pthread_join(thread, NULL);
  } else {
    beside.run(beside.user);
  }
}

bool system_process_exists(int pid) {
  return kill(pid, 0) == 0 || errno != ESRCH;
}

void system_prefault(void *start, size_t size) {
  size_t into_page = (uintptr_t)start % (size_t)getpagesize();
  madvise((char *)start - into_page, into_page + size, MADV_POPULATE_WRITE);
}

void system_release_memory(void) {
  malloc_trim(0);
}

struct input_reader {
  union {
    uv_handle_t handle;
    uv_poll_t poll;
    uv_idle_t idle; /* for a file, which cannot be polled and is always ready */
  };
  input_fn on_input;
  void *user;
};

static void read_once(input_reader *reader) {
  char block[64 * 1024];
  ssize_t got = read(STDIN_FILENO, block, sizeof block);
  if (got > 0) {
    reader->on_input(reader->user, block, (size_t)got);
  } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
    (void)(reader->handle.type == UV_POLL ? uv_poll_stop(&reader->poll) : uv_idle_stop(&reader->idle));
    reader->on_input(reader->user, NULL, 0);
  }
}

static void on_readable(uv_poll_t *poll, int status, int events) {
  (void)status;
  (void)events;
  read_once((input_reader *)poll);
}

static void on_idle(uv_idle_t *idle) {
  read_once((input_reader *)idle);
}

int system_read_input(uv_loop_t *loop, input_fn on_input, void *user, input_reader **started) {
  input_reader *reader = malloc(sizeof *reader);
  if (!reader) {
    return UV_ENOMEM;
  }
  *reader = (input_reader){.on_input = on_input, .user = user};
  int flags = fcntl(STDIN_FILENO, F_GETFL);
  if (uv_poll_init(loop, &reader->poll, STDIN_FILENO) == 0) {
    /* libuv made it non-blocking, which a terminal's other users would feel. */
    fcntl(STDIN_FILENO, F_SETFL, flags);
    uv_poll_start(&reader->poll, UV_READABLE, on_readable);
  } else {
    uv_idle_init(loop, &reader->idle);
    uv_idle_start(&reader->idle, on_idle);
  }
  *started = reader;
  return 0;
}

static void free_reader(uv_handle_t *handle) {
  free(handle);
}

void system_stop_input(input_reader *reader) {
  uv_close(&reader->handle, free_reader);
}
