/* The memory of one Lua state. A start makes tens of thousands of small blocks, and with malloc they and their page
 * faults take a tenth of its time. So small blocks come from one arena of a fixed size, and all others from malloc. */
#ifndef PINSH_HEAP_H
#define PINSH_HEAP_H

#include <stddef.h>

typedef struct heap heap;

/* Returns memory to free() after the state is closed, or NULL. */
heap *heap_new(void);

/* A lua_Alloc, whose first argument is a heap. It also takes blocks that came from malloc. */
void *heap_reallocate(void *user, void *block, size_t old_size, size_t new_size);

#endif
