#include "text/boundary.h"

#include "text/utf8.h"

/* In GBK and Shift JIS, a byte below this is never the second half of a character. */
enum { FIRST_TRAIL_BYTE = 0x40 };

size_t boundary_broken_start(const char *raw, size_t size, uint64_t offset, text_encoding encoding) {
  const unsigned char *bytes = (const unsigned char *)raw;
  size_t count = 0;
  if (encoding == TEXT_UTF8) {
    while (count < size && count < 3 && utf8_is_continuation(bytes[count])) {
      count++;
    }
  } else if (encoding == TEXT_UTF16LE && size > 0) {
    count = offset % 2;
    count += count + 1 < size && (bytes[count + 1] & 0xFC) == 0xDC ? 2 : 0;
  } else if (encoding == TEXT_GBK || encoding == TEXT_SHIFT_JIS) {
    while (count < size && bytes[count] >= FIRST_TRAIL_BYTE) {
      count++;
    }
    /* With no such byte, take it all for two-byte characters. */
    count = count < size ? count : size % 2;
  }
  return count;
}

/* The size of the character that starts with `lead`, whose next byte is `next`. */
static size_t character_size(unsigned char lead, unsigned char next, text_encoding encoding) {
  switch (encoding) {
  case TEXT_UTF8:
    return utf8_size(lead);
  case TEXT_UTF16LE:
    return (next & 0xFC) == 0xD8 ? 4 : 2;
  case TEXT_GBK:
    return lead > 0x80 ? 2 : 1;
  case TEXT_SHIFT_JIS:
    return lead > 0x80 && (lead < 0xA0 || lead >= 0xE0) ? 2 : 1;
  default:
    return 1;
  }
}

size_t boundary_whole_size(const char *raw, size_t size, text_encoding encoding) {
  const unsigned char *bytes = (const unsigned char *)raw;
  size_t at = encoding == TEXT_UTF8 && size > 3 ? size - 3 : 0; /* only UTF-8 can be read from anywhere */
  while (at < size) {
    size_t length = character_size(bytes[at], at + 1 < size ? bytes[at + 1] : 0, encoding);
    if (length > size - at) {
      break;
    }
    at += length;
  }
  return at;
}
