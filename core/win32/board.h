/* The memory that the engine shares with a console's helper. Neither ever waits for the other. */
#ifndef PINSH_BOARD_H
#define PINSH_BOARD_H

#include <uv.h>

enum { BOARD_TEXT_ROOM = 32 * 1024, BOARD_NOT_WAITING = -1 };

typedef struct {
  /* From the engine, before the helper starts. */
  HANDLE wake;                      /* an inherited event */
  wchar_t program[BOARD_TEXT_ROOM]; /* empty if the helper is to join the console of a running child */
  wchar_t command_line[BOARD_TEXT_ROOM];

  /* From whichever starts the child. */
  volatile DWORD child_id;

  /* From the engine. */
  volatile LONG64 bytes_delivered; /* typed, and read by the console */
  volatile LONG64 presses_asked;   /* of Ctrl-C, by the helper */
  volatile LONG64 press_after;     /* not before this many bytes are delivered */

  /* From the helper: while a program waits for input, the bytes and presses that it had by then. */
  volatile LONG64 waiting_after;
} board;

#endif
