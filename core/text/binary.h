/* Tells data from text, in any encoding but UTF-16. */
#ifndef PINSH_BINARY_H
#define PINSH_BINARY_H

#include <stddef.h>

typedef struct {
  size_t start, end;
} binary_span;

/* The lines from the first that is not text to the last. It is empty, at `size`, if it is all text: that may have stray
 * controls, bytes of another encoding, and NULs as separators. */
binary_span binary_find(const char *data, size_t size);

#endif
