/* What a program's bytes do to a screen, and what its queries are answered: the part of xterm that programs use. */
#ifndef PINSH_TERMINAL_H
#define PINSH_TERMINAL_H

#include "text/character.h"
#include "text/escape.h"
#include "terminal/screen.h"

/* A longer sequence is skipped, and an answer that does not fit is not given. */
enum { TERMINAL_SEQUENCE_MAX = 128, TERMINAL_ANSWERS_MAX = 1024 };

/* To make one, set it all to zero and then open its screen. */
typedef struct {
  screen screen;
  bool application_keys, cursor_hidden, draws_lines;
  bool just_homed; /* the last thing done was an absolute move to the top left */

  char answers[TERMINAL_ANSWERS_MAX]; /* for the owner to send to the program, and empty */
  size_t answers_size;

  /* What a write left unfinished. */
  escape_state state;
  char sequence[TERMINAL_SEQUENCE_MAX]; /* after its ESC */
  size_t sequence_size;
  char partial[CHARACTER_MAX];
  size_t partial_size;
} terminal;

void terminal_write(terminal *t, const char *bytes, size_t size);

/* Nothing more will be written: shows the bytes of an unfinished character. */
void terminal_end(terminal *t);

#endif
