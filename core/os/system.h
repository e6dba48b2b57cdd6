/* What the engine needs from the system and libuv does not offer. Implemented in posix/ and win32/. */
#ifndef PINSH_SYSTEM_H
#define PINSH_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <uv.h>

/* "linux" or "win32", and "x64" or "arm64": the names of a payload's folder. */
extern const char *const system_platform;
extern const char *const system_arch;

/* Readies the executable: returns its arguments as UTF-8, and makes its standard streams carry bytes unchanged. */
char **system_enter_main(int *argc, char **argv);

/* Readies a thread that will run a loop: a write to a closed pipe must fail there, not end the process. */
void system_enter_thread(void);

typedef struct {
  void (*run)(void *user);
  void *user;
} system_task;

/* Runs two short tasks and waits for both: `here` on this thread, and `beside` on another processor if it can. */
void system_run_both(system_task here, system_task beside);

bool system_process_exists(int pid);

/* Maps in the pages of memory that is about to be used, if that is quicker than a fault for each. */
void system_prefault(void *start, size_t size);

/* Hands the C library's free memory back to the system. */
void system_release_memory(void);

/* A reader of the executable's own stdin, whatever that is: pipe, socket, file or terminal. `on_input` runs on the
 * loop's thread, with a size of 0 at the end of input, and may stop the reader. */
typedef struct input_reader input_reader;
typedef void (*input_fn)(void *user, const char *data, size_t size);

int system_read_input(uv_loop_t *loop, input_fn on_input, void *user, input_reader **started);

/* Releases the reader. No callback runs after it. */
void system_stop_input(input_reader *reader);

#endif
