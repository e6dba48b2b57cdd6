/* Where a stream has lines that tell of a failure. They are noted as it passes, so that a reader can later go straight
 * to them, however long the stream is. */
#ifndef PINSH_FAILURE_INDEX_H
#define PINSH_FAILURE_INDEX_H

#include "text/shape.h"
#include "text/word_filter.h"

/* Of lines that are alike, the first few are noted, and then each that is this far from the one before it. */
enum { FAILURE_INDEX_ALIKE = 10, FAILURE_INDEX_DISTANCE = 64 * 1024 };

typedef struct {
  word_list list;
  word_filter filter; /* built from the list */
} vocabulary;

typedef struct {
  uint64_t offset; /* in the stream, of some byte of the line */
  uint32_t shape;
  line_class class;
} failure_place;

/* All zeros is an index that notes nothing. It starts once it has `words`, which must outlive its last addition. */
typedef struct {
  const vocabulary *words;
  buffer places; /* of failure_place, in order */
  shape_table seen;
  buffer unfinished; /* the start of the last line */
  uint64_t size;     /* of the stream so far */
  uint64_t work;     /* bytes that were classified */
} failure_index;

void failure_index_add(failure_index *index, const char *data, size_t size);

size_t failure_index_count(const failure_index *index);

const failure_place *failure_index_at(const failure_index *index, size_t number);

void failure_index_free(failure_index *index);

#endif
