/* Reads a handle that can only block, such as an anonymous pipe, on a thread of its own. libuv's pool has too few. */
#ifndef PINSH_READER_H
#define PINSH_READER_H

#include "os/system.h"

/* As system_read_input, for any handle. The reader owns `source` from here on, also when it fails to start. */
int reader_start(uv_loop_t *loop, HANDLE source, input_fn on_data, void *user, input_reader **started);

/* Delivers what a pipe holds now, before it returns. Not for use inside the reader's own callback. */
void reader_drain(input_reader *self);

/* Releases the reader. No callback runs after it. */
void reader_stop(input_reader *self);

#endif
