/* Which lines look like errors. It is a guess from their words, to choose what is worth showing of a long output. */
#ifndef PINSH_ALARM_H
#define PINSH_ALARM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
  ALARM_NONE,
  ALARM_WEAK,   /* a word such as "failed" in a sentence */
  ALARM_STRONG, /* such a word as a label: "error:", "FAILED" */
} alarm_level;

alarm_level alarm_of_line(const char *text, size_t size);

/* A hash that is the same for lines that differ only in their numbers. */
uint32_t alarm_kind(const char *text, size_t size);

enum { ALARM_UNJUDGED_START = 8, ALARM_UNJUDGED_END = 32 };

/* Whether raw output has one of the commonest strong signs. It keeps up with a flood. A word is judged by what is
 * around it, so one in the first or last few bytes is left for a call that has more. */
bool alarm_in_bulk(const char *bytes, size_t size);

/* Whether a line goes on with the error before it, as a stack frame or a quoted source line does. */
bool alarm_continues(const char *previous, size_t previous_size, const char *text, size_t size);

/* Whether a line gives the place of an error that is still to come, as in Python's tracebacks. */
bool alarm_foretold(const char *text, size_t size);

#endif
