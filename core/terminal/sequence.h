/* What each escape sequence means. */
#ifndef PINSH_SEQUENCE_H
#define PINSH_SEQUENCE_H

#include "terminal/terminal.h"

/* `body` is what follows the ESC, and is not empty. A sequence that is unknown or broken off does nothing. */
void sequence_obey(terminal *t, const char *body, size_t size);

/* Whether a sequence can take the cursor of an endless screen to another row than the next. */
bool sequence_changes_row(const char *body, size_t size);

#endif
