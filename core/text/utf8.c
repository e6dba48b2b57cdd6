#include "text/utf8.h"

#include <string.h>

enum { LONGEST = 4 };

/* Whether a character may not start so: it would be an overlong form, a surrogate, or past U+10FFFF. */
static bool is_bad_start(unsigned char lead, unsigned char next) {
  return ((lead | 1) == 0xC1) | (lead > 0xF4) | ((lead == 0xE0) & (next < 0xA0)) | ((lead == 0xED) & (next > 0x9F)) |
         ((lead == 0xF0) & (next < 0x90)) | ((lead == 0xF4) & (next > 0x8F));
}

/* Judges each byte from the fourth on by the three before it, without a branch, so that the compiler can vectorize. */
static bool has_bad_byte(const unsigned char *text, size_t size) {
  unsigned char bad = 0;
  for (size_t at = LONGEST - 1; at < size; at++) {
    bool due = (text[at - 1] >= 0xC0) | (text[at - 2] >= 0xE0) | (text[at - 3] >= 0xF0);
    bad |= due != utf8_is_continuation(text[at]);
    bad |= is_bad_start(text[at - 1], text[at]);
  }
  return bad;
}

bool utf8_is_valid(const char *bytes, size_t size) {
  /* The two ends, with the NULs that stand for what is outside. */
  unsigned char start[2 * (LONGEST - 1)] = {0};
  unsigned char end[LONGEST] = {0};
  size_t edge = size < LONGEST - 1 ? size : LONGEST - 1;
  memcpy(start + LONGEST - 1, bytes, edge);
  memcpy(end + LONGEST - 1 - edge, bytes + size - edge, edge);
  return !has_bad_byte(start, sizeof start) && !has_bad_byte(end, sizeof end) &&
         !has_bad_byte((const unsigned char *)bytes, size);
}

/* The size of the character at `at`, whose first two bytes are a lead and a continuation; or 0 if it is none. */
static size_t sequence_size(const unsigned char *at, size_t left) {
  size_t size = utf8_size(at[0]);
  bool whole = size <= left && utf8_is_continuation(at[size - 1]) && utf8_is_continuation(at[size / 2]);
  return whole && !is_bad_start(at[0], at[1]) ? size : 0;
}

size_t utf8_repair(const char *bytes, size_t size, char *out, bool *lossy) {
  *lossy = !utf8_is_valid(bytes, size);
  if (!*lossy) {
    memcpy(out, bytes, size);
    return size;
  }
  const unsigned char *text = (const unsigned char *)bytes;
  char *to = out;
  for (size_t at = 0; at < size;) {
    unsigned char byte = text[at];
    bool may_be_sequence = size - at > 1 && ((byte >= 0xC2) & utf8_is_continuation(text[at + 1]));
    size_t length = may_be_sequence ? sequence_size(text + at, size - at) : 0;
    if (length > 0) {
      memcpy(to, text + at, length);
      to += length;
      at += length;
    } else {
      /* ASCII or U+FFFD, without a branch that random bytes would make unpredictable. */
      unsigned bad = byte >> 7;
      to[0] = (char)(byte ^ ((byte ^ 0xEF) & -bad));
      to[1] = '\xBF';
      to[2] = '\xBD';
      to += 1 + 2 * bad;
      at++;
    }
  }
  return (size_t)(to - out);
}
