/* One row of a screen: cells that can be overwritten, erased and shifted. */
#ifndef PINSH_LINE_H
#define PINSH_LINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "text/buffer.h"
#include "terminal/style.h"

enum { CELL_TEXT_MAX = 11 };

/* A character with its combining marks. With no size it is a blank. */
typedef struct {
  char text[CELL_TEXT_MAX];
  uint8_t size;
  bool right_half; /* of the wide character before it */
  style look;
} cell;

/* All zeros is an empty line. The cells from `length` on are blank. */
typedef struct {
  cell *cells;
  size_t length, capacity;
  size_t erased;      /* the cells before this one are known to be blank */
  bool wrapped;       /* it continues the row above */
  uint64_t revisited; /* the screen's clock when the cursor last came back up to it */
} line;

/* Returns `count` cells from `column` on for the caller to fill, or NULL when memory has run out. */
cell *line_overwrite(line *row, size_t column, size_t count);

/* Adds a combining mark to the character before `column`, if there is one and it has room. */
bool line_combine(line *row, size_t column, const char *mark, size_t size);

/* Blanks the cells from `first` up to, but not including, `last`. */
void line_erase(line *row, size_t first, size_t last);

/* Shifts the cells from `column` on to the right. Those that pass `columns` are lost. */
void line_insert(line *row, size_t column, size_t count, size_t columns);

void line_delete(line *row, size_t column, size_t count);

/* Empties the line, and keeps its memory. */
void line_reset(line *row);

/* The length without the blanks at the end, nor the spaces if `spaces` are to go too. */
size_t line_trimmed_length(const line *row, bool spaces);

/* Adds the text of the cells from `first` up to `last`, with a space for each blank. */
void line_copy(const line *row, size_t first, size_t last, buffer *to);

#endif
