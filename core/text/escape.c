#include "text/escape.h"

#include "text/bytes.h"

enum { BELL = 0x07, CANCEL = 0x18, SUBSTITUTE = 0x1A, LAST_LINE = 1024 };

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

escape_state escape_after(escape_state state, const char *bytes, size_t size) {
  /* No sequence outlasts its line, so a line feed near the end saves looking at the rest. */
  size_t skipped = size - least(size, LAST_LINE);
  if (skipped > 0 && memchr(bytes + skipped, '\n', size - skipped)) {
    bytes += skipped;
    size -= skipped;
    state = ESCAPE_NONE;
  }
  size_t start = past_last(bytes, size, ESCAPE_BYTE);
  if (start > 0) {
    state = ESCAPE_STARTED;
  }
  escape_skip(&state, bytes + start, size - start);
  return state;
}

size_t escape_strip(const char *bytes, size_t size, char *out) {
  size_t length = 0;
  for (size_t at = 0; at < size;) {
    char byte = bytes[at++];
    if (byte == ESCAPE_BYTE) {
      escape_state state = ESCAPE_STARTED;
      at += escape_skip(&state, bytes + at, size - at);
    } else if ((unsigned char)byte >= ' ' || byte == '\t') {
      out[length++] = byte;
    }
  }
  return length;
}
