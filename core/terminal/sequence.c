#include "terminal/sequence.h"

#include <stdio.h>
#include <string.h>

#include "text/bytes.h"

enum { PARAMETERS_MAX = 32, LARGEST_PARAMETER = 9999, LARGEST_COUNT = 1000 };

/* A control sequence: ESC [, perhaps a prefix, numbers, and a final letter. */
typedef struct {
  char prefix, final;
  size_t values[PARAMETERS_MAX]; /* 0 where one is left out */
  size_t count;
} control;

static bool parse_control(const char *body, size_t size, control *c) {
  c->prefix = 0;
  c->final = body[size - 1];
  c->count = 1;
  c->values[0] = c->values[1] = 0;
  for (size_t at = 1; at + 1 < size; at++) {
    char byte = body[at];
    if (is_digit(byte)) {
      size_t value = c->values[c->count - 1] * 10 + (size_t)(byte - '0');
      c->values[c->count - 1] = value < LARGEST_PARAMETER ? value : LARGEST_PARAMETER;
    } else if ((byte == ';' || byte == ':') && c->count < PARAMETERS_MAX) {
      c->values[c->count++] = 0;
    } else if (byte >= '<' && at == 1) {
      c->prefix = byte;
    } else {
      return false;
    }
  }
  return size > 1;
}

/* A parameter that counts from 1. */
static size_t count_at(const control *c, size_t index) {
  size_t value = c->values[index] > 0 ? c->values[index] : 1;
  return value < LARGEST_COUNT ? value : LARGEST_COUNT;
}

/* Queries */

static void answer(terminal *t, const char *text) {
  size_t size = strlen(text);
  if (size <= TERMINAL_ANSWERS_MAX - t->answers_size) {
    memcpy(t->answers + t->answers_size, text, size);
    t->answers_size += size;
  }
}

static void answer_pair(terminal *t, const char *start, size_t first, size_t second, char final) {
  char text[32];
  snprintf(text, sizeof text, "\033[%s%u;%u%c", start, (unsigned)first, (unsigned)second, final);
  answer(t, text);
}

static void answer_query(terminal *t, const control *c) {
  const screen *s = &t->screen;
  size_t asked = c->values[0];
  if (c->final == 'c' && asked == 0 && c->prefix == 0) {
    answer(t, "\033[?1;2c"); /* a VT100 with advanced video */
  } else if (c->final == 'c' && asked == 0 && c->prefix == '>') {
    answer(t, "\033[>0;10;1c");
  } else if (c->final == 'n' && asked == 5 && c->prefix == 0) {
    answer(t, "\033[0n");
  } else if (c->final == 'n' && asked == 6 && (c->prefix == 0 || c->prefix == '?')) {
    answer_pair(t, c->prefix ? "?" : "", s->cursor.row + 1, screen_column(s) + 1, 'R');
  } else if (c->final == 't' && asked == 18 && c->prefix == 0) {
    answer_pair(t, "8;", s->height, s->columns, 't');
  }
}

static void answer_colour(terminal *t, const char *body, size_t size) {
  if (starts_with(body, size, "]10;?")) {
    answer(t, "\033]10;rgb:ffff/ffff/ffff");
  } else if (starts_with(body, size, "]11;?")) {
    answer(t, "\033]11;rgb:0000/0000/0000");
  } else {
    return;
  }
  answer(t, body[size - 1] == '\a' ? "\a" : "\033\\");
}

/* Modes */

static void set_private_mode(terminal *t, size_t mode, bool on) {
  screen *s = &t->screen;
  if (mode == 1) {
    t->application_keys = on;
  } else if (mode == 7) {
    s->wraps = on;
  } else if (mode == 25) {
    t->cursor_hidden = !on;
  } else if (mode == 47 || mode == 1047) {
    screen_show_alternate(s, on);
  } else if (mode == 1049 && on) {
    screen_save_cursor(s);
    screen_show_alternate(s, true);
  } else if (mode == 1049) {
    screen_show_alternate(s, false);
    if (!screen_is_endless(s)) {
      s->cursor = s->main.saved; /* not screen_restore_cursor, since this return repaints nothing */
    }
  }
}

static void reset(terminal *t) {
  screen *s = &t->screen;
  screen_show_alternate(s, false);
  screen_clear(s);
  s->cursor = s->main.saved = (position){0, 0};
  s->top = 0;
  s->bottom = s->height - 1;
  s->pen = (style){0};
  s->wraps = true;
  s->inserts = t->application_keys = t->cursor_hidden = t->draws_lines = false;
}

/* Moving and erasing */

/* A call's output has no known top, so its first absolute move starts a new grid below what it has printed. */
static void move_absolute(terminal *t, size_t row, size_t column) {
  screen *s = &t->screen;
  if (screen_is_endless(s) && !s->framed) {
    screen_clear(s);
  }
  screen_move(s, row, column);
  t->just_homed = row == 0 && column == 0;
}

/* In a call, a move that is taller than any display is a way to clear, and would overwrite earlier output. */
static void move_up(screen *s, size_t count) {
  if (count < s->height || !screen_is_endless(s)) {
    screen_move_up(s, count);
  }
}

static void erase_in_line(screen *s, size_t part) {
  line *row = screen_line(s);
  if (part <= 2) {
    line_erase(row, part == 0 ? s->cursor.column : 0, part == 1 ? s->cursor.column + 1 : SIZE_MAX);
    row->wrapped &= !(part == 2 || (part == 0 && s->cursor.column == 0));
  }
}

static void erase_in_page(screen *s, size_t part, bool just_homed) {
  if (part == 2 || (part == 0 && just_homed)) {
    screen_clear(s);
    return;
  }
  erase_in_line(s, part);
  if (part == 0) {
    screen_erase_rows(s, s->cursor.row + 1, s->height);
  } else if (part == 1 && !screen_is_endless(s)) {
    screen_erase_rows(s, 0, s->cursor.row);
    screen_line(s)->wrapped = false;
  }
}

static void shift_rows(screen *s, void (*shift)(screen *, size_t, size_t), size_t count) {
  if (s->cursor.row >= s->top && s->cursor.row <= s->bottom) {
    shift(s, s->cursor.row, count);
    s->cursor.column = 0;
  }
}

static void set_scrolling_rows(screen *s, size_t first, size_t last) {
  last = last > 0 && last < s->height ? last : s->height;
  if (first < last) {
    s->top = first - 1;
    s->bottom = last - 1;
    s->cursor = (position){0, 0};
  }
}

static void repeat_character(screen *s, size_t count) {
  const line *row = screen_line(s);
  if (s->cursor.column == 0 || s->cursor.column > row->length) {
    return;
  }
  const cell *last = &row->cells[s->cursor.column - 1];
  cell repeated = *(last - last->right_half);
  for (; count > 0 && repeated.size > 0; count--) {
    screen_put_character(s, repeated.text, character_present_size(repeated.text, repeated.size));
  }
}

/* Returns the cursor's column, and cancels a wrap that is due. */
static size_t settled_column(screen *s) {
  s->cursor.column = screen_column(s);
  return s->cursor.column;
}

/* What only a screen of a known size can do. */
static void obey_sized_control(terminal *t, const control *c) {
  screen *s = &t->screen;
  size_t count = count_at(c, 0);
  switch (c->final) {
  case '@':
    line_insert(screen_line(s), settled_column(s), count, s->columns);
    break;
  case 'P':
    line_delete(screen_line(s), settled_column(s), count);
    break;
  case 'I':
    screen_tab(s, count);
    break;
  case 'Z':
    screen_tab_back(s, count);
    break;
  case 'L':
    shift_rows(s, screen_insert_rows, count);
    break;
  case 'M':
    shift_rows(s, screen_delete_rows, count);
    break;
  case 'S':
    for (size_t row = s->top; row <= s->bottom && row < s->top + count; row++) {
      screen_scroll(s);
    }
    break;
  case 'T':
    screen_insert_rows(s, s->top, count);
    break;
  case 'b':
    repeat_character(s, count < s->columns ? count : s->columns);
    break;
  case 'h':
  case 'l':
    s->inserts = c->values[0] == 4 ? c->final == 'h' : s->inserts;
    break;
  case 'm':
    style_apply(&s->pen, c->values, c->count);
    break;
  case 'r':
    set_scrolling_rows(s, count, c->values[1]);
    break;
  default:
    break;
  }
}

static void obey_control(terminal *t, const control *c) {
  screen *s = &t->screen;
  size_t count = count_at(c, 0);
  bool just_homed = t->just_homed;
  t->just_homed &= c->final == 'm';
  switch (c->final) {
  case 'A':
    move_up(s, count);
    break;
  case 'B':
    screen_move_down(s, count);
    break;
  case 'C':
    screen_move(s, s->cursor.row, s->cursor.column + count);
    break;
  case 'D':
    screen_move_left(s, count);
    break;
  case 'E':
    s->cursor.column = 0;
    screen_move_down(s, count);
    break;
  case 'F':
    s->cursor.column = 0;
    move_up(s, count);
    break;
  case 'G':
  case '`':
    screen_move(s, s->cursor.row, count - 1);
    break;
  case 'H':
  case 'f':
    move_absolute(t, count - 1, count_at(c, 1) - 1);
    break;
  case 'd':
    move_absolute(t, count - 1, s->cursor.column);
    break;
  case 'J':
    erase_in_page(s, c->values[0], just_homed);
    break;
  case 'K':
    erase_in_line(s, c->values[0]);
    break;
  case 'X':
    count += settled_column(s);
    line_erase(screen_line(s), s->cursor.column, count);
    break;
  case 's':
    screen_save_cursor(s);
    break;
  case 'u':
    screen_restore_cursor(s);
    break;
  default:
    if (!screen_is_endless(s)) {
      obey_sized_control(t, c);
    }
  }
}

static void obey_bracketed(terminal *t, const char *body, size_t size) {
  if (body[size - 1] == 'm' && screen_is_endless(&t->screen)) {
    return; /* by far the commonest, and a call's text has no styles */
  }
  control c;
  if (!parse_control(body, size, &c)) {
    return;
  }
  if (c.final == 'c' || c.final == 'n' || c.final == 't') {
    answer_query(t, &c);
  } else if (c.prefix == '?' && (c.final == 'h' || c.final == 'l')) {
    for (size_t at = 0; at < c.count; at++) {
      set_private_mode(t, c.values[at], c.final == 'h');
    }
  } else if (c.prefix == 0) {
    obey_control(t, &c);
  }
}

void sequence_obey(terminal *t, const char *body, size_t size) {
  screen *s = &t->screen;
  switch (body[0]) {
  case '[':
    obey_bracketed(t, body, size);
    break;
  case ']':
    answer_colour(t, body, size);
    break;
  case '(':
    t->draws_lines = starts_with(body, size, "(0") && !screen_is_endless(s);
    break;
  case '7':
    screen_save_cursor(s);
    break;
  case '8':
    screen_restore_cursor(s);
    break;
  case 'D':
    screen_line_feed(s);
    break;
  case 'E':
    s->cursor.column = 0;
    screen_line_feed(s);
    break;
  case 'M':
    screen_reverse_line_feed(s);
    break;
  case 'c':
    reset(t);
    break;
  default:
    break;
  }
}

bool sequence_changes_row(const char *body, size_t size) {
  if (body[0] == '[') {
    return body[size - 1] != 'm' && strchr("ABEFHdfu", body[size - 1]);
  }
  return body[0] == '8' || body[0] == 'M';
}
