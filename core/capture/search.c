#include "capture/search.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE = 64 * 1024 };

static size_t advance(const search *seeker, size_t matched, char byte) {
  while (matched > 0 && seeker->wanted[matched] != byte) {
    matched = seeker->borders[matched - 1];
  }
  return matched + (seeker->wanted[matched] == byte);
}

static void match(search *seeker, const char *text, size_t size) {
  search_progress *progress = &seeker->progress;
  const char *end = text + size;
  while (!progress->found && text < end) {
    if (progress->matched == 0 && !(text = memchr(text, seeker->wanted[0], (size_t)(end - text)))) {
      return;
    }
    progress->matched = advance(seeker, progress->matched, *text++);
    progress->found = progress->matched == seeker->size;
  }
}

static void on_line(void *user, const char *text, size_t size, uint64_t number, bool ended) {
  (void)number;
  match(user, text, size);
  match(user, "\n", ended);
}

bool search_open(search *seeker, const char *wanted, size_t size, text_encoding encoding) {
  *seeker = (search){
      .wanted = malloc(size + 1),
      .size = size,
      .borders = calloc(size + 1, sizeof(size_t)),
      .progress.found = size == 0,
      .script = {.encoding = encoding, .on_line = on_line, .user = seeker, .number = 1},
  };
  if (!seeker->wanted || !seeker->borders) {
    return false;
  }
  memcpy(seeker->wanted, wanted, size);
  for (size_t at = 1; at < size; at++) {
    seeker->borders[at] = advance(seeker, seeker->borders[at - 1], wanted[at]);
  }
  return true;
}

bool search_feed(search *seeker, const char *bytes, size_t size) {
  for (size_t at = 0; at < size && !seeker->progress.found; at += PIECE) {
    transcript_feed(&seeker->script, bytes + at, size - at < PIECE ? size - at : PIECE);
  }
  /* A prompt has no line feed. Its line will be reported again, so the progress through it is not kept. */
  size_t matched = seeker->progress.matched;
  transcript_peek(&seeker->script, on_line, seeker);
  seeker->progress.matched = matched;
  return seeker->progress.found;
}

void search_skip(search *seeker) {
  transcript_flush(&seeker->script);
  seeker->progress.matched = 0;
}

void search_close(search *seeker) {
  free(seeker->wanted);
  free(seeker->borders);
  transcript_free(&seeker->script);
  *seeker = (search){.progress.found = true};
}
