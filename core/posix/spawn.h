/* Starting a program that inherits nothing by accident, and a mark on purpose.
 *
 * The mark is the soft limit on file locks. Linux has not enforced that since 2.4, and every descendant has it, through
 * setsid, exec and the death of its parent. */
#ifndef PINSH_SPAWN_H
#define PINSH_SPAWN_H

#include <sys/types.h>

#include "os/process.h"

typedef struct {
  const process_options *options;
  const int *stdio;     /* its three descriptors, and it gets no others */
  const char *terminal; /* or the name of a terminal to have instead */
  uint64_t mark;        /* 0 for none */
} spawning;

/* Starts the leader of a new session, with every signal at its default. `leader` is 0 after a failure. */
int spawn_leader(const spawning *how, pid_t *leader);

/* Changes the mark that a process gives its new children. */
bool spawn_set_mark(pid_t pid, uint64_t mark);

uint64_t spawn_mark_of(pid_t pid);

#endif
