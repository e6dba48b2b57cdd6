#include "writer.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "thread.h"

/* A write that the pipe has no room for is held in kernel memory, so a large one goes in parts. */
enum { WRITE_LIMIT = 64 * 1024 };

typedef struct chunk {
  struct chunk *next;
  size_t size;
  char data[];
} chunk;

struct writer {
  HANDLE pipe;
  HANDLE thread;
  SRWLOCK lock; /* guards the rest */
  CONDITION_VARIABLE changed;
  chunk *first;
  chunk *last;
  bool ended;
  volatile LONG64 *delivered;
};

/* Waits for the next chunk. Returns NULL when no more will come. */
static chunk *take(writer *self) {
  AcquireSRWLockExclusive(&self->lock);
  while (!self->first && !self->ended) {
    SleepConditionVariableSRW(&self->changed, &self->lock, INFINITE, 0);
  }
  chunk *taken = self->first;
  self->first = taken ? taken->next : NULL;
  ReleaseSRWLockExclusive(&self->lock);
  return taken;
}

static void count_delivered(writer *self, size_t size) {
  FlushFileBuffers(self->pipe); /* returns once the other end has read everything */
  AcquireSRWLockExclusive(&self->lock);
  if (self->delivered) {
    *self->delivered += (LONG64)size;
  }
  ReleaseSRWLockExclusive(&self->lock);
}

static DWORD WINAPI write_queue(void *argument) {
  writer *self = argument;
  bool open = true;
  for (chunk *next = take(self); next; next = take(self)) {
    DWORD written = 0;
    for (size_t done = 0; open && done < next->size; done += written) {
      open = WriteFile(self->pipe, next->data + done, (DWORD)min(next->size - done, WRITE_LIMIT), &written, NULL);
    }
    if (open && self->delivered) {
      count_delivered(self, next->size);
    }
    free(next);
  }
  CloseHandle(self->pipe);
  return 0;
}

int writer_start(HANDLE pipe, writer **started) {
  writer *self = calloc(1, sizeof *self);
  if (self) {
    self->pipe = pipe;
    self->thread = thread_start(write_queue, self);
  }
  if (!self || !self->thread) {
    CloseHandle(pipe);
    free(self);
    return UV_ENOMEM;
  }
  *started = self;
  return 0;
}

void writer_count_delivered(writer *self, volatile LONG64 *count) {
  AcquireSRWLockExclusive(&self->lock);
  self->delivered = count;
  ReleaseSRWLockExclusive(&self->lock);
}

int writer_write(writer *self, const char *data, size_t size) {
  if (self->ended || size == 0) {
    return 0;
  }
  chunk *added = malloc(sizeof *added + size);
  if (!added) {
    return UV_ENOMEM;
  }
  added->next = NULL;
  added->size = size;
  memcpy(added->data, data, size);
  AcquireSRWLockExclusive(&self->lock);
  *(self->first ? &self->last->next : &self->first) = added;
  self->last = added;
  ReleaseSRWLockExclusive(&self->lock);
  WakeConditionVariable(&self->changed);
  return 0;
}

void writer_end(writer *self) {
  AcquireSRWLockExclusive(&self->lock);
  self->ended = true;
  ReleaseSRWLockExclusive(&self->lock);
  WakeConditionVariable(&self->changed);
}

void writer_stop(writer *self) {
  writer_count_delivered(self, NULL);
  writer_end(self);
  /* A thread that cannot be interrupted keeps what it uses. */
  if (thread_interrupt(self->thread, self->thread)) {
    CloseHandle(self->thread);
    free(self);
  }
}
