/* Rendered text is not much larger than its input, has no control but tab and line feed, and is UTF-8 when the input
 * is. Without an escape every line is kept, and without any control every byte. */
#include "fuzz.h"

#include <string.h>

#include "terminal/ansi.h"
#include "text/utf8.h"

static size_t count_lines(const char *text, size_t size) {
  size_t count = 0;
  for (size_t at = 0; at < size; at++) {
    count += text[at] == '\n';
  }
  return count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *text = (const char *)data;
  buffer shown = ansi_render(text, size);
  REQUIRE(!shown.failed && shown.size <= 4 * size + ANSI_SPARE_BLANKS);
  REQUIRE(ansi_is_plain(shown.bytes, shown.size));
  REQUIRE(utf8_is_valid(shown.bytes, shown.size) || !utf8_is_valid(text, size));
  REQUIRE(!ansi_is_plain(text, size) || (shown.size == size && memcmp(shown.bytes, text, size) == 0));
  REQUIRE(memchr(text, '\033', size) || count_lines(shown.bytes, shown.size) == count_lines(text, size));
  buffer_free(&shown);
  return 0;
}
