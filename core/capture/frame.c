#include "capture/frame.h"

#include <stdlib.h>
#include <string.h>

bool frame_expect(frame *scanner, const char *marker, size_t size) {
  frame_free(scanner);
  if (size == 0 || size > FRAME_MARKER_MAX || memchr(marker + 1, marker[0], size - 1)) {
    return false;
  }
  memcpy(scanner->marker, marker, size);
  scanner->marker_size = size;
  return true;
}

/* The offset of the marker, or of a start of it that reaches the end of `data`; else `size`. */
static size_t find_marker(const frame *scanner, const char *data, size_t size) {
  const char *end = data + size;
  for (const char *at = data; (at = memchr(at, scanner->marker[0], (size_t)(end - at))); at++) {
    size_t left = (size_t)(end - at);
    if (memcmp(at, scanner->marker, left < scanner->marker_size ? left : scanner->marker_size) == 0) {
      return (size_t)(at - data);
    }
  }
  return size;
}

static size_t scan_output(frame *scanner, const char *data, size_t size, frame_output_fn output, void *user) {
  size_t used = 0;
  if (scanner->matched == 0) {
    used = find_marker(scanner, data, size);
    output(user, data, used);
  }
  while (used < size && scanner->matched < scanner->marker_size) {
    if (data[used] != scanner->marker[scanner->matched]) {
      output(user, scanner->marker, scanner->matched);
      scanner->matched = 0;
      break;
    }
    scanner->matched++;
    used++;
  }
  return used;
}

static size_t scan_trailer(frame *scanner, const char *data, size_t size, bool *ended) {
  const char *nul = memchr(data, '\0', size);
  size_t length = nul ? (size_t)(nul - data) : size;
  size_t room = FRAME_TRAILER_MAX - scanner->trailer_size;
  size_t kept = length < room ? length : room;
  char *trailer = kept > 0 ? realloc(scanner->trailer, scanner->trailer_size + kept) : NULL;
  if (trailer) {
    memcpy(trailer + scanner->trailer_size, data, kept);
    scanner->trailer = trailer;
    scanner->trailer_size += kept;
  }
  if (!nul) {
    return size;
  }
  *ended = true;
  scanner->marker_size = scanner->matched = 0;
  return length + 1;
}

size_t frame_scan(frame *scanner, const char *data, size_t size, frame_output_fn output, void *user, bool *ended) {
  *ended = false;
  if (scanner->marker_size == 0) {
    output(user, data, size);
    return size;
  }
  size_t used = 0;
  while (used < size && !*ended) {
    used += scanner->matched < scanner->marker_size ? scan_output(scanner, data + used, size - used, output, user)
                                                    : scan_trailer(scanner, data + used, size - used, ended);
  }
  return used;
}

void frame_abandon(frame *scanner, frame_output_fn output, void *user) {
  if (scanner->matched < scanner->marker_size) {
    output(user, scanner->marker, scanner->matched);
  }
  frame_free(scanner);
}

void frame_free(frame *scanner) {
  free(scanner->trailer);
  *scanner = (frame){0};
}
