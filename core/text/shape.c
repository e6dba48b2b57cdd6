#include "text/shape.h"

#include <stdlib.h>

#include "text/bytes.h"

enum { REACH = 300, NAME = 0x100, FIRST_CAPACITY = 256 };

typedef struct {
  uint32_t hash;
  unsigned last;
} hasher;

/* Leaves out repeats, so that the length of a ruler or of a run of names makes no difference. */
static void mix(hasher *state, unsigned value) {
  if (value != state->last) {
    state->hash = (state->hash ^ value) * 0x01000193U;
  }
  state->last = value;
}

static bool is_separator(char byte) {
  return byte == '_' || byte == '.' || byte == '/' || byte == '\\' || byte == ':';
}

static bool is_token_byte(char byte) {
  return is_alphanumeric(byte) || is_separator(byte) || byte == '-';
}

/* Whether a token is in quotes, has a digit, or has parts, as src/a, a.b, a::b, a_b and aB do. A dotted label such as
 * "java.io.IOException:" says what went wrong, so it is no name. */
static bool is_name(const char *text, size_t size, size_t start, size_t end) {
  bool is_quoted = start > 0 && end < size &&
                   is_one_of(text[start - 1], "'\"`\x98\x9C") && /* the last bytes of ‘ and “ */
                   is_one_of(text[end], "'\"`\xE2");
  bool is_label = text[end - 1] == ':';
  for (size_t at = start; at < end; at++) {
    bool joins = at + 1 < end && is_separator(text[at]) && !(is_label && text[at] == '.');
    bool is_hump = is_upper(text[at]) && is_lower(text[start]) && !is_label;
    if (is_digit(text[at]) || joins || is_hump) {
      return true;
    }
  }
  return is_quoted;
}

uint32_t shape_of(const char *text, size_t size, line_class class) {
  hasher state = {0x811C9DC5U, 0};
  mix(&state, NAME + 1 + class);
  size = least(size, REACH);
  for (size_t at = 0; at < size;) {
    size_t end = at;
    while (end < size && is_token_byte(text[end])) {
      end++;
    }
    if (end > at && is_name(text, size, at, end)) {
      mix(&state, NAME);
      at = end;
      continue;
    }
    for (end += end == at; at < end; at++) {
      if (!is_blank(text[at])) {
        mix(&state, (unsigned char)text[at]);
      }
    }
  }
  return state.hash | (state.hash == 0);
}

static shape_count *slot_for(const shape_table *table, uint32_t shape) {
  size_t index = (shape ^ shape >> 16) & (table->capacity - 1);
  while (table->slots[index].shape != 0 && table->slots[index].shape != shape) {
    index = (index + 1) & (table->capacity - 1);
  }
  return &table->slots[index];
}

static bool grow(shape_table *table) {
  shape_table larger = {.used = table->used, .capacity = table->capacity > 0 ? 2 * table->capacity : FIRST_CAPACITY};
  larger.slots = calloc(larger.capacity, sizeof *larger.slots);
  if (!larger.slots) {
    return false;
  }
  for (size_t index = 0; index < table->capacity; index++) {
    if (table->slots[index].shape != 0) {
      *slot_for(&larger, table->slots[index].shape) = table->slots[index];
    }
  }
  free(table->slots);
  *table = larger;
  return true;
}

shape_count *shape_table_find(shape_table *table, uint32_t shape) {
  if (2 * table->used >= table->capacity && !grow(table)) {
    return NULL;
  }
  shape_count *slot = slot_for(table, shape);
  table->used += slot->shape == 0;
  slot->shape = shape;
  return slot;
}

void shape_table_free(shape_table *table) {
  free(table->slots);
  *table = (shape_table){0};
}
