/* How text looks, as far as telling one look from another needs. */
#ifndef PINSH_STYLE_H
#define PINSH_STYLE_H

#include <stddef.h>
#include <stdint.h>

/* The bits of a digest that have a meaning. */
enum { STYLE_REVERSE = 1, STYLE_DIM = 2, STYLE_BOLD = 4, STYLE_UNDERLINE = 8 };

/* All zeros is plain text. */
typedef struct {
  uint32_t foreground, background;
  uint16_t attributes;
} style;

/* Applies the parameters of an SGR sequence. */
void style_apply(style *pen, const size_t *parameters, size_t count);

/* The attributes, and above them a hash of the colours: 0 for plain text. */
uint16_t style_digest(const style *pen);

#endif
