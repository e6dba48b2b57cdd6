/* The whole life of the helper that pinsh runs on a child's console on Windows. See win32/console.h. */
#ifndef PINSH_CONSOLE_HELPER_H
#define PINSH_CONSOLE_HELPER_H

/* The first of the executable's two arguments in such a process. Internal. */
#define CONSOLE_HELPER_ARGUMENT "--console-helper"

/* Takes the second argument, and returns an exit code. */
int console_helper_main(const char *board_handle);

#endif
