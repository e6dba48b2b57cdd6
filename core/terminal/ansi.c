#include "terminal/ansi.h"

#include <string.h>

#include "terminal/sequence.h"
#include "terminal/terminal.h"

enum { DELETE = 0x7F, SCAN_BLOCK = 32 };

static bool is_control(unsigned char byte) {
  return (byte < ' ' && byte != '\t' && byte != '\n') || byte == DELETE;
}

/* How many bytes come before the first control. A block is tested without a branch, so that the compiler can vectorize.
 */
static size_t plain_size(const char *text, size_t size) {
  size_t at = 0;
  for (; size - at >= SCAN_BLOCK; at += SCAN_BLOCK) {
    unsigned char found = 0;
    for (size_t offset = 0; offset < SCAN_BLOCK; offset++) {
      found |= is_control((unsigned char)text[at + offset]);
    }
    if (found) {
      break;
    }
  }
  while (at < size && !is_control((unsigned char)text[at])) {
    at++;
  }
  return at;
}

bool ansi_is_plain(const char *text, size_t size) {
  return plain_size(text, size) == size;
}

bool ansi_changes_rows(const char *text, size_t size) {
  const char *end = text + size;
  while ((text = memchr(text, ESCAPE_BYTE, (size_t)(end - text)))) {
    escape_state state = ESCAPE_STARTED;
    text++;
    size_t length = escape_skip(&state, text, (size_t)(end - text));
    if (length > 0 && sequence_changes_row(text, length)) {
      return true;
    }
    text += length;
  }
  return false;
}

/* No line can be repainted once it has ended, so a line with no control but its CRLF need not pass the screen. */
static void write_line_by_line(terminal *t, const char *text, size_t size) {
  while (size > 0) {
    size_t plain = plain_size(text, size);
    const char *feed = memchr(text + plain, '\n', size - plain);
    size_t end = feed ? (size_t)(feed - text) + 1 : size;
    if (feed && end == plain + 2 && text[plain] == '\r') {
      buffer_add(&t->screen.scrolled, text, plain);
      buffer_add(&t->screen.scrolled, "\n", 1);
    } else {
      while (plain < size && plain > 0 && text[plain - 1] != '\n') {
        plain--;
      }
      buffer_add(&t->screen.scrolled, text, plain);
      terminal_write(t, text + plain, end - plain);
    }
    text += end;
    size -= end;
  }
}

buffer ansi_render(const char *text, size_t size) {
  terminal t = {0};
  screen *s = &t.screen;
  if (!screen_open(s, SCREEN_ENDLESS, ansi_changes_rows(text, size) ? ANSI_TALLEST_DISPLAY : 1)) {
    return (buffer){.failed = true};
  }
  s->blanks_left = size + ANSI_SPARE_BLANKS;
  if (s->height == 1) {
    write_line_by_line(&t, text, size);
  } else {
    terminal_write(&t, text, size);
  }
  terminal_end(&t);
  screen_copy_grid(s, &s->main, &s->scrolled);
  buffer shown = s->scrolled;
  s->scrolled = (buffer){0};
  screen_close(s);
  return shown;
}
