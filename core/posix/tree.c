#include "posix/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "posix/spawn.h"
#include "posix/sweeper.h"

/* A process stuck in the kernel must not hold up the other sessions for long. */
enum { KILL_WAIT_MS = 500, KILL_BATCH = 1024 };

/* The last seven digits of a mark count calls. The five before them are the tether's descriptor, which no other living
 * tree of this process has. */
enum { CALLS = 10000000 };

/* Makes the kernel kill the leader's group the moment that this process dies. Closing one end of a pipe signals the
 * owner of the other, and which end goes first is the kernel's choice. */
static int tie(const tree *self) {
  for (int end = 0; end < 2; end++) {
    int fd = self->tether[end];
    if (fcntl(fd, F_SETOWN, -self->leader) < 0 || fcntl(fd, F_SETSIG, SIGKILL) < 0 || fcntl(fd, F_SETFL, O_ASYNC) < 0) {
      return -errno;
    }
  }
  return 0;
}

int tree_start(tree *self, const process_options *options, const int stdio[3], const char *terminal) {
  if (pipe2(self->tether, O_CLOEXEC) < 0) {
    return -errno;
  }
  self->mark = sweeper_lowest_mark() + (uint64_t)self->tether[0] * CALLS % SWEEPER_FREE_DIGITS;
  int status = spawn_leader(&(spawning){options, stdio, terminal, self->mark}, &self->leader);
  if (status < 0) {
    return status;
  }
  self->swept = options->swept;
  if (self->swept) {
    sweeper_hold();
  }
  return tie(self);
}

void tree_spare(tree *self) {
  uint64_t next = self->mark / CALLS * CALLS + (self->mark + 1) % CALLS;
  if (spawn_set_mark(self->leader, next)) {
    self->mark = next;
  }
}

/* A member of the session that has lost its mark, as under `su`, is not spared. */
static bool is_member(const tree *self, pid_t pid, bool all) {
  uint64_t mark = spawn_mark_of(pid);
  if (mark / CALLS == self->mark / CALLS) {
    return all || mark == self->mark || pid == self->leader;
  }
  return getsid(pid) == self->leader;
}

/* Neither a zombie, nor another user's, which we could wait for in vain. */
static bool is_running(pid_t pid) {
  struct pollfd ended = {.fd = (int)syscall(SYS_pidfd_open, pid, 0), .events = POLLIN};
  if (ended.fd < 0) {
    return false;
  }
  bool running = poll(&ended, 1, 0) == 0 && kill(pid, 0) == 0;
  close(ended.fd);
  return running;
}

size_t tree_list(const tree *self, bool all, int *ids, size_t most) {
  DIR *processes = opendir("/proc");
  if (!processes) {
    return 0;
  }
  size_t count = 0;
  for (const struct dirent *entry = readdir(processes); entry; entry = readdir(processes)) {
    pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
    if (pid > 0 && is_member(self, pid, all) && is_running(pid)) {
      if (count < most) {
        ids[count] = pid;
      }
      count++;
    }
  }
  closedir(processes);
  return count;
}

/* All are stopped before any is killed, or a subshell would see its command end and go on to the next. */
static void kill_members(const tree *self, bool all) {
  uint64_t deadline = uv_hrtime() + (uint64_t)KILL_WAIT_MS * 1000000;
  int ids[KILL_BATCH];
  size_t count = 0;
  while ((count = tree_list(self, all, ids, KILL_BATCH)) > 0 && uv_hrtime() < deadline) {
    count = count < KILL_BATCH ? count : KILL_BATCH;
    for (size_t i = 0; i < count; i++) {
      kill(ids[i], SIGSTOP);
    }
    for (size_t i = 0; i < count; i++) {
      kill(ids[i], SIGKILL);
    }
    uv_sleep(1);
  }
}

void tree_kill(const tree *self) {
  kill(self->leader, SIGKILL);
  kill_members(self, false);
}

void tree_close(tree *self) {
  if (self->leader > 0) {
    kill(-self->leader, SIGKILL);
    kill_members(self, true);
    waitpid(self->leader, NULL, WNOHANG);
  }
  if (self->mark > 0) {
    close(self->tether[0]);
    close(self->tether[1]);
  }
  if (self->swept) {
    sweeper_release();
  }
  *self = (tree){0};
}
