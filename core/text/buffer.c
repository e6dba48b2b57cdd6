#include "text/buffer.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256 };

char *buffer_reserve(buffer *to, size_t size) {
  if (!to->bytes || size > to->capacity - to->size) {
    size_t capacity = 2 * to->size + size + FIRST_CAPACITY;
    char *bytes = realloc(to->bytes, capacity);
    if (!bytes) {
      to->failed = true;
      return NULL;
    }
    to->bytes = bytes;
    to->capacity = capacity;
  }
  return to->bytes + to->size;
}

void buffer_add(buffer *to, const char *bytes, size_t size) {
  char *room = buffer_reserve(to, size);
  if (room) {
    memcpy(room, bytes, size);
    to->size += size;
  }
}

void buffer_free(buffer *to) {
  free(to->bytes);
  *to = (buffer){0};
}
