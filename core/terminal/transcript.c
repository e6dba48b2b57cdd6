#include "terminal/transcript.h"

#include <string.h>

#include "text/boundary.h"

/* A longer row is reported in pieces, as a cell takes many times the memory of a byte. */
enum { LONGEST_ROW = 8 * 1024 };

static bool is_open(const transcript *script) {
  return script->painted.screen.height > 0;
}

static uint64_t *number_slot(transcript *script, size_t row) {
  return &script->row_numbers[(script->rows_gone + row) % ANSI_TALLEST_DISPLAY];
}

/* A row that no line feed has ended belongs to the current raw line. */
static uint64_t row_number(transcript *script, size_t row) {
  uint64_t noted = *number_slot(script, row);
  return noted > 0 ? noted : script->number;
}

static void report_scrolled(transcript *script) {
  buffer *scrolled = &script->painted.screen.scrolled;
  script->failed = script->failed || scrolled->failed;
  for (size_t at = 0; at < scrolled->size;) {
    const char *start = scrolled->bytes + at;
    const char *feed = memchr(start, '\n', scrolled->size - at);
    size_t size = feed ? (size_t)(feed - start) : scrolled->size - at;
    script->on_line(script->user, start, size, row_number(script, 0), feed != NULL);
    *number_slot(script, 0) = 0;
    script->rows_gone++;
    at += size + 1;
  }
  scrolled->size = 0;
}

void transcript_peek(transcript *script, transcript_line_fn on_line, void *user) {
  const screen *rows = &script->painted.screen;
  size_t used = is_open(script) ? screen_used_rows(rows, &rows->main) : 0;
  buffer text = {0};
  for (size_t row = 0; row < used; row++) {
    text.size = 0;
    screen_copy_row(rows, &rows->main, row, used, &text);
    bool ended = text.size > 0 && text.bytes[text.size - 1] == '\n';
    if (text.size > 0) {
      on_line(user, text.bytes, text.size - ended, row_number(script, row), ended);
    }
  }
  script->failed = script->failed || text.failed;
  buffer_free(&text);
}

static void close_screen(transcript *script) {
  screen_close(&script->painted.screen);
  memset(script->row_numbers, 0, sizeof script->row_numbers);
}

static void give_up_rows(transcript *script) {
  transcript_peek(script, script->on_line, script->user);
  close_screen(script);
}

static bool open_screen(transcript *script, size_t height) {
  screen *rows = &script->painted.screen;
  if (!screen_open(rows, SCREEN_ENDLESS, height)) {
    script->failed = true;
    return false;
  }
  rows->blanks_left = ANSI_SPARE_BLANKS;
  return true;
}

/* Makes room for a display of several lines, whose first row is the one that is being written. */
static void make_tall(transcript *script) {
  screen *rows = &script->painted.screen;
  buffer text = {0};
  if (is_open(script)) {
    screen_copy_row(rows, &rows->main, 0, 1, &text);
  }
  size_t column = rows->cursor.column;
  close_screen(script);
  if (open_screen(script, ANSI_TALLEST_DISPLAY)) {
    escape_state unfinished = script->painted.state;
    script->painted.state = ESCAPE_NONE;
    terminal_write(&script->painted, text.bytes, text.size);
    script->painted.state = unfinished;
    screen_move(rows, 0, column);
  }
  buffer_free(&text);
}

/* Writes a part of one raw line, and its line feed if it has `ended`. */
static void paint(transcript *script, const char *text, size_t size, bool ended) {
  screen *rows = &script->painted.screen;
  if (!is_open(script) && !open_screen(script, 1)) {
    return;
  }
  rows->blanks_left += size + ended;
  terminal_write(&script->painted, text, size);
  report_scrolled(script);
  if (ended) {
    *number_slot(script, rows->cursor.row) = script->number;
    terminal_write(&script->painted, "\n", 1);
    report_scrolled(script);
  }
  bool settled = ended && rows->height > 1 && script->number > script->last_moved + ANSI_TALLEST_DISPLAY;
  if (settled || screen_line(rows)->length > LONGEST_ROW) {
    give_up_rows(script);
  }
}

static void take_text(transcript *script, const char *text, size_t size) {
  bool moves = ansi_changes_rows(text, size);
  if (moves && script->painted.screen.height <= 1) {
    make_tall(script);
  }
  while (size > 0) {
    const char *feed = memchr(text, '\n', size);
    size_t length = feed ? (size_t)(feed - text) : size;
    script->last_moved = moves ? script->number : script->last_moved;
    if (feed && !script->mid_line && script->painted.screen.height <= 1 && ansi_is_plain(text, length)) {
      script->on_line(script->user, text, length, script->number, true);
    } else {
      feed = length > LONGEST_ROW ? NULL : feed;
      length = length > LONGEST_ROW ? boundary_whole_size(text, LONGEST_ROW, TEXT_UTF8) : length;
      paint(script, text, length, feed != NULL);
      script->mid_line = !feed;
    }
    script->number += feed != NULL;
    text += length + (feed != NULL);
    size -= length + (feed != NULL);
  }
}

/* Takes the first `size` bytes of `raw`. */
static void decode(transcript *script, size_t size) {
  buffer *raw = &script->raw;
  bool lossy = false;
  char *out = buffer_reserve(&script->decoded, TEXT_DECODED_MAX(size));
  ptrdiff_t written = out ? text_decode(script->encoding, raw->bytes, size, out, &lossy) : -1;
  script->lossy = script->lossy || lossy;
  script->failed = script->failed || written < 0 || raw->failed;
  take_text(script, out, written > 0 ? (size_t)written : 0);
  raw->size -= size;
  memmove(raw->bytes, raw->bytes + size, raw->size);
}

void transcript_feed(transcript *script, const char *bytes, size_t size) {
  buffer_add(&script->raw, bytes, size);
  size_t whole = boundary_whole_size(script->raw.bytes, script->raw.size, script->encoding);
  if (whole > 0) {
    decode(script, whole);
  }
}

void transcript_flush(transcript *script) {
  give_up_rows(script);
  script->painted = (terminal){0};
  script->raw.size = 0;
  script->mid_line = false;
}

void transcript_end(transcript *script) {
  if (script->raw.size > 0) {
    decode(script, script->raw.size);
  }
  transcript_flush(script);
}

void transcript_free(transcript *script) {
  close_screen(script);
  buffer_free(&script->raw);
  buffer_free(&script->decoded);
}
