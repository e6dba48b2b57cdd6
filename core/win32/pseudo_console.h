/* ConPTY, which Windows has had since version 1809 of Windows 10. */
#ifndef PINSH_PSEUDO_CONSOLE_H
#define PINSH_PSEUDO_CONSOLE_H

#include <stdbool.h>
#include <uv.h>

/* The console takes its own copies of the two pipes. UV_ENOSYS on an older Windows. */
int pseudo_console_open(int columns, int rows, HANDLE input, HANDLE output, void **opened);

/* Never blocks. The console ends the programs that are still on it, draws what is left, and closes its output. */
void pseudo_console_close(void *console);

/* False under Wine, whose console ends when it reads that byte. */
bool pseudo_console_reads_ctrl_c(void);

#endif
