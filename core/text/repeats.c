#include "text/repeats.h"

enum { BLOCK = 256 };

/* Gives the digits up to `highest` one value, and each other byte its own. */
static unsigned char folded(char byte, unsigned char highest) {
  unsigned char value = (unsigned char)(byte - '0');
  return value > highest ? value : highest;
}

/* The compiler vectorizes it. */
static bool block_differs(const char *now, const char *then, unsigned char highest) {
  unsigned char differs = 0;
  for (size_t at = 0; at < BLOCK; at++) {
    differs |= folded(now[at], highest) ^ folded(then[at], highest);
  }
  return differs;
}

size_t repeats_size(const char *bytes, size_t size, size_t period, bool digits_count) {
  size_t same = 0;
  while (same + BLOCK <= size && !block_differs(bytes + same, bytes + same - period, digits_count ? 0 : 9)) {
    same += BLOCK;
  }
  return same;
}
