/* Whether processes are waiting for a terminal's input, by the system calls that their threads are blocked in. */
#ifndef PINSH_WAITING_H
#define PINSH_WAITING_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct {
  bool running;  /* a thread is not blocked at all, and the rest was not looked at */
  bool hidden;   /* we lack the right to trace one of them */
  bool reading;  /* a thread is blocked on the terminal */
  bool briefly;  /* it will go on by itself within a second */
  bool by_epoll; /* it waits in epoll, whose list may have a descriptor that the program no longer reads */
} waiting_signs;

waiting_signs waiting_look(const int *ids, size_t count, dev_t terminal);

#endif
