#include "terminal/terminal.h"

#include <string.h>

#include "terminal/sequence.h"
#include "text/utf8.h"

enum { DELETE = 0x7F };

static const char SYMBOL_FOR_NUL[] = "\u2400";

/* DEC's special graphics, from '_' to '~'. */
static const char *const LINE_DRAWING[] = {" ", "◆", "▒", "␉", "␌", "␍", "␊", "°", "±", "␤", "␋",
                                           "┘", "┐", "┌", "└", "┼", "⎺", "⎻", "─", "⎼", "⎽", "├",
                                           "┤", "┴", "┬", "│", "≤", "≥", "π", "≠", "£", "·"};

/* In a call a tab stays a tab, since what a file holds matters more to the reader than how it lines up. */
static bool is_ascii_text(char byte, bool endless) {
  return (byte >= ' ' && byte < DELETE) || (byte == '\t' && endless);
}

/* Each of the next three takes what it can from the start of `bytes`, and returns how much that is. */

static size_t take_ascii(terminal *t, const char *bytes, size_t size, bool endless) {
  if (t->draws_lines && bytes[0] >= '_') {
    const char *drawn = LINE_DRAWING[bytes[0] - '_'];
    screen_put_character(&t->screen, drawn, strlen(drawn));
    return 1;
  }
  size_t count = 1;
  while (count < size && !t->draws_lines && is_ascii_text(bytes[count], endless)) {
    count++;
  }
  screen_put_ascii(&t->screen, bytes, count);
  return count;
}

static size_t take_character(terminal *t, const char *bytes, size_t size) {
  size_t held = t->partial_size;
  size_t present = character_present_size(bytes, size);
  if (held == 0 && present < size) {
    screen_put_character(&t->screen, bytes, present);
    return present;
  }
  size_t added = size < CHARACTER_MAX - held ? size : CHARACTER_MAX - held;
  memcpy(t->partial + held, bytes, added);
  t->partial_size = character_present_size(t->partial, held + added);
  size_t used = t->partial_size - held;
  if (used < size || t->partial_size == utf8_size(t->partial[0])) {
    terminal_end(t);
  }
  return used;
}

static size_t take_sequence(terminal *t, const char *bytes, size_t size) {
  size_t used = escape_skip(&t->state, bytes, size);
  if (t->sequence_size + used <= TERMINAL_SEQUENCE_MAX) {
    memcpy(t->sequence + t->sequence_size, bytes, used);
  }
  t->sequence_size += used;
  if (t->state == ESCAPE_NONE && t->sequence_size > 0 && t->sequence_size <= TERMINAL_SEQUENCE_MAX) {
    sequence_obey(t, t->sequence, t->sequence_size);
  }
  return used;
}

static void obey_control(screen *s, char byte, bool endless) {
  if (byte == '\r') {
    s->cursor.column = 0;
  } else if (byte == '\n' && endless) {
    s->cursor.column = 0;
    screen_line_feed(s);
  } else if (byte == '\n' || ((byte == '\v' || byte == '\f') && !endless)) {
    screen_line_feed(s);
  } else if (byte == '\b') {
    screen_move_left(s, 1);
  } else if (byte == '\t') {
    screen_tab(s, 1);
  } else if (byte == '\0' && endless) { /* to a terminal it is padding */
    screen_put_character(s, SYMBOL_FOR_NUL, sizeof SYMBOL_FOR_NUL - 1);
  }
}

void terminal_write(terminal *t, const char *bytes, size_t size) {
  bool endless = screen_is_endless(&t->screen);
  t->screen.clock += size;
  while (size > 0) {
    size_t used = 1;
    if (t->state != ESCAPE_NONE) {
      used = take_sequence(t, bytes, size);
    } else if (t->partial_size > 0 || (unsigned char)bytes[0] > DELETE) {
      used = take_character(t, bytes, size);
      t->just_homed = false;
    } else if (bytes[0] == ESCAPE_BYTE) {
      t->state = ESCAPE_STARTED;
      t->sequence_size = 0;
    } else if (is_ascii_text(bytes[0], endless)) {
      used = take_ascii(t, bytes, size, endless);
      t->just_homed = false;
    } else {
      obey_control(&t->screen, bytes[0], endless);
      t->just_homed = false;
    }
    bytes += used;
    size -= used;
  }
}

void terminal_end(terminal *t) {
  if (t->partial_size > 0) {
    screen_put_character(&t->screen, t->partial, t->partial_size);
    t->partial_size = 0;
  }
}
