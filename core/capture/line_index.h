/* The count of line feeds in each block of a stream, so that a line's number is known without reading up to it. */
#ifndef PINSH_LINE_INDEX_H
#define PINSH_LINE_INDEX_H

#include <stddef.h>
#include <stdint.h>

#include "text/buffer.h"

enum { LINE_INDEX_BLOCK = 32 * 1024 };

/* All zeros is the index of an empty stream. */
typedef struct {
  uint64_t feeds;   /* in the whole stream */
  buffer blocks;    /* a uint16_t for each whole block, up to a bound */
  uint16_t current; /* in the block that is not whole yet */
  size_t filled;    /* bytes of that block */
} line_index;

size_t count_feeds(const char *bytes, size_t size);

void line_index_add(line_index *index, const char *data, size_t size);

/* The count of a block, or NULL if it is not whole yet or is past the bound. */
const uint16_t *line_index_at(const line_index *index, uint64_t block);

void line_index_free(line_index *index);

#endif
