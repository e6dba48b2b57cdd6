/* What is noted of a stream as it passes, so that a reader can later go straight to the parts that matter. */
#ifndef PINSH_OUTLINE_H
#define PINSH_OUTLINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "text/alarm.h"
#include "text/buffer.h"

enum { OUTLINE_BLOCK = 32 * 1024, OUTLINE_SEAM = ALARM_UNJUDGED_START + ALARM_UNJUDGED_END };

typedef struct {
  uint16_t feeds;
  bool alarm; /* a line that looks like an error passes through it */
} outline_block;

/* All zeros is the outline of an empty stream. */
typedef struct {
  uint64_t feeds; /* in the whole stream */
  buffer blocks;  /* an outline_block for each whole block, up to a bound */
  outline_block current;
  size_t filled;           /* bytes of the current block */
  char seam[OUTLINE_SEAM]; /* the last bytes, as a word may be split between two reads */
} outline;

size_t outline_count_feeds(const char *bytes, size_t size);

/* Looks for errors only if `searched`, as that is most of the cost. */
void outline_add(outline *shape, const char *data, size_t size, bool searched);

/* The block with that index, or NULL if it is not whole yet or is past the bound. */
const outline_block *outline_at(const outline *shape, uint64_t index);

void outline_free(outline *shape);

#endif
