/* UTF-8 is checked here, not by the platform: its converters stop at each bad byte, which is slow on binary output. */
#ifndef PINSH_UTF8_H
#define PINSH_UTF8_H

#include <stdbool.h>
#include <stddef.h>

bool utf8_is_valid(const char *bytes, size_t size);

/* text_decode for UTF-8: each bad byte becomes U+FFFD. */
size_t utf8_repair(const char *bytes, size_t size, char *out, bool *lossy);

#endif
