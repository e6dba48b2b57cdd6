/* The first bytes of a stream, exactly, in a file. */
#ifndef PINSH_SPILL_H
#define PINSH_SPILL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <uv.h>

/* When it is all zeros it writes nothing. The caller opens and closes the file. */
typedef struct {
  uv_file file;
  uint64_t limit, written;
  int error; /* the first, after which nothing more is written */
} spill;

bool spill_takes_more(const spill *saved);

void spill_add(spill *saved, const char *data, size_t size);

#endif
