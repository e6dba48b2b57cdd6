/* Looks for plain text in output as it would be rendered, however it is cut into pieces, in linear time.
 * Text that begins with an ASCII letter or digit is not found straight after another. */
#ifndef PINSH_SEARCH_H
#define PINSH_SEARCH_H

#include "terminal/transcript.h"

typedef struct {
  size_t matched; /* how much of the wanted text the output ends with */
  bool in_word;   /* the output ends with a letter or a digit */
  bool found;
} search_progress;

/* It must not be moved once it is open. */
typedef struct {
  char *wanted; /* with a mark before each word */
  char first;   /* its first byte, other than a mark */
  size_t size;
  size_t *borders; /* for each prefix, the longest shorter one that ends it (Knuth, Morris and Pratt) */
  search_progress progress;
  transcript script;
} search;

/* `wanted` is UTF-8, and is followed by a NUL. False when memory has run out; the search must be closed either way. */
bool search_open(search *seeker, const char *wanted, size_t size, text_encoding encoding);

/* Returns whether the text has been seen by now. */
bool search_feed(search *seeker, const char *bytes, size_t size);

/* What is fed next does not follow on what came before. */
void search_skip(search *seeker);

void search_close(search *seeker);

#endif
