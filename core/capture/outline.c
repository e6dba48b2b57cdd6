#include "capture/outline.h"

#include <string.h>

/* 4 GiB of a stream, in half a megabyte. */
enum { MOST_BLOCKS = 128 * 1024 };

size_t outline_count_feeds(const char *bytes, size_t size) {
  enum { STRETCH = 240 }; /* its count fits a byte, so the compiler can vectorize with the narrowest lanes */
  size_t feeds = 0;
  size_t at = 0;
  for (; size - at >= STRETCH; at += STRETCH) {
    unsigned char count = 0;
    for (size_t offset = 0; offset < STRETCH; offset++) {
      count += bytes[at + offset] == '\n';
    }
    feeds += count;
  }
  for (; at < size; at++) {
    feeds += bytes[at] == '\n';
  }
  return feeds;
}

/* Searches the bytes on both sides of the seam, and moves the seam past `data`. */
static bool alarm_at_seam(outline *shape, const char *data, size_t size) {
  char joined[2 * OUTLINE_SEAM];
  size_t taken = size < OUTLINE_SEAM ? size : OUTLINE_SEAM;
  memcpy(joined, shape->seam, OUTLINE_SEAM);
  memcpy(joined + OUTLINE_SEAM, data, taken);
  memcpy(shape->seam, size < OUTLINE_SEAM ? joined + size : data + size - OUTLINE_SEAM, OUTLINE_SEAM);
  return alarm_in_bulk(joined, OUTLINE_SEAM + taken);
}

static void end_block(outline *shape) {
  if (shape->blocks.size < MOST_BLOCKS * sizeof(outline_block) && !shape->blocks.failed) {
    buffer_add(&shape->blocks, (const char *)&shape->current, sizeof(outline_block));
  }
  shape->current = (outline_block){0};
  shape->filled = 0;
}

void outline_add(outline *shape, const char *data, size_t size, bool searched) {
  while (size > 0) {
    size_t taken = size < OUTLINE_BLOCK - shape->filled ? size : OUTLINE_BLOCK - shape->filled;
    size_t feeds = outline_count_feeds(data, taken);
    shape->feeds += feeds;
    shape->current.feeds += (uint16_t)feeds;
    if (searched && (alarm_at_seam(shape, data, taken) || (!shape->current.alarm && alarm_in_bulk(data, taken)))) {
      shape->current.alarm = true;
    }
    shape->filled += taken;
    if (shape->filled == OUTLINE_BLOCK) {
      end_block(shape);
    }
    data += taken;
    size -= taken;
  }
}

const outline_block *outline_at(const outline *shape, uint64_t index) {
  return index < shape->blocks.size / sizeof(outline_block) ? (const outline_block *)shape->blocks.bytes + index : NULL;
}

void outline_free(outline *shape) {
  buffer_free(&shape->blocks);
  *shape = (outline){0};
}
