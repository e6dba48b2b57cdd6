/* Where characters begin and end in bytes that are not decoded yet. */
#ifndef PINSH_BOUNDARY_H
#define PINSH_BOUNDARY_H

#include <stddef.h>
#include <stdint.h>

#include "os/text.h"

/* How many bytes after a cut, at `offset` in the stream, are the rest of a character. */
size_t boundary_broken_start(const char *raw, size_t size, uint64_t offset, text_encoding encoding);

/* The size of `raw`, which starts with a character, without an unfinished one at its end. */
size_t boundary_whole_size(const char *raw, size_t size, text_encoding encoding);

#endif
