#include "terminal/style.h"

enum { BY_INDEX = 5, BY_RGB = 2 };

/* Folds "38;5;N" or "38;2;R;G;B" into one number, and returns how many parameters that is. */
static size_t read_colour(const size_t *parameters, size_t count, uint8_t *colour) {
  size_t used = 1;
  if (count > 1 && (parameters[1] == BY_INDEX || parameters[1] == BY_RGB)) {
    used = parameters[1] == BY_INDEX ? 3 : 5;
  }
  size_t hash = 0;
  for (size_t at = 2; at < used && at < count; at++) {
    hash = hash * 31 + parameters[at];
  }
  *colour = (uint8_t)(1 + hash % UINT8_MAX);
  return used;
}

static void apply_one(style *pen, size_t code) {
  static const uint8_t SET_BY[] = {[1] = STYLE_BOLD, [2] = STYLE_DIM, [4] = STYLE_UNDERLINE, [7] = STYLE_REVERSE};
  if (code == 0) {
    *pen = (style){0};
  } else if (code <= 7) {
    pen->attributes |= SET_BY[code];
  } else if (code == 22) {
    pen->attributes &= ~(STYLE_BOLD | STYLE_DIM);
  } else if (code == 24 || code == 27) {
    pen->attributes &= ~SET_BY[code - 20];
  } else if (code / 10 == 3 || code / 10 == 9) {
    pen->foreground = code == 39 ? 0 : (uint8_t)code;
  } else if (code / 10 == 4 || code / 10 == 10) {
    pen->background = code == 49 ? 0 : (uint8_t)code;
  }
}

void style_apply(style *pen, const size_t *parameters, size_t count) {
  uint8_t of_underline = 0;
  size_t at = 0;
  while (at < count) {
    if (parameters[at] == 38) {
      at += read_colour(parameters + at, count - at, &pen->foreground);
    } else if (parameters[at] == 48) {
      at += read_colour(parameters + at, count - at, &pen->background);
    } else if (parameters[at] == 58) {
      at += read_colour(parameters + at, count - at, &of_underline);
    } else {
      apply_one(pen, parameters[at++]);
    }
  }
}
