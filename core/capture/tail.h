/* The last bytes of a stream, in bounded memory, cut where no character or escape sequence is split. */
#ifndef PINSH_TAIL_H
#define PINSH_TAIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "text/escape.h"
#include "os/text.h"

/* To make one, set `limit` and leave the rest zero. It holds the whole stream while `total` is within the limit. */
typedef struct {
  size_t limit;
  uint64_t total;
  char *bytes; /* the last `size` of the stream: up to twice the limit, so that moving them down is rare */
  size_t size, capacity;
  escape_state state; /* at bytes[0] */
} tail;

typedef struct {
  const char *bytes;
  size_t size;
  uint64_t offset; /* of bytes[0] in the stream */
} tail_view;

void tail_add(tail *kept, const char *data, size_t size);

/* What is kept of the stream from offset `from` on, or the last `most` bytes of that. While the stream is `open`, an
 * unfinished character or sequence at its end is left for a later view. */
tail_view tail_read(const tail *kept, uint64_t from, size_t most, text_encoding encoding, bool open);

void tail_free(tail *kept);

#endif
