/* Ends all marked processes when this one dies, even by SIGKILL. It is one small shell, alive while it is held. */
#ifndef PINSH_SWEEPER_H
#define PINSH_SWEEPER_H

#include <stdint.h>

/* A mark is 19 decimal digits: seven that name this process, and twelve that are the caller's to fill. */
#define SWEEPER_FREE_DIGITS UINT64_C(1000000000000)

uint64_t sweeper_lowest_mark(void);

/* Starts the sweeper if need be. Each call needs a sweeper_release. */
void sweeper_hold(void);

void sweeper_release(void);

#endif
