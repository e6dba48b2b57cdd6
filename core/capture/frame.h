/* Finds the end of a call in a stream: a marker, then a trailer that ends with a NUL. */
#ifndef PINSH_FRAME_H
#define PINSH_FRAME_H

#include <stdbool.h>
#include <stddef.h>

enum { FRAME_MARKER_MAX = 64, FRAME_TRAILER_MAX = 64 * 1024 };

typedef void (*frame_output_fn)(void *user, const char *data, size_t size);

/* When it is all zeros it expects no marker, and passes everything on. */
typedef struct {
  char marker[FRAME_MARKER_MAX];
  size_t marker_size;
  size_t matched; /* bytes of the marker seen, and held back */
  char *trailer;  /* cut at FRAME_TRAILER_MAX */
  size_t trailer_size;
} frame;

/* Starts a frame. The marker's first byte must not occur in it again; false if it does, or if it is too long. */
bool frame_expect(frame *scanner, const char *marker, size_t size);

/* Passes on the output in `data`, and returns how many bytes it read. It stops early at the end of the frame; then it
 * sets `ended`, the trailer is whole, and no marker is expected any more. */
size_t frame_scan(frame *scanner, const char *data, size_t size, frame_output_fn output, void *user, bool *ended);

/* The stream has ended without a marker: passes on what was held back as the possible start of one. */
void frame_abandon(frame *scanner, frame_output_fn output, void *user);

void frame_free(frame *scanner);

#endif
