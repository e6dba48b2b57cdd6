#include "capture/record.h"

#include <string.h>

#include "text/bytes.h"

enum { HEAD_SIZE = 16 * 1024 };

static void keep_head(record *stream, const char *data, size_t size) {
  buffer *head = &stream->head;
  if (head->size == 0 && stream->kept.size > 0) {
    buffer_add(head, stream->kept.bytes, least(stream->kept.size, HEAD_SIZE));
  }
  if (head->size == stream->kept.total) {
    buffer_add(head, data, least(size, HEAD_SIZE - head->size));
  }
}

void record_add(record *stream, const char *data, size_t size) {
  bool overflows = stream->kept.total + size > stream->kept.limit;
  if (overflows && stream->head.size < HEAD_SIZE && !stream->head.failed) {
    keep_head(stream, data, size);
  }
  line_index_add(&stream->lines, data, size);
  if (!overflows || spill_takes_more(&stream->saved)) { /* what is not kept cannot be shown */
    failure_index_add(&stream->failures, data, size);
  }
  spill_add(&stream->saved, data, size);
  tail_add(&stream->kept, data, size);
}

void record_index_failures(record *stream, const vocabulary *words) {
  if (!stream->failures.words && record_tail_start(stream) == 0) {
    stream->failures.words = words;
    failure_index_add(&stream->failures, stream->kept.bytes, stream->kept.size);
  }
}

uint64_t record_tail_start(const record *stream) {
  return stream->kept.total - stream->kept.size;
}

size_t record_read(const record_reader *reader, uint64_t offset, char *out, size_t size) {
  const record *stream = reader->stream;
  if (offset >= stream->kept.total) {
    return 0;
  }
  if (offset >= record_tail_start(stream)) {
    size = least(size, stream->kept.total - offset);
    memcpy(out, stream->kept.bytes + (offset - record_tail_start(stream)), size);
    return size;
  }
  if (reader->file >= 0 && offset < stream->saved.written) {
    uv_fs_t request;
    uv_buf_t into = uv_buf_init(out, (unsigned)least(size, stream->saved.written - offset));
    int got = uv_fs_read(NULL, &request, reader->file, &into, 1, (int64_t)offset, NULL);
    uv_fs_req_cleanup(&request);
    if (got > 0) {
      return (size_t)got;
    }
  }
  if (offset >= stream->head.size) {
    return 0;
  }
  size = least(size, stream->head.size - offset);
  memcpy(out, stream->head.bytes + offset, size);
  return size;
}

uint64_t record_line_at(const record_reader *reader, uint64_t offset) {
  const record *stream = reader->stream;
  if (offset >= record_tail_start(stream)) {
    size_t later = (size_t)(stream->kept.total - offset);
    size_t feeds = later > 0 ? count_feeds(stream->kept.bytes + stream->kept.size - later, later) : 0;
    return 1 + stream->lines.feeds - feeds;
  }
  uint64_t line = 1;
  uint64_t at = 0;
  const uint16_t *feeds = NULL;
  for (; offset - at >= LINE_INDEX_BLOCK && (feeds = line_index_at(&stream->lines, at / LINE_INDEX_BLOCK));
       at += LINE_INDEX_BLOCK) {
    line += *feeds;
  }
  char bytes[LINE_INDEX_BLOCK / 4];
  for (size_t got = 1; at < offset && got > 0; at += got) {
    got = record_read(reader, at, bytes, least(sizeof bytes, offset - at));
    line += count_feeds(bytes, got);
  }
  return line;
}

void record_free(record *stream) {
  buffer_free(&stream->head);
  tail_free(&stream->kept);
  line_index_free(&stream->lines);
  failure_index_free(&stream->failures);
  stream->saved = (spill){0};
}
