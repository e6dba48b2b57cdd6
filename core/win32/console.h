/* The engine's side of a console's helper: the pinsh executable again, which does for us what only a program on that
 * console can. It sees whether a program waits for input, and on a pseudo console it also starts the child, with the
 * console as its standard streams, and passes on its exit code. A library must not move its host to another console. */
#ifndef PINSH_CONSOLE_H
#define PINSH_CONSOLE_H

#include "board.h"
#include "os/process.h"

typedef struct {
  board *shared; /* NULL until the helper is started */
  HANDLE mapping;
  LONG64 bytes_typed;
} console_link;

/* For these two the link is zeroed before, and closed also when they fail. The caller owns `*helper`. */
int console_start_child(console_link *link, const process_options *options, void *pseudo_console, HANDLE job,
                        HANDLE *helper);
int console_join(console_link *link, const char *helper_path, DWORD child_id, HANDLE job, HANDLE *helper);

/* Has the helper press Ctrl-C, after the bytes typed so far. */
void console_press_ctrl_c(console_link *link);

/* The helper's last finding. It looks again after each call, and five times a second. */
bool console_wants_input(const console_link *link);

void console_close(console_link *link);

#endif
