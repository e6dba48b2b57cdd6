#include "capture/search.h"

#include <stdlib.h>
#include <string.h>

#include "text/bytes.h"

enum { PIECE = 64 * 1024 };

/* A byte that UTF-8 never has. It is taken to stand before each word, in the wanted text and in the output alike. So
 * "^ready ^in" is not found in "^already ^in". */
static const char WORD_START = '\xFF';

static size_t advance(const search *seeker, size_t matched, char byte) {
  while (matched > 0 && seeker->wanted[matched] != byte) {
    matched = seeker->borders[matched - 1];
  }
  return matched + (seeker->wanted[matched] == byte);
}

static void match(search *seeker, const char *text, size_t size) {
  search_progress *progress = &seeker->progress;
  const char *end = text + size;
  for (const char *at = text; !progress->found && at < end; at++) {
    if (progress->matched == 0 && !(at = memchr(at, seeker->first, (size_t)(end - at)))) {
      break;
    }
    if (is_alphanumeric(*at) && !(at > text ? is_alphanumeric(at[-1]) : progress->in_word)) {
      progress->matched = advance(seeker, progress->matched, WORD_START);
    }
    progress->matched = advance(seeker, progress->matched, *at);
    progress->found = progress->matched == seeker->size;
  }
  if (size > 0) {
    progress->in_word = is_alphanumeric(end[-1]);
  }
}

static void on_line(void *user, const char *text, size_t size, uint64_t number, bool ended) {
  (void)number;
  match(user, text, size);
  match(user, "\n", ended);
}

bool search_open(search *seeker, const char *wanted, size_t size, text_encoding encoding) {
  *seeker = (search){
      .wanted = malloc(2 * size + 1),
      .first = wanted[0],
      .borders = calloc(2 * size + 1, sizeof(size_t)),
      .progress.found = size == 0,
      .script = {.encoding = encoding, .on_line = on_line, .user = seeker, .number = 1},
  };
  if (!seeker->wanted || !seeker->borders) {
    return false;
  }
  for (size_t at = 0; at < size; at++) {
    if (is_alphanumeric(wanted[at]) && !(at > 0 && is_alphanumeric(wanted[at - 1]))) {
      seeker->wanted[seeker->size++] = WORD_START;
    }
    seeker->wanted[seeker->size++] = wanted[at];
  }
  for (size_t at = 1; at < seeker->size; at++) {
    seeker->borders[at] = advance(seeker, seeker->borders[at - 1], seeker->wanted[at]);
  }
  return true;
}

bool search_feed(search *seeker, const char *bytes, size_t size) {
  for (size_t at = 0; at < size && !seeker->progress.found; at += PIECE) {
    transcript_feed(&seeker->script, bytes + at, size - at < PIECE ? size - at : PIECE);
  }
  /* A prompt has no line feed. Its line will be reported again, so the progress through it is not kept. */
  search_progress before = seeker->progress;
  transcript_peek(&seeker->script, on_line, seeker);
  before.found = seeker->progress.found;
  seeker->progress = before;
  return seeker->progress.found;
}

void search_skip(search *seeker) {
  transcript_flush(&seeker->script);
  seeker->progress = (search_progress){.found = seeker->progress.found};
}

void search_close(search *seeker) {
  free(seeker->wanted);
  free(seeker->borders);
  transcript_free(&seeker->script);
  *seeker = (search){.progress.found = true};
}
