#include "capture/failure_index.h"

#include "text/binary.h"
#include "text/bytes.h"
#include "text/escape.h"
#include "text/repeats.h"

enum {
  LINE_START = 2 * WORDS_REACH, /* of a raw line, which may be half escapes */
  /* Classifying a line is many times slower than reading it, so a flood of failures must not all be classified. */
  WORK_FOR_FAILURES = 8 << 20,
  WORK_FOR_MENTIONS = 1 << 20,
  BYTES_PER_MORE_WORK = 256,
  REPEATS_PER_WORK = 4, /* bytes that are only compared */
  SAMPLE = 256,
  MOST_PLACES = 16 * 1024,
};

size_t failure_index_count(const failure_index *index) {
  return index->places.size / sizeof(failure_place);
}

const failure_place *failure_index_at(const failure_index *index, size_t number) {
  return (const failure_place *)index->places.bytes + number;
}

static bool may_work(const failure_index *index, uint64_t allowed) {
  return index->work < allowed + index->size / BYTES_PER_MORE_WORK && failure_index_count(index) < MOST_PLACES;
}

static bool is_noted(line_class class) {
  return class == LINE_FAILURE || class == LINE_MENTION;
}

static void note(failure_index *index, failure_place place) {
  shape_count *alike = is_noted(place.class) ? shape_table_find(&index->seen, place.shape) : NULL;
  if (!alike) {
    return;
  }
  bool is_news = alike->count < FAILURE_INDEX_ALIKE || place.offset - alike->last >= FAILURE_INDEX_DISTANCE;
  bool is_urgent = place.class == LINE_FAILURE && alike->count == 0;
  if (is_news && (is_urgent || failure_index_count(index) < MOST_PLACES / 2)) {
    buffer_add(&index->places, (const char *)&place, sizeof place);
  }
  alike->count++;
  alike->last = place.offset;
}

/* Where the last frame of a line that repaints itself starts. CRs at the very end begin no frame. */
static size_t last_frame(const char *line, size_t size) {
  while (size > 0 && line[size - 1] == '\r') {
    size--;
  }
  return past_last(line, size, '\r');
}

/* Classifies a raw line that has its line feed at `offset`. */
static failure_place place_of(const failure_index *index, const char *line, size_t size, uint64_t offset) {
  char text[LINE_START];
  size_t frame = last_frame(line, size);
  size_t length = escape_strip(line + frame, least(size - frame, sizeof text), text);
  line_class class = words_classify(&index->words->list, text, length);
  return (failure_place){offset - (size - frame), is_noted(class) ? shape_of(text, length, class) : 0, class};
}

/* The size of `line` if it differs from `known` only in its digits, and else 0. Both end with a line feed. */
static size_t size_if_repeat(const char *known, const char *line) {
  size_t size = 0;
  while (known[size] != '\n' && (known[size] == line[size] || (is_digit(known[size]) && is_digit(line[size])))) {
    size++;
  }
  return known[size] == line[size] ? size : 0;
}

/* Notes the line at `place`, and the copies of it that follow. Only the first few can get a place. */
static void note_copies(failure_index *index, failure_place place, size_t period, size_t copies) {
  for (size_t copy = 0; copy <= least(copies, FAILURE_INDEX_ALIKE); copy++) {
    note(index, (failure_place){place.offset + copy * period, place.shape, place.class});
  }
  shape_count *alike = is_noted(place.class) ? shape_table_find(&index->seen, place.shape) : NULL;
  if (alike) {
    alike->last = place.offset + copies * period;
  }
}

/* `data` goes from a line feed to a line feed. */
static void take_whole_lines(failure_index *index, const char *data, size_t size, uint64_t offset) {
  const char *known = NULL; /* the last line that was classified, unless other digits might make it a failure */
  failure_place place = {0};
  for (size_t at = 0; at + 1 < size && may_work(index, WORK_FOR_FAILURES);) {
    size_t repeat = known ? size_if_repeat(known, data + at + 1) : 0;
    if (repeat > 0) {
      size_t period = repeat + 1;
      size_t next = at + 1 + period;
      size_t copies = repeats_size(data + next, size - next, period, false) / period;
      place.offset = offset + at + 1;
      note_copies(index, place, period, copies);
      index->work += (1 + copies) * period / REPEATS_PER_WORK;
      at += (1 + copies) * period;
    } else {
      line_class lowest = may_work(index, WORK_FOR_MENTIONS) ? LINE_MENTION : LINE_FAILURE;
      size_t found = at + word_filter_find(&index->words->filter, data + at, size - at, lowest);
      size_t inside = least(found, size - 1); /* the filter leaves the last line to us */
      size_t start = at + past_last(data + at, inside - at, '\n');
      at = (size_t)((const char *)memchr(data + inside, '\n', size - inside) - data);
      place = place_of(index, data + start, at - start, offset + at);
      known = place.class >= LINE_FAILURE ? data + start : NULL;
      index->work += found < size ? least(at - start, LINE_START) : 0;
      note(index, place);
    }
  }
}

/* Binary data is never shown, so it is not worth a search. A read is taken for that if both of its ends are. */
static bool is_binary(const char *data, size_t size) {
  return size >= SAMPLE && binary_find(data, SAMPLE).start < SAMPLE &&
         binary_find(data + size - SAMPLE, SAMPLE).start < SAMPLE;
}

static void extend_unfinished(failure_index *index, const char *data, size_t size) {
  buffer *line = &index->unfinished;
  size_t frame = last_frame(data, size);
  line->size = frame > 0 ? 0 : line->size;
  buffer_add(line, data + frame, least(size - frame, LINE_START - line->size));
}

void failure_index_add(failure_index *index, const char *data, size_t size) {
  if (!index->words || size == 0) {
    return;
  }
  size_t whole = past_last(data, size, '\n');
  if (whole > 0) {
    size_t first = (size_t)((const char *)memchr(data, '\n', whole) - data);
    extend_unfinished(index, data, first);
    note(index, place_of(index, index->unfinished.bytes, index->unfinished.size, index->size + first));
    index->unfinished.size = 0;
    if (!is_binary(data, size)) {
      take_whole_lines(index, data + first, whole - first, index->size + first);
    }
  }
  extend_unfinished(index, data + whole, size - whole);
  index->size += size;
}

void failure_index_free(failure_index *index) {
  buffer_free(&index->places);
  buffer_free(&index->unfinished);
  shape_table_free(&index->seen);
  *index = (failure_index){0};
}
