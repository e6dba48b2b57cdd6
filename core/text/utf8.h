/* UTF-8 is checked here, not by the platform: its converters stop at each bad byte, which is slow on binary output. */
#ifndef PINSH_UTF8_H
#define PINSH_UTF8_H

#include <stdbool.h>
#include <stddef.h>

static inline bool utf8_is_continuation(unsigned char byte) {
  return (byte & 0xC0) == 0x80;
}

/* How many bytes the character that starts with `lead` has when it is whole. */
static inline size_t utf8_size(unsigned char lead) {
  return 1 + (size_t)(lead >= 0xC2) + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
}

bool utf8_is_valid(const char *bytes, size_t size);

/* text_decode for UTF-8: each bad byte becomes U+FFFD. */
size_t utf8_repair(const char *bytes, size_t size, char *out, bool *lossy);

#endif
