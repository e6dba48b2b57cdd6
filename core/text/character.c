#include "text/character.h"

#include <stdint.h>

#include "text/utf8.h"

typedef struct {
  uint32_t first, last, width;
} width_range;

/* Both systems must agree, so this is not wcwidth. */
static const width_range WIDTHS[] = {
#include "text/widths.inc"
};

size_t character_present_size(const char *text, size_t size) {
  size_t whole = utf8_size(text[0]);
  size_t present = 1;
  while (present < whole && present < size && utf8_is_continuation(text[present])) {
    present++;
  }
  return present;
}

size_t character_width(const char *text, size_t size) {
  uint32_t point = (unsigned char)text[0] & (0x7FU >> size);
  for (size_t at = 1; at < size; at++) {
    point = point << 6 | (text[at] & 0x3F);
  }
  size_t low = 0;
  size_t high = sizeof WIDTHS / sizeof *WIDTHS;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (point < WIDTHS[middle].first) {
      high = middle;
    } else if (point > WIDTHS[middle].last) {
      low = middle + 1;
    } else {
      return WIDTHS[middle].width;
    }
  }
  return 1;
}
