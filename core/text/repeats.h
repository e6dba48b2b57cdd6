/* Most floods are one line over and over, with other numbers, and comparing is several times faster than searching. */
#ifndef PINSH_REPEATS_H
#define PINSH_REPEATS_H

#include <stdbool.h>
#include <stddef.h>

/* How many of these bytes are like those `period` before them. It compares whole blocks, so there may be a few more.
 * One digit is like any other, unless `digits_count`. */
size_t repeats_size(const char *bytes, size_t size, size_t period, bool digits_count);

#endif
