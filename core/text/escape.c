#include "text/escape.h"

#include <stdbool.h>
#include <string.h>

enum { BELL = 0x07, CANCEL = 0x18, SUBSTITUTE = 0x1A, SEARCH_BLOCK = 1024 };

static bool belongs(escape_state state, unsigned char byte) {
  if (byte == ESCAPE_BYTE) {
    return false;
  }
  return state == ESCAPE_STRING ? byte != '\n' : byte >= ' ' && byte <= '~';
}

static escape_state step(escape_state state, unsigned char byte) {
  if (state == ESCAPE_STRING) {
    return byte == BELL || byte == CANCEL || byte == SUBSTITUTE ? ESCAPE_NONE : state;
  }
  if (state == ESCAPE_CSI) {
    return byte < '@' ? state : ESCAPE_NONE;
  }
  if (state == ESCAPE_STARTED && byte == '[') {
    return ESCAPE_CSI;
  }
  if (state == ESCAPE_STARTED && strchr("]PX^_", byte)) {
    return ESCAPE_STRING;
  }
  return byte < '0' ? ESCAPE_INTERMEDIATE : ESCAPE_NONE;
}

size_t escape_skip(escape_state *state, const char *bytes, size_t size) {
  size_t used = 0;
  while (*state != ESCAPE_NONE && used < size) {
    unsigned char byte = (unsigned char)bytes[used];
    if (belongs(*state, byte)) {
      *state = step(*state, byte);
      used++;
    } else {
      *state = ESCAPE_NONE;
    }
  }
  return used;
}

/* memchr a block at a time from the end, as memrchr is not portable and a byte loop would limit throughput. */
size_t escape_past_last(const char *bytes, size_t size) {
  while (size > 0) {
    size_t block = size > SEARCH_BLOCK ? size - SEARCH_BLOCK : 0;
    if (memchr(bytes + block, ESCAPE_BYTE, size - block)) {
      while (bytes[size - 1] != ESCAPE_BYTE) {
        size--;
      }
      return size;
    }
    size = block;
  }
  return 0;
}

escape_state escape_after(escape_state state, const char *bytes, size_t size) {
  size_t start = escape_past_last(bytes, size);
  if (start > 0) {
    state = ESCAPE_STARTED;
  }
  escape_skip(&state, bytes + start, size - start);
  return state;
}
