/* Bytes to UTF-8, by the platform's converter. Implemented in posix/ and win32/. */
#ifndef PINSH_TEXT_H
#define PINSH_TEXT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { TEXT_UTF8, TEXT_GBK, TEXT_SHIFT_JIS, TEXT_WINDOWS_1252, TEXT_UTF16LE } text_encoding;

/* The room that text_decode needs for `size` bytes: each may become U+FFFD. */
#define TEXT_DECODED_MAX(size) ((size_t)3 * (size) + 4)

/* Writes UTF-8 to `out` and returns its size, or a negative libuv error. Bad bytes become U+FFFD and set `lossy`. */
ptrdiff_t text_decode(text_encoding encoding, const char *bytes, size_t size, char *out, bool *lossy);

#endif
