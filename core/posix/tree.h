/* A process tree on Linux: one process session, and whatever has left it. The mark of spawn.h says which tree a process
 * is of, and which call started it. */
#ifndef PINSH_TREE_H
#define PINSH_TREE_H

#include <sys/types.h>

#include "os/process.h"

/* All zeros is a tree that was never started. */
typedef struct {
  pid_t leader; /* not reaped until tree_close, so that its id stays its own */
  int tether[2];
  uint64_t mark; /* what the leader's new children get */
  bool swept;
} tree;

/* Starts the leader, as spawn_leader does. Call tree_close after a failure too. */
int tree_start(tree *self, const process_options *options, const int stdio[3], const char *terminal);

void tree_spare(tree *self);

/* Counts the running members, with the spared ones if `all`, and gives the ids of the first `most`. */
size_t tree_list(const tree *self, bool all, int *ids, size_t most);

/* Kills the members that are not spared, and waits briefly for them to go. */
void tree_kill(const tree *self);

/* Kills every member, and reaps the leader. */
void tree_close(tree *self);

#endif
