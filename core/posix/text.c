#include "os/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "text/utf8.h"

static const char REPLACEMENT[3] = "\xEF\xBF\xBD";

ptrdiff_t text_decode(text_encoding encoding, const char *bytes, size_t size, char *out, bool *lossy) {
  if (encoding == TEXT_UTF8) {
    return (ptrdiff_t)utf8_repair(bytes, size, out, lossy);
  }
  /* The code pages that Windows means by these names. */
  static const char *const CHARSETS[] = {"UTF-8", "CP936", "CP932", "CP1252", "UTF-16LE"};
  iconv_t converter = iconv_open("UTF-8", CHARSETS[encoding]);
  if ((intptr_t)converter == -1) {
    return -errno;
  }
  char *from = (char *)bytes;
  const char *end = bytes + size;
  char *to = out;
  size_t room = TEXT_DECODED_MAX(size);
  while (from < end) {
    size_t left = (size_t)(end - from);
    iconv(converter, &from, &left, &to, &room);
    if (from < end) {
      memcpy(to, REPLACEMENT, sizeof REPLACEMENT);
      to += sizeof REPLACEMENT;
      room -= sizeof REPLACEMENT;
      from += encoding == TEXT_UTF16LE && end - from > 1 ? 2 : 1;
      *lossy = true;
    }
  }
  iconv_close(converter);
  return to - out;
}
