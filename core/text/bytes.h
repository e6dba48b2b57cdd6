/* Small helpers for sizes, and for bytes that no NUL ends. Letters and digits are those of ASCII, in any locale. */
#ifndef PINSH_BYTES_H
#define PINSH_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t least(uint64_t one, uint64_t other) {
  return one < other ? one : other;
}

static inline bool starts_with(const char *bytes, size_t size, const char *prefix) {
  return size >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static inline bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static inline bool is_upper(char byte) {
  return byte >= 'A' && byte <= 'Z';
}

static inline bool is_lower(char byte) {
  return byte >= 'a' && byte <= 'z';
}

static inline bool is_alphanumeric(char byte) {
  return is_lower(byte) || is_upper(byte) || is_digit(byte);
}

static inline bool is_blank(char byte) {
  return byte == ' ' || byte == '\t';
}

static inline bool is_one_of(char byte, const char *set) {
  return byte != '\0' && strchr(set, byte);
}

static inline char to_lower(char byte) {
  return (char)(is_upper(byte) ? byte - 'A' + 'a' : byte);
}

/* The offset just past the last such byte, or 0 when there is none. It calls memchr on a block at a time from the end,
 * as memrchr is not portable and a byte loop would limit throughput. */
static inline size_t past_last(const char *bytes, size_t size, char byte) {
  enum { STEP = 1024 };
  while (size > 0) {
    size_t block = size > STEP ? size - STEP : 0;
    if (memchr(bytes + block, byte, size - block)) {
      while (bytes[size - 1] != byte) {
        size--;
      }
      return size;
    }
    size = block;
  }
  return 0;
}

#endif
