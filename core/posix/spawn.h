/* Starting a program that inherits nothing by accident. */
#ifndef PINSH_SPAWN_H
#define PINSH_SPAWN_H

#include <sys/types.h>

#include "process.h"

/* Starts the leader of a new session, with every signal at its default. Its only descriptors are `stdio`, or, if
 * `terminal` names one, that terminal, which then controls the session. */
int spawn_leader(const process_options *options, const int stdio[3], const char *terminal, pid_t *leader);

#endif
