#include "utf8.h"

#include <stdint.h>
#include <string.h>

static bool is_continuation(unsigned char byte) {
  return (byte & 0xC0) == 0x80;
}

/* The size of the character of several bytes at `at`, or 0: overlong forms, surrogates and values past U+10FFFF are none. */
static size_t sequence_size(const unsigned char *at, size_t left) {
  size_t size = 2 + (size_t)(at[0] >= 0xE0) + (size_t)(at[0] >= 0xF0);
  if (at[0] < 0xC2 || at[0] > 0xF4 || left < size) {
    return 0;
  }
  unsigned char lowest = at[0] == 0xE0 ? 0xA0 : at[0] == 0xF0 ? 0x90 : 0x80;
  unsigned char highest = at[0] == 0xED ? 0x9F : at[0] == 0xF4 ? 0x8F : 0xBF;
  bool valid = at[1] >= lowest && at[1] <= highest && is_continuation(at[size - 1]) && is_continuation(at[size / 2]);
  return valid ? size : 0;
}

static bool is_ascii_word(const unsigned char *at) {
  uint64_t word = 0;
  memcpy(&word, at, sizeof word);
  return (word & UINT64_C(0x8080808080808080)) == 0;
}

size_t utf8_valid_size(const char *bytes, size_t size) {
  const unsigned char *text = (const unsigned char *)bytes;
  size_t at = 0;
  size_t step = 1;
  while (at < size && step > 0) {
    if (text[at] >= 0x80) {
      step = sequence_size(text + at, size - at);
    } else {
      step = size - at >= sizeof(uint64_t) && is_ascii_word(text + at) ? sizeof(uint64_t) : 1;
    }
    at += step;
  }
  return at;
}

size_t utf8_repair(const char *bytes, size_t size, char *out, bool *lossy) {
  const unsigned char *text = (const unsigned char *)bytes;
  size_t at = utf8_valid_size(bytes, size);
  char *to = (char *)memcpy(out, bytes, at) + at;
  *lossy = at < size;
  while (at < size) {
    bool may_be_sequence = size - at > 1 && ((text[at] >= 0xC2) & is_continuation(text[at + 1]));
    size_t length = may_be_sequence ? sequence_size(text + at, size - at) : 0;
    if (length > 0) {
      memcpy(to, text + at, length);
      to += length;
      at += length;
    } else {
      /* ASCII or U+FFFD, without a branch that random bytes would make unpredictable. */
      unsigned bad = text[at] >> 7;
      to[0] = (char)(text[at] ^ ((text[at] ^ 0xEF) & -bad));
      to[1] = '\xBF';
      to[2] = '\xBD';
      to += 1 + 2 * bad;
      at++;
    }
  }
  return (size_t)(to - out);
}
