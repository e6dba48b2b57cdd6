/* Looks for plain text in output as it would be rendered, however it is cut into pieces, in linear time. */
#ifndef PINSH_SEARCH_H
#define PINSH_SEARCH_H

#include "terminal/transcript.h"

typedef struct {
  size_t matched; /* how much of the wanted text the output ends with */
  bool found;
} search_progress;

/* It must not be moved once it is open. */
typedef struct {
  char *wanted;
  size_t size;
  size_t *borders; /* for each prefix, the longest shorter one that ends it (Knuth, Morris and Pratt) */
  search_progress progress;
  transcript script;
} search;

/* `wanted` is UTF-8. False when memory has run out; the search must be closed either way. */
bool search_open(search *seeker, const char *wanted, size_t size, text_encoding encoding);

/* Returns whether the text has been seen by now. */
bool search_feed(search *seeker, const char *bytes, size_t size);

/* What is fed next does not follow on what came before. */
void search_skip(search *seeker);

void search_close(search *seeker);

#endif
