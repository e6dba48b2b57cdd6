#include "capture/tail.h"

#include <stdlib.h>
#include <string.h>

#include "text/boundary.h"
#include "text/bytes.h"

static void drop_oldest(tail *kept, size_t count) {
  if (count > 0) {
    kept->state = escape_after(kept->state, kept->bytes, count);
    kept->size -= count;
    memmove(kept->bytes, kept->bytes + count, kept->size);
  }
}

static bool reserve(tail *kept, size_t size) {
  if (size <= kept->capacity) {
    return true;
  }
  size_t capacity = 2 * (size < kept->limit ? size : kept->limit);
  char *bytes = realloc(kept->bytes, capacity);
  if (!bytes) {
    return false;
  }
  kept->bytes = bytes;
  kept->capacity = capacity;
  return true;
}

void tail_add(tail *kept, const char *data, size_t size) {
  kept->total += size;
  size_t wanted = size < kept->limit ? size : kept->limit;
  if (wanted < size || kept->size + wanted > 2 * kept->limit) {
    drop_oldest(kept, kept->size - (kept->limit - wanted));
  }
  if (!reserve(kept, kept->size + wanted)) {
    drop_oldest(kept, kept->size);
    wanted = 0;
  }
  kept->state = escape_after(kept->state, data, size - wanted);
  if (wanted > 0) {
    memcpy(kept->bytes + kept->size, data + size - wanted, wanted);
    kept->size += wanted;
  }
}

/* The size of `bytes` without an unfinished sequence or character at the end. */
static size_t finished_size(const char *bytes, size_t size, text_encoding encoding) {
  if (encoding != TEXT_UTF16LE && escape_after(ESCAPE_NONE, bytes, size) != ESCAPE_NONE) {
    return past_last(bytes, size, ESCAPE_BYTE) - 1;
  }
  return boundary_whole_size(bytes, size, encoding);
}

tail_view tail_read(const tail *kept, uint64_t from, size_t most, text_encoding encoding, bool open) {
  uint64_t unread = from < kept->total ? kept->total - from : 0;
  size_t size = most < kept->limit ? most : kept->limit;
  size = size < kept->size ? size : kept->size;
  size = size < unread ? size : (size_t)unread;
  if (size == 0) {
    return (tail_view){.bytes = "", .offset = kept->total};
  }
  const char *bytes = kept->bytes + kept->size - size;
  if (size < unread) {
    escape_state state = escape_after(kept->state, kept->bytes, kept->size - size);
    size_t broken = encoding == TEXT_UTF16LE ? 0 : escape_skip(&state, bytes, size);
    if (broken == 0) {
      broken = boundary_broken_start(bytes, size, kept->total - size, encoding);
    }
    bytes += broken;
    size -= broken;
  }
  return (tail_view){bytes, open ? finished_size(bytes, size, encoding) : size, kept->total - size};
}

void tail_free(tail *kept) {
  free(kept->bytes);
  *kept = (tail){.limit = kept->limit};
}
