/* Whether processes are waiting for a terminal's input, by the system calls that their threads are blocked in. */
#ifndef PINSH_WAITING_H
#define PINSH_WAITING_H

#include <sys/types.h>

#include "process.h"

/* They want input when one is blocked on reading the device `terminal`, and none is running. */
process_activity waiting_look(const int *ids, size_t count, dev_t terminal);

#endif
