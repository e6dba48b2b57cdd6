/* Reads a part of a stream back into an excerpt, with bounded work however long it is: from its start until the excerpt
 * has enough, then only around the places in the index of failures, then its end. */
#ifndef PINSH_SCAN_H
#define PINSH_SCAN_H

#include "capture/record.h"
#include "excerpt/excerpt.h"
#include "os/text.h"

typedef struct {
  record_reader reader;
  uint64_t from, stop;
  uint64_t whole; /* a part of up to so many bytes has every line read */
  text_encoding encoding;
} scan_request;

/* False when memory has run out. `lossy` is set if some of the text that was read had bad bytes. */
bool scan_run(const scan_request *request, excerpt *lines, bool *lossy);

#endif
