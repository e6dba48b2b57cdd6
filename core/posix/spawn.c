/* Not posix_spawn, which cannot set a limit: a mark that came later would miss what the program starts at once. */
#include "posix/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

bool spawn_set_mark(pid_t pid, uint64_t mark) {
  const struct rlimit limit = {.rlim_cur = mark, .rlim_max = RLIM_INFINITY};
  return prlimit(pid, RLIMIT_LOCKS, &limit, NULL) == 0;
}

uint64_t spawn_mark_of(pid_t pid) {
  struct rlimit limit = {0};
  prlimit(pid, RLIMIT_LOCKS, NULL, &limit);
  return limit.rlim_cur;
}

static bool take_descriptors(const spawning *how) {
  int terminal = how->terminal ? open(how->terminal, O_RDWR) : -1;
  for (int fd = 0; fd < 3; fd++) {
    if (dup2(how->terminal ? terminal : how->stdio[fd], fd) < 0 || fcntl(fd, F_SETFD, 0) < 0) {
      return false;
    }
  }
  closefrom(3);
  return true;
}

/* Runs in the child, on our memory and with every signal blocked. It returns only if it fails. */
static void become_program(const spawning *how) {
  const process_options *options = how->options;
  const struct sigaction by_default = {.sa_handler = SIG_DFL};
  for (int number = 1; number < NSIG; number++) {
    sigaction(number, &by_default, NULL);
  }
  if (how->mark > 0) {
    spawn_set_mark(0, how->mark);
  }
  if (setsid() >= 0 && (!options->cwd || chdir(options->cwd) == 0) && take_descriptors(how)) {
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    execve(options->argv[0], (char **)options->argv, (char **)options->env);
  }
}

int spawn_leader(const spawning *how, pid_t *leader) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  volatile int error = 0;
  /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork): it makes only system calls */
  pid_t pid = vfork();
  if (pid == 0) {
    become_program(how);
    error = errno;
    _exit(1);
  }
  /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
  if (pid < 0) {
    error = errno;
  } else if (error) {
    waitpid(pid, NULL, 0);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  *leader = error ? 0 : pid;
  return -error;
}
