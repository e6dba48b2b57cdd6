#include "terminal/line.h"

#include <stdlib.h>
#include <string.h>

static bool reserve(line *row, size_t length) {
  if (length > row->capacity) {
    cell *cells = realloc(row->cells, 2 * length * sizeof *cells);
    if (!cells) {
      return false;
    }
    row->cells = cells;
    row->capacity = 2 * length;
  }
  return true;
}

static void blank(line *row, size_t first, size_t last) {
  if (first < last) {
    memset(row->cells + first, 0, (last - first) * sizeof(cell));
  }
}

/* A wide character that loses one half loses both. */
static void split_at(line *row, size_t column) {
  if (column < row->length && row->cells[column].right_half) {
    blank(row, column - 1, column + 1);
  }
}

cell *line_overwrite(line *row, size_t column, size_t count) {
  size_t end = column + count;
  if (!reserve(row, end)) {
    return NULL;
  }
  split_at(row, column);
  split_at(row, end);
  blank(row, row->length, column);
  row->length = end > row->length ? end : row->length;
  row->erased = column < row->erased ? column : row->erased;
  return row->cells + column;
}

bool line_combine(line *row, size_t column, const char *mark, size_t size) {
  if (column == 0 || column > row->length) {
    return false;
  }
  cell *base = &row->cells[column - 1];
  base -= base->right_half;
  if (base->size == 0 || base->size + size > CELL_TEXT_MAX) {
    return false;
  }
  memcpy(base->text + base->size, mark, size);
  base->size += (uint8_t)size;
  return true;
}

void line_erase(line *row, size_t first, size_t last) {
  split_at(row, first);
  if (last >= row->length) {
    row->length = first < row->length ? first : row->length;
    return;
  }
  split_at(row, last);
  blank(row, first > row->erased ? first : row->erased, last);
  if (first == 0 && last > row->erased) {
    row->erased = last;
  }
}

void line_insert(line *row, size_t column, size_t count, size_t columns) {
  line_erase(row, column + count < columns ? columns - count : column, SIZE_MAX);
  if (column < row->length && reserve(row, row->length + count)) {
    split_at(row, column);
    memmove(row->cells + column + count, row->cells + column, (row->length - column) * sizeof(cell));
    blank(row, column, column + count);
    row->length += count;
  }
}

void line_delete(line *row, size_t column, size_t count) {
  line_erase(row, column, column + count);
  if (column < row->length) {
    row->length -= count;
    memmove(row->cells + column, row->cells + column + count, (row->length - column) * sizeof(cell));
    row->erased = 0;
  }
}

void line_reset(line *row) {
  *row = (line){.cells = row->cells, .capacity = row->capacity};
}

size_t line_trimmed_length(const line *row, bool spaces) {
  size_t length = row->length;
  for (; length > 0; length--) {
    const cell *last = &row->cells[length - 1];
    bool is_blank = last->size == 0 && !last->right_half;
    if (!is_blank && !(spaces && last->size == 1 && last->text[0] == ' ')) {
      break;
    }
  }
  return length;
}

void line_copy(const line *row, size_t first, size_t last, buffer *to) {
  char *start = buffer_reserve(to, (last - first) * sizeof(cell));
  if (!start) {
    return;
  }
  char *out = start;
  const cell *cells = row->cells;
  size_t stored = last < row->length ? last : row->length;
  size_t column = first;
  for (; column < stored; column++) {
    cell shown = cells[column];
    if (shown.size > 0) {
      memcpy(out, &cells[column], sizeof shown); /* a fixed size is much faster than the true one */
      out += shown.size;
    } else if (!shown.right_half) {
      *out++ = ' ';
    }
  }
  for (; column < last; column++) {
    *out++ = ' ';
  }
  to->size += (size_t)(out - start);
}
