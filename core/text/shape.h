/* Tells which lines are alike but for their names and numbers, and counts them. */
#ifndef PINSH_SHAPE_H
#define PINSH_SHAPE_H

#include "text/words.h"

/* A hash, never 0, that is the same for "a.c:3: 'x' is unused" and "lib/b.c:71: 'count' is unused". Lines of
 * different classes are never alike. */
uint32_t shape_of(const char *text, size_t size, line_class class);

typedef struct {
  uint32_t shape, count;
  uint64_t last; /* the caller's own: the index of failures keeps the last such line's offset here */
} shape_count;

/* All zeros is an empty table. */
typedef struct {
  shape_count *slots;
  size_t used, capacity;
} shape_table;

/* The count of a shape, which starts at 0; or NULL when memory has run out. It is valid until the next call. */
shape_count *shape_table_find(shape_table *table, uint32_t shape);

void shape_table_free(shape_table *table);

#endif
