/* The size of a UTF-8 character in bytes, and on a screen. */
#ifndef PINSH_CHARACTER_H
#define PINSH_CHARACTER_H

#include <stddef.h>

enum { CHARACTER_MAX = 4 };

/* How many bytes of its first character `text` has. */
size_t character_present_size(const char *text, size_t size);

/* The columns that a character takes: 0, 1 or 2. */
size_t character_width(const char *text, size_t size);

#endif
