#include "terminal/screen.h"

#include <stdlib.h>
#include <string.h>

#include "text/bytes.h"
#include "text/character.h"

enum { TAB_WIDTH = 8 };

bool screen_open(screen *s, size_t columns, size_t height) {
  *s = (screen){.columns = columns, .height = height, .bottom = height - 1, .wraps = true, .blanks_left = SIZE_MAX};
  s->shown = &s->main;
  s->lines = calloc(2 * height, sizeof(line));
  s->main.rows = calloc(2 * height, sizeof(line *));
  if (!s->lines || !s->main.rows) {
    screen_close(s);
    return false;
  }
  for (size_t row = 0; row < 2 * height; row++) {
    s->main.rows[row] = &s->lines[row];
  }
  s->alternate.rows = s->main.rows + height;
  return true;
}

void screen_close(screen *s) {
  for (size_t row = 0; s->lines && row < 2 * s->height; row++) {
    free(s->lines[row].cells);
  }
  free(s->lines);
  free(s->main.rows);
  buffer_free(&s->scrolled);
  *s = (screen){0};
}

bool screen_is_endless(const screen *s) {
  return s->columns == SCREEN_ENDLESS;
}

line *screen_line(const screen *s) {
  return s->shown->rows[s->cursor.row];
}

size_t screen_column(const screen *s) {
  return least(s->cursor.column, s->columns - 1);
}

/* Writing */

/* How many of the `wanted` blanks may be added. An endless screen has a budget, lest a few bytes become very many. */
static size_t spend_blanks(screen *s, size_t wanted) {
  size_t granted = least(wanted, s->blanks_left);
  s->blanks_left -= granted;
  return granted;
}

/* Makes sure that `width` columns are left after the cursor. */
static void wrap_for(screen *s, size_t width) {
  if (s->cursor.column + width <= s->columns) {
    return;
  }
  if (s->wraps) {
    line_erase(screen_line(s), s->cursor.column, SIZE_MAX);
    if (s->cursor.row == s->bottom) {
      screen_scroll(s);
    } else if (s->cursor.row + 1 < s->height) {
      s->cursor.row++;
    }
    s->cursor.column = 0;
    screen_line(s)->wrapped = true;
  } else {
    s->cursor.column = s->columns - width;
  }
}

/* Moves the cursor over `count` cells, and returns them to be filled; NULL when memory has run out. */
static cell *advance(screen *s, size_t count) {
  line *row = screen_line(s);
  if (s->cursor.column > row->length) {
    s->cursor.column = row->length + spend_blanks(s, s->cursor.column - row->length);
  }
  if (s->inserts) {
    line_insert(row, s->cursor.column, count, s->columns);
  }
  cell *cells = line_overwrite(row, s->cursor.column, count);
  s->scrolled.failed |= !cells;
  s->cursor.column += count;
  return cells;
}

/* Field by field, which is twice as fast as assigning a whole cell. */
static void fill(cell *to, const char *text, size_t size, style look) {
  for (size_t at = 0; at < size; at++) {
    to->text[at] = text[at];
  }
  to->size = (uint8_t)size;
  to->right_half = false;
  to->look = look;
}

void screen_put_ascii(screen *s, const char *text, size_t size) {
  while (size > 0) {
    wrap_for(s, 1);
    size_t count = least(size, s->columns - s->cursor.column);
    cell *cells = advance(s, count);
    for (size_t at = 0; cells && at < count; at++) {
      fill(&cells[at], text + at, 1, s->pen);
    }
    text += count;
    size -= count;
  }
}

void screen_put_character(screen *s, const char *text, size_t size) {
  size_t width = character_width(text, size);
  if (width == 0 && line_combine(screen_line(s), s->cursor.column, text, size)) {
    return;
  }
  width = width == 2 ? 2 : 1;
  wrap_for(s, width);
  cell *cells = advance(s, width);
  if (cells) {
    cells[width - 1] = (cell){.right_half = true, .look = s->pen};
    fill(cells, text, size, s->pen);
  }
}

/* Moving */

void screen_move(screen *s, size_t row, size_t column) {
  row = least(row, s->height - 1);
  if (row < s->cursor.row) {
    s->shown->rows[row]->revisited = s->clock;
  } else if (s->shown->rows[row]->length == 0) {
    row = s->cursor.row + spend_blanks(s, row - s->cursor.row);
  }
  s->cursor = (position){row, least(column, s->columns - 1)};
}

void screen_move_left(screen *s, size_t count) {
  size_t column = screen_column(s);
  s->cursor.column = column - least(count, column);
}

void screen_tab(screen *s, size_t count) {
  if (s->cursor.column < s->columns) {
    screen_move(s, s->cursor.row, (s->cursor.column / TAB_WIDTH + count) * TAB_WIDTH);
  }
}

void screen_tab_back(screen *s, size_t count) {
  if (s->cursor.column < s->columns) {
    size_t next_stop = (s->cursor.column + TAB_WIDTH - 1) / TAB_WIDTH;
    s->cursor.column = (next_stop - least(count, next_stop)) * TAB_WIDTH;
  }
}

void screen_move_up(screen *s, size_t count) {
  size_t edge = s->cursor.row >= s->top ? s->top : 0;
  screen_move(s, s->cursor.row - least(count, s->cursor.row - edge), s->cursor.column);
}

void screen_move_down(screen *s, size_t count) {
  size_t edge = s->cursor.row <= s->bottom ? s->bottom : s->height - 1;
  screen_move(s, least(s->cursor.row + count, edge), s->cursor.column);
}

void screen_line_feed(screen *s) {
  if (s->cursor.row == s->bottom) {
    screen_scroll(s);
  } else if (s->cursor.row + 1 < s->height) {
    s->cursor.row++;
    screen_line(s)->wrapped = false;
  }
  s->cursor.column = screen_column(s);
}

void screen_reverse_line_feed(screen *s) {
  if (s->cursor.row == s->top && !screen_is_endless(s)) {
    screen_insert_rows(s, s->top, 1);
  }
  screen_move_up(s, 1);
}

void screen_save_cursor(screen *s) {
  s->shown->saved = s->cursor;
  s->shown->has_saved = true;
}

void screen_restore_cursor(screen *s) {
  if (s->shown->has_saved || !screen_is_endless(s)) {
    screen_move(s, s->shown->saved.row, s->shown->saved.column);
  }
}

/* Rows */

void screen_insert_rows(screen *s, size_t first, size_t count) {
  line **rows = s->shown->rows;
  for (count = least(count, s->bottom + 1 - first); count > 0; count--) {
    line *reused = rows[s->bottom];
    memmove(rows + first + 1, rows + first, (s->bottom - first) * sizeof(line *));
    rows[first] = reused;
    line_reset(reused);
  }
}

void screen_delete_rows(screen *s, size_t first, size_t count) {
  line **rows = s->shown->rows;
  for (count = least(count, s->bottom + 1 - first); count > 0; count--) {
    line *reused = rows[first];
    memmove(rows + first, rows + first + 1, (s->bottom - first) * sizeof(line *));
    rows[s->bottom] = reused;
    line_reset(reused);
  }
}

/* On a terminal, spaces at the end of a row are padding; in a call they are output. */
static size_t text_length(const screen *s, const line *row) {
  return line_trimmed_length(row, !screen_is_endless(s));
}

static bool is_continued(const screen *s, const grid *of, size_t row) {
  return row + 1 < s->height && of->rows[row + 1]->wrapped;
}

static void keep_row(screen *s, size_t row) {
  const line *kept = s->main.rows[row];
  if (is_continued(s, &s->main, row)) {
    line_copy(kept, 0, kept->length, &s->scrolled);
  } else {
    line_copy(kept, 0, text_length(s, kept), &s->scrolled);
    buffer_add(&s->scrolled, "\n", 1);
  }
}

void screen_scroll(screen *s) {
  if (s->shown == &s->main && s->top == 0) {
    keep_row(s, 0);
    s->framed = false;
    if (s->main.saved.row > 0) {
      s->main.saved.row--;
    } else {
      s->main.has_saved = false;
    }
  }
  screen_delete_rows(s, s->top, 1);
}

void screen_erase_rows(screen *s, size_t first, size_t last) {
  for (size_t row = first; row < last; row++) {
    line_reset(s->shown->rows[row]);
  }
}

static size_t rows_with_text(const screen *s, const grid *of) {
  size_t count = s->height;
  while (count > 0 && text_length(s, of->rows[count - 1]) == 0) {
    count--;
  }
  return count;
}

void screen_clear(screen *s) {
  if (s->shown == &s->main) {
    size_t kept = s->framed && !screen_is_endless(s) ? 0 : rows_with_text(s, &s->main);
    if (kept < s->height) {
      s->main.rows[kept]->wrapped = false;
    }
    for (size_t row = 0; row < kept; row++) {
      keep_row(s, row);
    }
    s->framed = true;
  }
  screen_erase_rows(s, 0, s->height);
  s->shown->rows[0]->revisited = s->clock;
  if (screen_is_endless(s)) {
    s->cursor = (position){0, 0};
    s->main.has_saved = false;
  }
}

void screen_show_alternate(screen *s, bool alternate) {
  if (screen_is_endless(s)) {
    screen_clear(s);
  } else if (!alternate) {
    s->shown = &s->main;
  } else if (s->shown == &s->main) {
    s->main_cursor = s->cursor;
    s->shown = &s->alternate;
    screen_clear(s);
  }
}

/* Reading */

static position cursor_on(const screen *s, const grid *of) {
  return of == s->shown ? s->cursor : s->main_cursor;
}

size_t screen_used_rows(const screen *s, const grid *of) {
  size_t with_text = rows_with_text(s, of);
  size_t with_cursor = cursor_on(s, of).row + 1;
  return with_text > with_cursor ? with_text : with_cursor;
}

void screen_copy_row(const screen *s, const grid *of, size_t row, size_t used_rows, buffer *to) {
  const line *copied = of->rows[row];
  bool is_last = row + 1 == used_rows;
  bool continued = !is_last && is_continued(s, of, row);
  size_t length = continued ? copied->length : text_length(s, copied);
  position cursor = cursor_on(s, of);
  if (row == cursor.row && length > 0 && length < cursor.column && !screen_is_endless(s)) {
    length = cursor.column; /* the space that ends a prompt */
  }
  line_copy(copied, 0, length, to);
  if (!is_last && !continued) {
    buffer_add(to, "\n", 1);
  }
}

void screen_copy_grid(const screen *s, const grid *of, buffer *to) {
  size_t used_rows = screen_used_rows(s, of);
  for (size_t row = 0; row < used_rows; row++) {
    screen_copy_row(s, of, row, used_rows, to);
  }
}
