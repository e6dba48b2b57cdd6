/* Reads a part of a stream back into an excerpt, with bounded work however long it is: from its start until the excerpt
 * has enough, then only where the outline shows errors, then its end. */
#ifndef PINSH_SURVEY_H
#define PINSH_SURVEY_H

#include "excerpt/excerpt.h"
#include "capture/record.h"
#include "os/text.h"

typedef struct {
  record_reader reader;
  uint64_t from, stop;
  text_encoding encoding;
} survey_request;

/* False when memory has run out. `lossy` is set if some of the text that was read had bad bytes. */
bool survey_run(const survey_request *request, excerpt *lines, bool *lossy);

#endif
