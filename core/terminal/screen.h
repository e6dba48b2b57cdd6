/* Rows of cells under a cursor. A row that leaves at the top becomes text.
 *
 * A terminal's screen has a fixed size. A call's output never had one, so its screen is endless: a row is as long as
 * its text, and the rows are only the last few lines, which a repaint can still reach. */
#ifndef PINSH_SCREEN_H
#define PINSH_SCREEN_H

#include "text/buffer.h"
#include "terminal/line.h"

#define SCREEN_ENDLESS (SIZE_MAX / 2)

typedef struct {
  size_t row, column; /* from 0; the column is one past the last while a wrap is due */
} position;

typedef struct {
  line **rows;
  position saved;
  bool has_saved; /* a position was saved, and its row has not scrolled off */
} grid;

typedef struct {
  size_t columns, height;
  grid main, alternate;
  grid *shown;
  position cursor;
  position main_cursor; /* while the alternate grid is shown */
  size_t top, bottom;   /* the first and last row that scroll */
  style pen;            /* of what is written next */
  bool wraps, inserts;
  bool framed;        /* the main grid was cleared, and has not scrolled since */
  size_t blanks_left; /* how many more cells and rows the cursor may skip over */
  uint64_t clock;     /* the bytes written to the terminal so far, for line.revisited */
  buffer scrolled;    /* the text of the rows that have left, for the owner to empty */
  line *lines;
} screen;

/* False when memory has run out. The screen must stay where it is. */
bool screen_open(screen *s, size_t columns, size_t height);
void screen_close(screen *s);

bool screen_is_endless(const screen *s);
line *screen_line(const screen *s);

/* The column in which the cursor is shown: the last one while a wrap is due. */
size_t screen_column(const screen *s);

/* Writes characters of one byte and one column each. */
void screen_put_ascii(screen *s, const char *text, size_t size);
void screen_put_character(screen *s, const char *text, size_t size);

/* Moves the cursor as near as the screen allows. */
void screen_move(screen *s, size_t row, size_t column);
void screen_move_left(screen *s, size_t count);
void screen_tab(screen *s, size_t count);
void screen_tab_back(screen *s, size_t count);

/* These stop at the edge of the rows that scroll. */
void screen_move_up(screen *s, size_t count);
void screen_move_down(screen *s, size_t count);

/* These scroll at that edge. */
void screen_line_feed(screen *s);
void screen_reverse_line_feed(screen *s);

void screen_save_cursor(screen *s);
void screen_restore_cursor(screen *s);

/* These shift the rows from `first` to the last that scrolls. */
void screen_insert_rows(screen *s, size_t first, size_t count);
void screen_delete_rows(screen *s, size_t first, size_t count);

/* Deletes the first row that scrolls, and keeps its text if it is the top of the main grid. */
void screen_scroll(screen *s);

/* Empties the rows from `first` up to, but not including, `last`. */
void screen_erase_rows(screen *s, size_t first, size_t last);

/* Empties the grid. The main grid's text is kept, unless it is a terminal's frame between two clears. */
void screen_clear(screen *s);

void screen_show_alternate(screen *s, bool alternate);

/* How many rows of a grid are in use: up to the cursor or the last text. */
size_t screen_used_rows(const screen *s, const grid *of);

/* Adds a row's text, and a line feed unless it is the last in use or the next one continues it. */
void screen_copy_row(const screen *s, const grid *of, size_t row, size_t used_rows, buffer *to);
void screen_copy_grid(const screen *s, const grid *of, buffer *to);

#endif
