#include "excerpt/scan.h"

#include <stdlib.h>
#include <string.h>

#include "terminal/transcript.h"
#include "text/binary.h"
#include "text/boundary.h"
#include "text/bytes.h"

/* Work is counted in bytes rendered. The loop serves no other session meanwhile, so there are limits to it. */
enum {
  PIECE = 2 * LINE_INDEX_BLOCK,
  WORK_WHILE_IT_FITS = 8 << 20, /* for displays that repaint themselves */
  WORK_FOR_HEAD = 1 << 20,
  REPEATS_PER_WORK = 32, /* bytes that are only compared */
  AROUND_FAILURE = 12 * 1024,
  FIRST_FAILURES = 32,
  LAST_FAILURES = 16,
  MOST_MENTIONS = 4,
};

typedef struct {
  const scan_request *request;
  excerpt *lines;
  transcript script;
  char *piece;
  uint64_t at, work, binary;
  bool after_jump; /* `at` may be inside a character */
} scan;

static const record *stream_of(const scan *state) {
  return state->request->reader.stream;
}

static void on_line(void *user, const char *text, size_t size, uint64_t number, bool ended) {
  excerpt_add(user, text, size, number, ended);
}

/* Goes on at `offset`, or at the tail if that was not kept. */
static void jump(scan *state, uint64_t offset) {
  char byte = 0;
  if (record_read(&state->request->reader, offset, &byte, 1) == 0) {
    offset = record_tail_start(stream_of(state));
  }
  if (offset > state->at) {
    transcript_flush(&state->script);
    excerpt_skip_lines(state->lines);
    state->at = least(offset, state->request->stop);
    state->script.number = record_line_at(&state->request->reader, state->at);
    state->after_jump = true;
  }
}

static void take_text(scan *state, const char *bytes, size_t size) {
  transcript_feed(&state->script, bytes, size);
  state->work += size;
}

/* Counts a piece that is one line over and over, without rendering it. */
static bool take_repeats(scan *state, const char *bytes, size_t size) {
  const char *feed = memchr(bytes, '\n', size);
  size_t period = feed ? (size_t)(feed - bytes) + 1 : size;
  if (!feed || size < 3 * period || size % period != 0 || memcmp(bytes, bytes + period, size - period) != 0 ||
      ansi_changes_rows(bytes, period) || binary_find(bytes, period).start < period) {
    return false;
  }
  take_text(state, bytes, period); /* it may only end a line that began earlier */
  transcript_flush(&state->script);
  uint64_t before = state->lines->lines;
  take_text(state, bytes, period);
  if (state->lines->lines != before + 1 || !excerpt_repeat(state->lines, size / period - 2)) {
    take_text(state, bytes, size - 2 * period);
    return true;
  }
  state->script.number += size / period - 2;
  state->work += size / REPEATS_PER_WORK;
  return true;
}

static void take_binary(scan *state, const char *bytes, size_t size) {
  transcript_flush(&state->script);
  uint64_t first = state->script.number;
  state->script.number += count_feeds(bytes, size);
  excerpt_add_binary(state->lines, size, first, state->script.number - (bytes[size - 1] == '\n'));
  state->binary += size;
  state->work += size;
}

static void take_lines(scan *state, const char *bytes, size_t size) {
  if (take_repeats(state, bytes, size)) {
    return;
  }
  binary_span data = binary_find(bytes, size);
  take_text(state, bytes, data.start);
  if (data.end > data.start) {
    take_binary(state, bytes + data.start, data.end - data.start);
    take_text(state, bytes + data.end, size - data.end);
  }
}

/* Where to go on in the line that `at` is in: near its end, as far as the index of lines knows it. */
static uint64_t near_line_end(const scan *state) {
  uint64_t index = state->at / LINE_INDEX_BLOCK;
  const uint16_t *feeds = NULL;
  while ((feeds = line_index_at(&stream_of(state)->lines, index)) && *feeds == 0) {
    index++;
  }
  uint64_t end = least(index * LINE_INDEX_BLOCK, state->request->stop);
  char byte = 0;
  bool kept = end > state->at + PIECE && record_read(&state->request->reader, end - LINE_INDEX_BLOCK, &byte, 1) > 0;
  return kept ? end - LINE_INDEX_BLOCK : state->at;
}

/* Takes a piece without a line feed. Only the ends of so long a line can be shown, or else only its last frame. */
static void take_long_line(scan *state, const char *bytes, size_t size) {
  uint64_t resumed = near_line_end(state);
  size_t frames = past_last(bytes, size, '\r');
  if (resumed == state->at || binary_find(bytes, size).start < size) {
    take_lines(state, bytes, size);
  } else if (frames > 0) {
    take_text(state, bytes, frames);
    size_t got = record_read(&state->request->reader, resumed, state->piece, LINE_INDEX_BLOCK);
    const char *next_frame = memchr(state->piece, '\r', got);
    state->at = next_frame ? resumed + (uint64_t)(next_frame - state->piece) : state->at - (size - frames);
  } else {
    take_text(state, bytes, size);
    if (excerpt_is_clipping(state->lines)) {
      size_t held = state->script.raw.size;
      transcript_flush(&state->script);
      excerpt_skip_bytes(state->lines, held + resumed - state->at);
      state->at = resumed;
      state->after_jump = true;
    }
  }
}

static void read_piece(scan *state, size_t most) {
  const scan_request *request = state->request;
  size_t size = record_read(&request->reader, state->at, state->piece, least(most, request->stop - state->at));
  if (size == 0) {
    jump(state, state->at);
    return;
  }
  size_t broken = state->after_jump ? boundary_broken_start(state->piece, size, state->at, request->encoding) : 0;
  const char *bytes = state->piece + broken;
  excerpt_skip_bytes(state->lines, broken);
  state->after_jump = false;
  state->at += size;
  size -= broken;
  size_t whole_lines = memchr(bytes, '\n', size) ? past_last(bytes, size, '\n') : 0;
  if (request->encoding == TEXT_UTF16LE) {
    take_text(state, bytes, size);
  } else if (state->at == request->stop) {
    take_lines(state, bytes, size);
  } else if (whole_lines > 0) {
    state->at -= size - whole_lines;
    take_lines(state, bytes, whole_lines);
  } else {
    take_long_line(state, bytes, size);
  }
}

static bool head_needs_more(const scan *state) {
  const excerpt *lines = state->lines;
  if (state->request->stop - state->request->from <= state->request->whole) {
    return true;
  }
  uint64_t allowed = 2 * lines->budget + (lines->size <= lines->budget ? WORK_WHILE_IT_FITS : WORK_FOR_HEAD);
  bool has_enough = lines->weight > 2 * lines->budget && state->at - state->request->from >= FAILURE_INDEX_DISTANCE;
  return !has_enough && state->binary < PIECE && state->work < allowed;
}

static bool is_worth_reading(const scan *state, const failure_place *place, uint64_t end) {
  uint32_t wanted = place->class == LINE_FAILURE ? FAILURE_INDEX_ALIKE : 1;
  return place->offset >= state->at && place->offset < end && excerpt_alike(state->lines, place->shape) < wanted;
}

static void read_around(scan *state, uint64_t offset, uint64_t end) {
  jump(state, offset - least(offset, AROUND_FAILURE));
  while (state->at < least(offset + AROUND_FAILURE, end)) {
    read_piece(state, 2 * AROUND_FAILURE);
  }
}

/* The number of the first of the last few failures before `end` that are not alike. */
static size_t last_failures(const failure_index *index, uint64_t end) {
  uint32_t shapes[LAST_FAILURES];
  size_t found = 0;
  size_t first = failure_index_count(index);
  for (size_t number = first; number > 0 && found < LAST_FAILURES; number--) {
    const failure_place *place = failure_index_at(index, number - 1);
    bool is_new = place->class == LINE_FAILURE && place->offset < end;
    for (size_t known = 0; known < found; known++) {
      is_new = is_new && shapes[known] != place->shape;
    }
    if (is_new) {
      shapes[found++] = place->shape;
      first = number - 1;
    }
  }
  return first;
}

/* Reads around the first and the last failures before `end`. Those that are like one that was read have a count of
 * their own, so that they cannot use up the reading of the others. */
static void read_failures(scan *state, uint64_t end) {
  const failure_index *index = &stream_of(state)->failures;
  size_t last = last_failures(index, end);
  unsigned distinct = FIRST_FAILURES;
  unsigned alike = FAILURE_INDEX_ALIKE;
  unsigned mentions = MOST_MENTIONS;
  for (size_t number = 0; number < failure_index_count(index) && state->binary < PIECE; number++) {
    const failure_place *place = failure_index_at(index, number);
    distinct += number == last ? LAST_FAILURES : 0;
    if (is_worth_reading(state, place, end)) {
      unsigned *left = excerpt_alike(state->lines, place->shape) > 0 ? &alike : &distinct;
      left = place->class == LINE_MENTION ? &mentions : left;
      if (*left > 0) {
        (*left)--;
        read_around(state, place->offset, end);
      }
    }
  }
}

bool scan_run(const scan_request *request, excerpt *lines, bool *lossy) {
  scan state = {
      .request = request,
      .lines = lines,
      .script = {.encoding = request->encoding, .on_line = on_line, .user = lines},
      .piece = malloc(PIECE),
      .at = request->from,
  };
  if (!state.piece) {
    return false;
  }
  state.script.number = record_line_at(&request->reader, request->from);
  uint64_t tail_start = request->stop - least(request->stop, PIECE + 2 * lines->budget);
  while (state.at < tail_start && head_needs_more(&state)) {
    read_piece(&state, PIECE);
  }
  if (lines->words) {
    read_failures(&state, tail_start);
  }
  jump(&state, tail_start);
  while (state.at < request->stop) {
    read_piece(&state, PIECE);
  }
  transcript_end(&state.script);
  *lossy = state.script.lossy;
  bool failed = state.script.failed;
  transcript_free(&state.script);
  free(state.piece);
  return excerpt_end(lines) && !failed;
}
