/* Writes to a pipe that can only block, from a queue, on a thread of its own. */
#ifndef PINSH_WRITER_H
#define PINSH_WRITER_H

#include <stddef.h>
#include <uv.h>

typedef struct writer writer;

/* The writer owns `pipe` from here on, also when it fails to start. */
int writer_start(HANDLE pipe, writer **started);

/* From now until writer_stop, adds to `*count` the bytes that the other end has read. */
void writer_count_delivered(writer *self, volatile LONG64 *count);

/* Queues a copy of the bytes. They are dropped if the other end has closed. */
int writer_write(writer *self, const char *data, size_t size);

/* Closes the pipe once the queue is written. */
void writer_end(writer *self);

/* Drops the queue and releases the writer. */
void writer_stop(writer *self);

#endif
