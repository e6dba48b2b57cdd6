/* Who started whom among the processes of a job, and how they ended. Windows forgets a process's ancestors once they
 * have ended, so a thread takes note of each process as it joins the job.
 *
 * A nested job for each spared process would be simpler, but it overrides the breakaway rules of a job that the process
 * has made for itself: the detached child of a Node launcher would then die with the launcher. */
#ifndef PINSH_LINEAGE_H
#define PINSH_LINEAGE_H

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

#include "os/process.h"

typedef struct lineage lineage;

/* The job is still empty, and outlives the lineage. */
int lineage_start(HANDLE job, lineage **started);
void lineage_stop(lineage *self);

/* Spares a process, and all that descend from it, now or later. */
void lineage_spare(lineage *self, DWORD id);
bool lineage_is_spared(lineage *self, DWORD id);
bool lineage_has_spared(lineage *self);

/* These two are the process_ functions of the same names. */
bool lineage_descends(lineage *self, DWORD id, DWORD ancestor);
size_t lineage_take_wide_exits(lineage *self, process_exit exits[PROCESS_MOST_EXITS]);

#endif
