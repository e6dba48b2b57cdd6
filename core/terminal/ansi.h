/* A call's text as a terminal would leave it: no escapes, and whatever repaints itself at its last frame. */
#ifndef PINSH_ANSI_H
#define PINSH_ANSI_H

#include "text/buffer.h"

/* Cursor movement can add blanks and empty lines, but no more in all than the text has bytes, and this many. */
enum { ANSI_SPARE_BLANKS = 1024 };

/* How many lines back a repaint can reach. */
enum { ANSI_TALLEST_DISPLAY = 200 };

/* Whether the text moves the cursor to other lines than the next, as a display of several lines does. */
bool ansi_changes_rows(const char *text, size_t size);

/* Whether rendering would leave the text as it is, for want of a control character. */
bool ansi_is_plain(const char *text, size_t size);

/* Renders UTF-8 text. The caller frees the result. */
buffer ansi_render(const char *text, size_t size);

#endif
