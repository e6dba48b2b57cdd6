#include "reader.h"

#include <stdbool.h>
#include <stdlib.h>

#include "thread.h"

enum { BUFFER_SIZE = 64 * 1024 };

/* The thread and the loop take turns with the buffer: `resumed` hands it to the thread, and `parked` hands it back. */
struct input_reader {
  uv_async_t wake;
  HANDLE source;
  HANDLE thread;
  HANDLE resumed;
  HANDLE parked;
  input_fn on_data;
  void *user;
  bool reading; /* it is the thread's turn, or the loop has yet to see that the turn is over */
  bool ended;
  SRWLOCK lock; /* guards `stopped`, and keeps `wake` open while the thread uses it */
  bool stopped;
  DWORD size;
  char buffer[BUFFER_SIZE];
};

static DWORD WINAPI read_in_turns(void *argument) {
  input_reader *self = argument;
  for (;;) {
    WaitForSingleObject(self->resumed, INFINITE);
    if (self->stopped) {
      return 0;
    }
    self->size = 0;
    if (ReadFile(self->source, self->buffer, BUFFER_SIZE, &self->size, NULL)) {
      /* On a pipe, nothing read means that nothing was written, not that the writer has gone. */
      self->ended = self->size == 0 && GetFileType(self->source) != FILE_TYPE_PIPE;
    } else {
      self->ended = GetLastError() != ERROR_OPERATION_ABORTED && GetLastError() != ERROR_MORE_DATA;
    }
    AcquireSRWLockExclusive(&self->lock);
    SetEvent(self->parked);
    if (!self->stopped) {
      uv_async_send(&self->wake);
    }
    ReleaseSRWLockExclusive(&self->lock);
  }
}

static void deliver(input_reader *self) {
  if (self->size > 0) {
    self->on_data(self->user, self->buffer, self->size);
  }
}

/* Ends the loop's turn. */
static void resume(input_reader *self) {
  if (self->stopped) {
    return;
  }
  if (self->ended) {
    self->on_data(self->user, self->buffer, 0);
    return;
  }
  self->reading = true;
  SetEvent(self->resumed);
}

static void on_wake(uv_async_t *wake) {
  input_reader *self = wake->data;
  if (self->reading && WaitForSingleObject(self->parked, 0) == WAIT_OBJECT_0) {
    self->reading = false;
    deliver(self);
    resume(self);
  }
}

void reader_drain(input_reader *self) {
  /* Every call on the handle would queue behind a blocked read, so that read has to end first. */
  if (!self->reading || !thread_interrupt(self->thread, self->parked)) {
    return;
  }
  self->reading = false;
  DWORD waiting = 0;
  PeekNamedPipe(self->source, NULL, 0, NULL, &waiting, NULL);
  deliver(self);
  while (waiting > 0 && !self->stopped &&
         ReadFile(self->source, self->buffer, min(waiting, BUFFER_SIZE), &self->size, NULL)) {
    waiting -= self->size;
    deliver(self);
  }
  resume(self);
}

static void on_closed(uv_handle_t *wake) {
  free(wake->data);
}

void reader_stop(input_reader *self) {
  AcquireSRWLockExclusive(&self->lock);
  self->stopped = true;
  ReleaseSRWLockExclusive(&self->lock);
  SetEvent(self->resumed);
  if (self->thread && !thread_interrupt(self->thread, self->thread)) {
    /* The read cannot be cancelled, so the thread keeps what it uses. */
    uv_close((uv_handle_t *)&self->wake, NULL);
    return;
  }
  CloseHandle(self->thread);
  CloseHandle(self->resumed);
  CloseHandle(self->parked);
  CloseHandle(self->source);
  uv_close((uv_handle_t *)&self->wake, on_closed);
}

int reader_start(uv_loop_t *loop, HANDLE source, input_fn on_data, void *user, input_reader **started) {
  input_reader *self = calloc(1, sizeof *self);
  if (!self) {
    CloseHandle(source);
    return UV_ENOMEM;
  }
  uv_async_init(loop, &self->wake, on_wake);
  self->wake.data = self;
  self->source = source;
  self->on_data = on_data;
  self->user = user;
  self->reading = true;
  self->resumed = CreateEventW(NULL, FALSE, TRUE, NULL);
  self->parked = CreateEventW(NULL, FALSE, FALSE, NULL);
  self->thread = self->resumed && self->parked ? thread_start(read_in_turns, self) : NULL;
  if (!self->thread) {
    reader_stop(self);
    return UV_ENOMEM;
  }
  *started = self;
  return 0;
}
