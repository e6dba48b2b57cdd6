/* However a terminal's output is cut into writes, it leaves the same text, screen and answers, and the cursor and every
 * row stay within the screen.
 *
 * Input: a seed for the cuts, the columns, the rows, then the output. */
#include "fuzz.h"

#include <string.h>

#include "terminal/ansi.h"
#include "terminal/terminal.h"

enum { HEADER = 3, SMALLEST_SIDE = 2, SIDES = 20 };

static void require_in_bounds(const screen *s) {
  REQUIRE(s->cursor.row < s->height && s->cursor.column <= s->columns);
  REQUIRE(s->top < s->bottom && s->bottom < s->height);
  for (size_t row = 0; row < 2 * s->height; row++) {
    REQUIRE(s->lines[row].length <= s->columns);
  }
}

/* Each write is a copy of its own, so that the sanitizer sees a look past its end. */
static void write_in_pieces(terminal *t, const char *output, size_t size, uint32_t seed) {
  for (size_t at = 0, length = 0; at < size; at += length) {
    seed = seed * 1664525 + 1013904223;
    length = 1 + (seed >> 16) % (seed >> 31 ? 3 : 50);
    length = length < size - at ? length : size - at;
    char *piece = malloc(length);
    REQUIRE(piece);
    memcpy(piece, output + at, length);
    terminal_write(t, piece, length);
    free(piece);
    require_in_bounds(&t->screen);
  }
}

static const buffer *all_text(screen *s) {
  screen_copy_grid(s, &s->main, &s->scrolled);
  screen_copy_grid(s, &s->alternate, &s->scrolled);
  REQUIRE(!s->scrolled.failed && ansi_is_plain(s->scrolled.bytes, s->scrolled.size));
  return &s->scrolled;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size < HEADER) {
    return 0;
  }
  terminal whole = {0};
  terminal cut = {0};
  REQUIRE(screen_open(&whole.screen, SMALLEST_SIDE + data[1] % SIDES, SMALLEST_SIDE + data[2] % SIDES));
  REQUIRE(screen_open(&cut.screen, whole.screen.columns, whole.screen.height));
  terminal_write(&whole, (const char *)data + HEADER, size - HEADER);
  write_in_pieces(&cut, (const char *)data + HEADER, size - HEADER, data[0]);

  const buffer *one = all_text(&whole.screen);
  const buffer *many = all_text(&cut.screen);
  REQUIRE(one->size == many->size && memcmp(one->bytes, many->bytes, one->size) == 0);
  REQUIRE(whole.answers_size == cut.answers_size && memcmp(whole.answers, cut.answers, cut.answers_size) == 0);
  screen_close(&whole.screen);
  screen_close(&cut.screen);
  return 0;
}
