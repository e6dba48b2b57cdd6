/* Raw output, in pieces cut anywhere, to the lines that ansi_render would give for the whole. Memory stays bounded. */
#ifndef PINSH_TRANSCRIPT_H
#define PINSH_TRANSCRIPT_H

#include <stdint.h>

#include "terminal/ansi.h"
#include "terminal/terminal.h"
#include "os/text.h"

/* Gets a line without its line feed, or a piece of one that has not `ended`. `number` is its line in the raw output. */
typedef void (*transcript_line_fn)(void *user, const char *text, size_t size, uint64_t number, bool ended);

/* To make one, set the first four fields and leave the rest zero. It must not be moved once it is fed. */
typedef struct {
  text_encoding encoding;
  transcript_line_fn on_line;
  void *user;
  uint64_t number; /* of the raw line that comes next */
  bool lossy;      /* some bytes were not text */
  bool failed;     /* memory has run out, or the platform lacks the encoding */

  buffer raw, decoded; /* `raw` holds an unfinished character between feeds */
  terminal painted;    /* one row, or as many as a display may have while the output moves between rows */
  bool mid_line;       /* the terminal has the start of the current raw line */
  uint64_t last_moved; /* the raw line near which the output last moved between rows */
  uint64_t rows_gone;  /* from the terminal, so that a row's number is row_numbers[(rows_gone + row) % size] */
  uint64_t row_numbers[ANSI_TALLEST_DISPLAY];
} transcript;

void transcript_feed(transcript *script, const char *bytes, size_t size);

/* Reports the lines that could still change, and keeps them. */
void transcript_peek(transcript *script, transcript_line_fn on_line, void *user);

/* Reports those lines for good, and forgets an unfinished character or sequence: what is fed next starts afresh. */
void transcript_flush(transcript *script);

/* The output has ended: as flush, but an unfinished character counts as bad bytes. */
void transcript_end(transcript *script);

void transcript_free(transcript *script);

#endif
