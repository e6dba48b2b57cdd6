#include "os/text.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "text/utf8.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

static const UINT code_pages[] = {
    [TEXT_GBK] = 936,
    [TEXT_SHIFT_JIS] = 932,
    [TEXT_WINDOWS_1252] = 1252,
};

/* Windows turns a bad byte into an ordinary character such as "?", so each is converted alone. */
static int widen_by_character(UINT page, const char *bytes, int size, wchar_t *wide) {
  int length = 0;
  for (int at = 0; at < size; length++) {
    int width = IsDBCSLeadByteEx(page, (BYTE)bytes[at]) && at + 1 < size ? 2 : 1;
    if (MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes + at, width, wide + length, 1) == 0) {
      wide[length] = REPLACEMENT_CHARACTER;
      width = 1;
    }
    at += width;
  }
  return length;
}

/* Writes at most `size` units of UTF-16 and returns their number. */
static int widen(text_encoding encoding, const char *bytes, int size, wchar_t *wide, bool *lossy) {
  if (encoding == TEXT_UTF16LE) {
    memcpy(wide, bytes, (size_t)size);
    if (size % 2 != 0) {
      wide[size / 2] = REPLACEMENT_CHARACTER;
      *lossy = true;
    }
    return (size + 1) / 2;
  }
  UINT page = code_pages[encoding];
  int length = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, size, wide, size);
  if (length > 0) {
    return length;
  }
  *lossy = true;
  return widen_by_character(page, bytes, size, wide);
}

ptrdiff_t text_decode(text_encoding encoding, const char *bytes, size_t size, char *out, bool *lossy) {
  *lossy = false;
  if (size == 0) {
    return 0;
  }
  if (encoding == TEXT_UTF8) {
    return (ptrdiff_t)utf8_repair(bytes, size, out, lossy);
  }
  if (TEXT_DECODED_MAX(size) > INT_MAX) {
    return UV_E2BIG;
  }
  wchar_t *wide = malloc(size * sizeof *wide);
  if (!wide) {
    return UV_ENOMEM;
  }
  int length = widen(encoding, bytes, (int)size, wide, lossy);
  int room = (int)TEXT_DECODED_MAX(size);
  int written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, length, out, room, NULL, NULL);
  if (written == 0) { /* half of a surrogate pair */
    *lossy = true;
    written = WideCharToMultiByte(CP_UTF8, 0, wide, length, out, room, NULL, NULL);
  }
  free(wide);
  return written;
}
