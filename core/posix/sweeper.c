#include "posix/sweeper.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "posix/spawn.h"

/* The seven digits keep a mark below 2^63, past which a limit reads as negative. */
enum { FIRST_NAME = 1000000, NAMES = 8000000 };

/* The script's input ends when this process dies. A process may fork while it is being killed, hence the passes. */
static const char SCRIPT[] = "read -r _; for pass in 1 2 3 4 5; do"
                             " for file in $(grep -Els \"^Max file locks +$1[0-9]{12} \" /proc/[0-9]*/limits); do"
                             " file=${file%/*}; kill -9 \"${file##*/}\"; done; done 2>&-";

static struct {
  pthread_mutex_t lock; /* a host may run several engines */
  unsigned holds;
  uint32_t name;
  pid_t pid; /* 0 if it did not start; each tree's tether then still ends its first process group */
  int input;
} sweeper = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void choose_name(void) {
  uint32_t random = (uint32_t)getpid();
  uv_random(NULL, NULL, &random, sizeof random, 0, NULL);
  sweeper.name = FIRST_NAME + random % NAMES;
}

uint64_t sweeper_lowest_mark(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, choose_name);
  return sweeper.name * SWEEPER_FREE_DIGITS;
}

static void start(void) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) < 0) {
    return;
  }
  char name[16];
  (void)snprintf(name, sizeof name, "%u", (unsigned)(sweeper_lowest_mark() / SWEEPER_FREE_DIGITS));
  const char *const argv[] = {"/bin/sh", "-c", SCRIPT, "sweeper", name, NULL};
  const char *const env[] = {"PATH=/usr/bin:/bin", NULL};
  const process_options options = {.argv = argv, .env = env, .cwd = "/"};
  const int stdio[3] = {ends[0], ends[0], ends[0]};
  sweeper.input = ends[1];
  if (spawn_leader(&(spawning){.options = &options, .stdio = stdio}, &sweeper.pid) < 0) {
    close(ends[1]);
  }
  close(ends[0]);
}

void sweeper_hold(void) {
  pthread_mutex_lock(&sweeper.lock);
  if (sweeper.holds++ == 0) {
    start();
  }
  pthread_mutex_unlock(&sweeper.lock);
}

void sweeper_release(void) {
  pthread_mutex_lock(&sweeper.lock);
  if (--sweeper.holds == 0 && sweeper.pid > 0) {
    kill(sweeper.pid, SIGKILL);
    waitpid(sweeper.pid, NULL, 0);
    close(sweeper.input);
    sweeper.pid = 0;
  }
  pthread_mutex_unlock(&sweeper.lock);
}
