#include "posix/spawn.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>

int spawn_leader(const process_options *options, const int stdio[3], const char *terminal, pid_t *leader) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int error = options->cwd ? posix_spawn_file_actions_addchdir_np(&actions, options->cwd) : 0;
  for (int fd = 0; fd < 3 && !error; fd++) {
    error = terminal ? posix_spawn_file_actions_addopen(&actions, fd, terminal, O_RDWR, 0)
                     : posix_spawn_file_actions_adddup2(&actions, stdio[fd], fd);
  }
  if (!error) {
    error = posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  }

  sigset_t signals;
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  if (!error) {
    error = posix_spawn(leader, options->argv[0], &actions, &attributes, (char **)options->argv, (char **)options->env);
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return -error;
}
