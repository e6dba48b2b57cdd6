#include "posix/waiting.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

enum { PATH_SIZE = 64, MOST_POLLED = 64, FDINFO_SIZE = 16 * 1024, TTY_MAJOR = 5, ARGUMENTS = 5 };

/* arm64 has only the later forms of these calls. */
#ifndef SYS_poll
enum { SYS_poll = -2, SYS_select = -3, SYS_epoll_wait = -4 };
#endif

typedef struct {
  pid_t pid;
  dev_t terminal;
  waiting_signs seen;
} findings;

static ssize_t read_proc(const char *name, off_t offset, void *bytes, size_t size) {
  int fd = open(name, O_RDONLY | O_CLOEXEC);
  if (fd < 0) {
    return -1;
  }
  ssize_t got = pread(fd, bytes, size, offset);
  int error = errno;
  close(fd);
  errno = error;
  return got;
}

static bool read_memory(const findings *found, uint64_t address, void *bytes, size_t size) {
  char name[PATH_SIZE];
  (void)snprintf(name, sizeof name, "/proc/%d/mem", found->pid);
  return address != 0 && read_proc(name, (off_t)address, bytes, size) == (ssize_t)size;
}

static bool is_terminal(const findings *found, uint64_t fd) {
  char name[PATH_SIZE];
  struct stat file;
  (void)snprintf(name, sizeof name, "/proc/%d/fd/%d", found->pid, (int)fd);
  return stat(name, &file) == 0 && S_ISCHR(file.st_mode) &&
         (file.st_rdev == found->terminal || file.st_rdev == makedev(TTY_MAJOR, 0));
}

static bool polls_terminal(const findings *found, uint64_t address, uint64_t count) {
  struct pollfd polled[MOST_POLLED] = {0};
  count = count < MOST_POLLED ? count : MOST_POLLED;
  if (!read_memory(found, address, polled, count * sizeof *polled)) {
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    if ((polled[i].events & POLLIN) && is_terminal(found, (uint64_t)polled[i].fd)) {
      return true;
    }
  }
  return false;
}

static bool selects_terminal(const findings *found, uint64_t count, uint64_t address) {
  unsigned char bits[FD_SETSIZE / 8] = {0};
  count = count < FD_SETSIZE ? count : FD_SETSIZE;
  if (!read_memory(found, address, bits, (count + 7) / 8)) {
    return false;
  }
  for (size_t fd = 0; fd < count; fd++) {
    if ((bits[fd / 8] >> fd % 8 & 1) && is_terminal(found, fd)) {
      return true;
    }
  }
  return false;
}

/* Each watched descriptor is a line "tfd: 5 events: 19 ...". */
static bool epolls_terminal(const findings *found, uint64_t epoll) {
  char name[PATH_SIZE];
  char text[FDINFO_SIZE] = {0};
  (void)snprintf(name, sizeof name, "/proc/%d/fdinfo/%d", found->pid, (int)epoll);
  read_proc(name, 0, text, sizeof text - 1);
  for (char *at = strstr(text, "tfd:"); at; at = strstr(at, "tfd:")) {
    uint64_t fd = strtoull(at + strlen("tfd:"), &at, 10);
    const char *events = strchr(at, ':');
    if (events && (strtoul(events + 1, NULL, 16) & EPOLLIN) && is_terminal(found, fd)) {
      return true;
    }
  }
  return false;
}

static bool is_brief_in_ms(uint64_t timeout) {
  return (int)timeout >= 0 && (int)timeout < 1000;
}

/* A timeval and a timespec both begin with their seconds. */
static bool is_brief_at(const findings *found, uint64_t address) {
  time_t seconds = 0;
  return read_memory(found, address, &seconds, sizeof seconds) && seconds == 0;
}

/* `text` is the call's number, and then its arguments in hexadecimal. */
static void look_at_call(findings *found, char *text) {
  long number = strtol(text, &text, 10);
  uint64_t argument[ARGUMENTS];
  for (int i = 0; i < ARGUMENTS; i++) {
    argument[i] = strtoull(text, &text, 16);
  }
  waiting_signs call = {.hidden = found->seen.hidden};
  if (number == SYS_read || number == SYS_readv || number == SYS_splice) {
    call.reading = is_terminal(found, argument[0]);
  } else if (number == SYS_poll || number == SYS_ppoll) {
    call.reading = polls_terminal(found, argument[0], argument[1]);
    call.briefly = number == SYS_poll ? is_brief_in_ms(argument[2]) : is_brief_at(found, argument[2]);
  } else if (number == SYS_select || number == SYS_pselect6) {
    call.reading = selects_terminal(found, argument[0], argument[1]);
    call.briefly = is_brief_at(found, argument[4]);
  } else if (number == SYS_epoll_wait || number == SYS_epoll_pwait || number == SYS_epoll_pwait2) {
    call.reading = call.by_epoll = epolls_terminal(found, argument[0]);
    call.briefly = number == SYS_epoll_pwait2 ? is_brief_at(found, argument[3]) : is_brief_in_ms(argument[3]);
  }
  /* Of several readers, the surest counts. */
  if (call.reading && (!found->seen.reading || found->seen.briefly || found->seen.by_epoll)) {
    found->seen = call;
  }
}

static void look_at_threads(findings *found) {
  char name[PATH_SIZE];
  (void)snprintf(name, sizeof name, "/proc/%d/task", found->pid);
  DIR *threads = opendir(name);
  if (!threads) {
    return;
  }
  for (const struct dirent *entry = readdir(threads); entry && !found->seen.running; entry = readdir(threads)) {
    char text[256] = {0};
    int thread = (int)strtol(entry->d_name, NULL, 10);
    if (thread == 0) {
      continue;
    }
    (void)snprintf(name, sizeof name, "/proc/%d/task/%d/syscall", found->pid, thread);
    if (read_proc(name, 0, text, sizeof text - 1) < 0) {
      found->seen.hidden |= errno == EACCES || errno == EPERM;
    } else if (strncmp(text, "running", strlen("running")) == 0) {
      found->seen.running = true;
    } else {
      look_at_call(found, text);
    }
  }
  closedir(threads);
}

waiting_signs waiting_look(const int *ids, size_t count, dev_t terminal) {
  findings found = {.terminal = terminal};
  for (size_t i = 0; i < count && !found.seen.running; i++) {
    found.pid = ids[i];
    look_at_threads(&found);
  }
  return found.seen;
}
