#include "text/binary.h"

#include <stdbool.h>

/* Random bytes are one in 15 odd and one in 25 foreign. Programs and archives have long runs of NULs. */
enum { FEWEST_ODD = 4, ODD_ONE_IN = 50, FEWEST_ODD_ALONE = 32, ODD_ALONE_ONE_IN = 4 };

/* A control that neither a terminal nor a format of records has a use for, or a second NUL in a row. */
static bool is_odd(unsigned char previous, unsigned char byte) {
  return ((byte >= 0x02) & (byte <= 0x06)) | ((byte >= 0x10) & (byte <= 0x19)) | ((byte | previous) == 0);
}

/* A byte that UTF-8 never has. */
static bool is_foreign(unsigned char byte) {
  return (byte >= 0xF8) | ((byte | 1) == 0xC1);
}

static bool is_odd_at(const unsigned char *bytes, size_t at) {
  return is_odd(at > 0 ? bytes[at - 1] : '\n', bytes[at]);
}

/* Near data, less is needed to take a line for part of it. */
static bool is_doubtful(const unsigned char *bytes, size_t start, size_t end) {
  for (size_t at = start; at < end; at++) {
    if (bytes[at] < '\a' || is_foreign(bytes[at])) {
      return true;
    }
  }
  return false;
}

static size_t line_start(const unsigned char *bytes, size_t at) {
  while (at > 0 && bytes[at - 1] != '\n') {
    at--;
  }
  return at;
}

static size_t line_end(const unsigned char *bytes, size_t size, size_t at) {
  while (at < size && bytes[at] != '\n') {
    at++;
  }
  return at < size ? at + 1 : size;
}

binary_span binary_find(const char *data, size_t size) {
  const unsigned char *bytes = (const unsigned char *)data;
  const binary_span none = {size, size};
  unsigned odd = 0;
  unsigned foreign = 0;
  for (size_t at = 1; at < size; at++) {
    odd += is_odd(bytes[at - 1], bytes[at]);
    foreign += is_foreign(bytes[at]);
  }
  if (odd < FEWEST_ODD) {
    return none;
  }
  size_t first = 0;
  size_t last = size - 1;
  while (!is_odd_at(bytes, first)) {
    first++;
  }
  while (!is_odd_at(bytes, last)) {
    last--;
  }
  binary_span span = {line_start(bytes, first), line_end(bytes, size, last)};
  size_t one_in = (span.end - span.start) / odd;
  if (!(foreign > 0 && one_in < ODD_ONE_IN) && !(odd >= FEWEST_ODD_ALONE && one_in < ODD_ALONE_ONE_IN)) {
    return none;
  }
  while (span.start > 0 && is_doubtful(bytes, line_start(bytes, span.start - 1), span.start)) {
    span.start = line_start(bytes, span.start - 1);
  }
  while (span.end < size && is_doubtful(bytes, span.end, line_end(bytes, size, span.end))) {
    span.end = line_end(bytes, size, span.end);
  }
  return span;
}
