/* All that is kept of one stream: its beginning and end in memory, its spill, and its indexes. */
#ifndef PINSH_RECORD_H
#define PINSH_RECORD_H

#include "capture/failure_index.h"
#include "capture/line_index.h"
#include "capture/spill.h"
#include "capture/tail.h"

/* To make one, set `kept.limit` and leave the rest zero. */
typedef struct {
  buffer head; /* the stream's start, copied when it outgrows the tail, for when there is no spill to read */
  tail kept;
  spill saved;
  line_index lines;
  failure_index failures;
} record;

/* A record with the means to read it back. */
typedef struct {
  const record *stream;
  uv_file file; /* its spill, open for reading; or negative */
} record_reader;

void record_add(record *stream, const char *data, size_t size);

/* Starts the index of failures, unless it has started or the beginning of the stream is no longer in memory. */
void record_index_failures(record *stream, const vocabulary *words);

/* The offset from which the stream is all in memory. */
uint64_t record_tail_start(const record *stream);

/* Copies up to `size` bytes from `offset` on, and returns how many: 0 if the byte there was not kept. */
size_t record_read(const record_reader *reader, uint64_t offset, char *out, size_t size);

/* The number of the line that has the byte at `offset`, from 1. That byte must have been kept. */
uint64_t record_line_at(const record_reader *reader, uint64_t offset);

void record_free(record *stream);

#endif
