#include "capture/line_index.h"

#include "text/bytes.h"

/* 4 GiB of a stream, in a quarter of a megabyte. */
enum { MOST_BLOCKS = 128 * 1024 };

size_t count_feeds(const char *bytes, size_t size) {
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

static void end_block(line_index *index) {
  if (index->blocks.size < MOST_BLOCKS * sizeof index->current && !index->blocks.failed) {
    buffer_add(&index->blocks, (const char *)&index->current, sizeof index->current);
  }
  index->current = 0;
  index->filled = 0;
}

void line_index_add(line_index *index, const char *data, size_t size) {
  while (size > 0) {
    size_t taken = least(size, LINE_INDEX_BLOCK - index->filled);
    size_t feeds = count_feeds(data, taken);
    index->feeds += feeds;
    index->current += (uint16_t)feeds;
    index->filled += taken;
    if (index->filled == LINE_INDEX_BLOCK) {
      end_block(index);
    }
    data += taken;
    size -= taken;
  }
}

const uint16_t *line_index_at(const line_index *index, uint64_t block) {
  return block < index->blocks.size / sizeof(uint16_t) ? (const uint16_t *)index->blocks.bytes + block : NULL;
}

void line_index_free(line_index *index) {
  buffer_free(&index->blocks);
  *index = (line_index){0};
}
