/* Of any number of rendered lines, those that a reader could be shown, in memory that the reader's budget bounds: the
 * first, the last, and some that look like errors. Runs of one line are folded. */
#ifndef PINSH_EXCERPT_H
#define PINSH_EXCERPT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "text/alarm.h"
#include "text/buffer.h"

/* Of a longer line, only this many bytes may be kept: half from each end. */
enum { EXCERPT_LONG_LINE = 2000 };

/* A line, a run of one line, a few short lines in a row, or a stretch of binary data. */
typedef struct {
  uint64_t first, last; /* the numbers of its lines in the raw stream */
  uint64_t lines;       /* in its text */
  uint64_t times;       /* that its text came in a row */
  uint64_t size;        /* of its text before any clipping, without the last line feed */
  size_t at, stored;    /* where its text is on the page */
  bool ended;           /* by a line feed */
  bool headless;        /* its beginning was never seen */
  bool binary;          /* then it has no text */
  alarm_level alarm;    /* on the page of alarms; ALARM_NONE for a line that only explains one */
  uint32_t kind;        /* of an alarm */
} excerpt_entry;

typedef struct {
  buffer entries, text;
  uint64_t weight, lines; /* the least that it would take to show */
} excerpt_page;

typedef struct {
  excerpt_entry entry;
  buffer text;
} excerpt_line;

/* Zeros with a budget are an empty excerpt. */
typedef struct {
  uint64_t most_bytes, most_lines;
  uint64_t size, lines; /* of all that it was given */
  excerpt_page head;    /* a budget's worth from the beginning */
  excerpt_page older;   /* with `newer`, at least a budget's worth up to the end */
  excerpt_page newer;
  excerpt_page alarms;
  bool head_closed;
  bool broken;            /* something is missing between `head` and `older` */
  excerpt_line open, run; /* the line that is being given, and the one before with its repeats */
  excerpt_line place;     /* the last line that foretold an error */
  unsigned alarms_past_head[ALARM_STRONG + 1];
  unsigned explanations_left; /* how many more lines may join the last alarm */
} excerpt;

/* Takes a line, or a piece of one. */
void excerpt_add(excerpt *lines, const char *text, size_t size, uint64_t number, bool ended);

/* The last line came so many times more. False, and nothing is done, if that line is too long to be folded. */
bool excerpt_repeat(excerpt *lines, uint64_t times);

/* So many bytes in the middle of the open line were passed over. */
void excerpt_skip_bytes(excerpt *lines, uint64_t size);

/* Lines were passed over, and the next piece may be from the middle of one. */
void excerpt_skip_lines(excerpt *lines);

void excerpt_add_binary(excerpt *lines, uint64_t size, uint64_t first, uint64_t last);

/* Puts the lines that are still held on their pages. False if memory has run out at any time. */
bool excerpt_end(excerpt *lines);

/* Whether all that it was given is within the budget as it is. */
bool excerpt_fits(const excerpt *lines);

bool excerpt_wants_alarms(const excerpt *lines);

size_t excerpt_count(const excerpt_page *page);

excerpt_entry *excerpt_entry_at(const excerpt_page *page, size_t index);

void excerpt_free(excerpt *lines);

#endif
