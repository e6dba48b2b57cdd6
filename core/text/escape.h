/* Where terminal escape sequences begin and end (ECMA-48, in their 7-bit forms). */
#ifndef PINSH_ESCAPE_H
#define PINSH_ESCAPE_H

#include <stddef.h>

enum { ESCAPE_BYTE = 0x1B };

typedef enum {
  ESCAPE_NONE,
  ESCAPE_STARTED,
  ESCAPE_INTERMEDIATE,
  ESCAPE_CSI,
  ESCAPE_STRING, /* OSC, DCS, SOS, PM and APC */
} escape_state;

/* Advances through the sequence that `state` is inside, and returns how many bytes belong to it. A byte that cannot,
 * such as a line feed, ends the sequence and is left: a stray ESC must not swallow the rest of the output. */
size_t escape_skip(escape_state *state, const char *bytes, size_t size);

/* The state after `bytes`. ESC starts afresh in every state, so only the last sequence is read. */
escape_state escape_after(escape_state state, const char *bytes, size_t size);

/* Copies a line without its sequences and control characters, and returns the size of the copy. Unlike rendering, it
 * does not obey them. */
size_t escape_strip(const char *bytes, size_t size, char *out);

#endif
