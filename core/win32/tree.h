/* Everything that a child starts, as a Job Object of our own: libuv's lets children break away, and MSYS children then
 * do. */
#ifndef PINSH_TREE_H
#define PINSH_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

#include "lineage.h"

enum { TREE_KILLED_CODE = 128 + 9 };

typedef struct {
  HANDLE job;
  HANDLE helper; /* optional, and owned: a process of ours in the job, which is neither listed nor spared */
  lineage *lineage;
  DWORD started_when_spared; /* how many processes the job had ever held at the last tree_spare */
} process_tree;

/* The tree is zeroed before this, and is closed also when this fails. */
int tree_open(process_tree *tree);

/* These four are the process_ functions of the same names. `child_id` and its ancestors are not spared. */
void tree_spare(process_tree *tree, DWORD child_id);
size_t tree_list(process_tree *tree, bool all, int *ids, size_t most);
bool tree_all_ended(process_tree *tree);
void tree_kill(process_tree *tree);

/* Ends every process, spared or not, and waits a bounded time for them to be gone. */
void tree_close(process_tree *tree);

#endif
