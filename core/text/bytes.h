/* Small helpers for sizes, and for bytes that no NUL ends. */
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

#endif
