/* The size of a UTF-8 character in bytes, and on a screen. */
#ifndef PINSH_CHARACTER_H
#define PINSH_CHARACTER_H

#include <stddef.h>

enum { CHARACTER_MAX = 4 };

/* How many bytes the character that starts with `lead` has when it is whole. */
size_t character_whole_size(char lead);

/* How many of those bytes are at the start of `text`. */
size_t character_present_size(const char *text, size_t size);

/* The columns that a character takes: 0, 1 or 2. */
size_t character_width(const char *text, size_t size);

#endif
