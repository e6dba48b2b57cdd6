/* Bytes that grow at their end. */
#ifndef PINSH_BUFFER_H
#define PINSH_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

/* All zeros is an empty buffer. */
typedef struct {
  char *bytes;
  size_t size, capacity;
  bool failed; /* memory has run out, so something is missing */
} buffer;

/* Returns room for `size` more bytes, or NULL. The caller adds to the buffer's size what it uses of them. */
char *buffer_reserve(buffer *to, size_t size);

void buffer_add(buffer *to, const char *bytes, size_t size);

void buffer_free(buffer *to);

#endif
