/* How text looks, as far as telling one look from another needs. */
#ifndef PINSH_STYLE_H
#define PINSH_STYLE_H

#include <stddef.h>
#include <stdint.h>

enum { STYLE_REVERSE = 1, STYLE_DIM = 2, STYLE_BOLD = 4, STYLE_UNDERLINE = 8 };

/* All zeros is plain text. A colour is only a hash, which is never 0. */
typedef struct {
  uint8_t attributes, foreground, background;
} style;

/* Applies the parameters of an SGR sequence. */
void style_apply(style *pen, const size_t *parameters, size_t count);

#endif
