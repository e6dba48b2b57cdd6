/* However a stream is cut into reads, the scanner gives the output and trailer that a plain search finds, and the tail
 * gives the same view of that output.
 *
 * Input: a seed for the cuts, the tail's limit, an encoding, then the stream. */
#include "fuzz.h"

#include <string.h>

#include "capture/frame.h"
#include "capture/tail.h"

enum { HEADER = 3 };
static const char MARKER[] = "\x1e"
                             "end";
static const size_t MARKER_SIZE = sizeof MARKER - 1;

typedef struct {
  const char *expected;
  tail kept;
} sink;

static void on_output(void *user, const char *data, size_t size) {
  sink *out = user;
  REQUIRE(memcmp(data, out->expected + out->kept.total, size) == 0);
  tail_add(&out->kept, data, size);
}

static size_t plain_search(const char *stream, size_t size) {
  for (size_t at = 0; at + MARKER_SIZE <= size; at++) {
    if (memcmp(stream + at, MARKER, MARKER_SIZE) == 0) {
      return at;
    }
  }
  return size;
}

/* Each read is a copy of its own, so that the sanitizer sees a look past its end. Returns the bytes consumed. */
static size_t scan_in_pieces(frame *scanner, const char *stream, size_t size, uint32_t seed, sink *out, bool *ended) {
  size_t at = 0;
  while (at < size && !*ended) {
    seed = seed * 1664525 + 1013904223;
    size_t length = 1 + (seed >> 16) % (seed >> 31 ? 4 : 200);
    length = length < size - at ? length : size - at;
    char *piece = malloc(length);
    REQUIRE(piece);
    memcpy(piece, stream + at, length);
    size_t used = frame_scan(scanner, piece, length, on_output, out, ended);
    free(piece);
    REQUIRE(used == length || *ended);
    at += used;
  }
  return at;
}

static void require_same_view(const sink *out, text_encoding encoding, bool open) {
  tail whole = {.limit = out->kept.limit};
  tail_add(&whole, out->expected, out->kept.total);
  tail_view one = tail_read(&whole, 0, SIZE_MAX, encoding, open);
  tail_view many = tail_read(&out->kept, 0, SIZE_MAX, encoding, open);
  REQUIRE(one.offset == many.offset && one.size == many.size);
  REQUIRE(many.size <= whole.limit && many.offset + many.size <= whole.total);
  REQUIRE(memcmp(many.bytes, out->expected + many.offset, many.size) == 0);
  tail_free(&whole);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < HEADER) {
    return 0;
  }
  const char *stream = (const char *)data + HEADER;
  size -= HEADER;
  sink out = {stream, {.limit = 1 + (size_t)data[1]}};
  frame scanner = {0};
  bool ended = false;
  REQUIRE(frame_expect(&scanner, MARKER, MARKER_SIZE));
  size_t used = scan_in_pieces(&scanner, stream, size, data[0], &out, &ended);

  size_t output_size = plain_search(stream, size);
  size_t trailer_at = output_size < size ? output_size + MARKER_SIZE : size;
  size_t trailer_size = strnlen(stream + trailer_at, size - trailer_at);
  REQUIRE(ended == (trailer_at + trailer_size < size));
  REQUIRE(used == trailer_at + trailer_size + ended);
  REQUIRE(scanner.trailer_size == (trailer_size < FRAME_TRAILER_MAX ? trailer_size : FRAME_TRAILER_MAX));
  REQUIRE(trailer_size == 0 || memcmp(scanner.trailer, stream + trailer_at, scanner.trailer_size) == 0);
  frame_abandon(&scanner, on_output, &out);
  REQUIRE(out.kept.total == output_size);

  text_encoding encoding = (text_encoding)(data[2] % (TEXT_UTF16LE + 1));
  require_same_view(&out, encoding, false);
  require_same_view(&out, encoding, true);
  tail_free(&out.kept);
  return 0;
}
