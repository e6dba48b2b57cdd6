#include "text/character.h"

#include <stdint.h>

typedef struct {
  uint32_t first, last;
  size_t width;
} width_range;

/* Combining marks, and the East Asian and emoji blocks. Both systems must agree, so this is not wcwidth. */
static const width_range WIDTHS[] = {
    {0x0300, 0x036F, 0},   {0x1100, 0x115F, 2},   {0x200B, 0x200F, 0},   {0x20D0, 0x20FF, 0},   {0x231A, 0x231B, 2},
    {0x23E9, 0x23EC, 2},   {0x23F0, 0x23F0, 2},   {0x23F3, 0x23F3, 2},   {0x26A1, 0x26A1, 2},   {0x26AA, 0x26AB, 2},
    {0x26D4, 0x26D4, 2},   {0x2705, 0x2705, 2},   {0x2728, 0x2728, 2},   {0x274C, 0x274C, 2},   {0x2753, 0x2755, 2},
    {0x2757, 0x2757, 2},   {0x2795, 0x2797, 2},   {0x2B1B, 0x2B1C, 2},   {0x2B50, 0x2B50, 2},   {0x2B55, 0x2B55, 2},
    {0x2E80, 0x303E, 2},   {0x3041, 0xA4CF, 2},   {0xAC00, 0xD7A3, 2},   {0xF900, 0xFAFF, 2},   {0xFE00, 0xFE0F, 0},
    {0xFE30, 0xFE6F, 2},   {0xFF01, 0xFF60, 2},   {0xFFE0, 0xFFE6, 2},   {0x1F300, 0x1F64F, 2}, {0x1F680, 0x1F6FF, 2},
    {0x1F7E0, 0x1F7EB, 2}, {0x1F900, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2},
};

size_t character_whole_size(char lead) {
  unsigned char byte = (unsigned char)lead;
  return 1 + (size_t)(byte >= 0xC0) + (size_t)(byte >= 0xE0) + (size_t)(byte >= 0xF0);
}

size_t character_present_size(const char *text, size_t size) {
  size_t whole = character_whole_size(text[0]);
  size_t present = 1;
  while (present < whole && present < size && (text[present] & 0xC0) == 0x80) {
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
