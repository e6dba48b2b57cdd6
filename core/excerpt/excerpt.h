/* The rendered lines that were read of a stream, each with its class and shape, for the caller to choose from.
 * Runs of one line are folded, and of a very long line only the two ends are kept. */
#ifndef PINSH_EXCERPT_H
#define PINSH_EXCERPT_H

#include "text/shape.h"
#include "text/words.h"

/* A very long line keeps this many bytes of its end, and this many plus twice the budget of its start. */
enum { EXCERPT_LINE_END = 4096 };

/* A line, a run of one line, a stretch of binary data, or under a large budget a few short lines in a row. */
typedef struct {
  uint64_t first, last;      /* the numbers of its lines in the raw stream */
  uint64_t size;             /* of its text before any clipping, without the last line feed */
  uint32_t lines;            /* in its text */
  uint32_t times;            /* that its text came in a row */
  uint32_t at, stored;       /* where its text is kept */
  uint32_t shape;            /* 0 if it was not classified */
  uint32_t passes, failures; /* lines of these classes up to here, its own included */
  uint8_t class;             /* a line_class */
  bool ended : 1;            /* by a line feed */
  bool after_gap : 1;        /* the lines before it were not read */
  bool headless : 1;         /* its own beginning was not read */
  bool binary : 1;           /* then it has no text */
} excerpt_entry;

typedef struct {
  excerpt_entry entry;
  buffer text;
} excerpt_line;

/* To make one, set the first two fields and leave the rest zero. */
typedef struct {
  uint64_t budget;        /* the most bytes that a reader can be shown */
  const word_list *words; /* if NULL, every line is plain */
  uint64_t size, lines;   /* of all that it was given */
  uint64_t weight;        /* the bytes that it takes to show all, with runs folded and long lines clipped */
  buffer entries, text;
  shape_table shapes;     /* how often each came */
  excerpt_line open, run; /* the line that is being given, and the one before with its repeats */
  bool has_binary;
} excerpt;

/* Takes a line, or a piece of one. */
void excerpt_add(excerpt *lines, const char *text, size_t size, uint64_t number, bool ended);

/* The last line came so many times more. False, and nothing is done, if that line is too long to be folded. */
bool excerpt_repeat(excerpt *lines, uint64_t times);

/* Whether the open line is so long that its middle is not kept. */
bool excerpt_is_clipping(const excerpt *lines);

/* So many bytes in the middle of the open line were passed over. */
void excerpt_skip_bytes(excerpt *lines, uint64_t size);

/* Lines were passed over, and the next piece may be from the middle of one. */
void excerpt_skip_lines(excerpt *lines);

void excerpt_add_binary(excerpt *lines, uint64_t size, uint64_t first, uint64_t last);

/* Makes entries of the lines that are still held. False if memory has run out at any time. */
bool excerpt_end(excerpt *lines);

/* How many lines of that shape it has. */
uint32_t excerpt_alike(excerpt *lines, uint32_t shape);

size_t excerpt_count(const excerpt *lines);

excerpt_entry *excerpt_entry_at(const excerpt *lines, size_t index);

void excerpt_free(excerpt *lines);

#endif
