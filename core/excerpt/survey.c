#include "excerpt/survey.h"

#include <stdlib.h>
#include <string.h>

#include "text/binary.h"
#include "text/boundary.h"
#include "text/bytes.h"
#include "terminal/transcript.h"

/* Work is counted in bytes rendered. The loop serves no other session meanwhile, so there are limits to it. */
enum {
  PIECE = 2 * OUTLINE_BLOCK,
  READ_WHOLE = 1 << 20,         /* a shorter stream has every line looked at */
  WORK_WHILE_IT_FITS = 8 << 20, /* for displays that repaint themselves */
  WORK_FOR_HEAD = 1 << 20,
  WORK_FOR_ALARMS = 2 << 20,
  REPEATS_PER_WORK = 32, /* bytes that are only compared */
};

typedef struct {
  const survey_request *request;
  excerpt *lines;
  transcript script;
  char *piece;
  uint64_t at, work, binary;
  bool after_jump; /* `at` may be inside a character */
} survey;

static const record *stream_of(const survey *state) {
  return state->request->reader.stream;
}

static void on_line(void *user, const char *text, size_t size, uint64_t number, bool ended) {
  excerpt_add(user, text, size, number, ended);
}

static size_t past_last(const char *bytes, size_t size, char byte) {
  while (size > 0 && bytes[size - 1] != byte) {
    size--;
  }
  return size;
}

/* Goes on at `offset`, or at the tail if that was not kept. */
static void jump(survey *state, uint64_t offset) {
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

static void take_text(survey *state, const char *bytes, size_t size) {
  transcript_feed(&state->script, bytes, size);
  state->work += size;
}

/* Counts a piece that is one line over and over, without rendering it. */
static bool take_repeats(survey *state, const char *bytes, size_t size) {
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

static void take_binary(survey *state, const char *bytes, size_t size) {
  transcript_flush(&state->script);
  uint64_t first = state->script.number;
  state->script.number += outline_count_feeds(bytes, size);
  excerpt_add_binary(state->lines, size, first, state->script.number - (bytes[size - 1] == '\n'));
  state->binary += size;
  state->work += size;
}

static void take_lines(survey *state, const char *bytes, size_t size) {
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

/* Where to go on in the line that `at` is in: near its end, as far as the outline knows it. */
static uint64_t near_line_end(const survey *state) {
  uint64_t index = state->at / OUTLINE_BLOCK;
  const outline_block *block = NULL;
  while ((block = outline_at(&stream_of(state)->shape, index)) && block->feeds == 0) {
    index++;
  }
  uint64_t end = least(index * OUTLINE_BLOCK, state->request->stop);
  char byte = 0;
  bool kept = end > state->at + PIECE && record_read(&state->request->reader, end - OUTLINE_BLOCK, &byte, 1) > 0;
  return kept ? end - OUTLINE_BLOCK : state->at;
}

/* Takes a piece without a line feed. Only the ends of so long a line can be shown, or else only its last frame. */
static void take_long_line(survey *state, const char *bytes, size_t size) {
  uint64_t resumed = near_line_end(state);
  size_t frames = past_last(bytes, size, '\r');
  if (resumed == state->at || binary_find(bytes, size).start < size) {
    take_lines(state, bytes, size);
  } else if (frames > 0) {
    take_text(state, bytes, frames);
    size_t got = record_read(&state->request->reader, resumed, state->piece, OUTLINE_BLOCK);
    const char *next_frame = memchr(state->piece, '\r', got);
    state->at = next_frame ? resumed + (uint64_t)(next_frame - state->piece) : state->at - (size - frames);
  } else {
    take_text(state, bytes, size);
    if (state->lines->open.entry.size > state->lines->most_bytes) {
      size_t held = state->script.raw.size;
      transcript_flush(&state->script);
      excerpt_skip_bytes(state->lines, held + resumed - state->at);
      state->at = resumed;
      state->after_jump = true;
    }
  }
}

static void read_piece(survey *state) {
  const survey_request *request = state->request;
  size_t size = record_read(&request->reader, state->at, state->piece, least(PIECE, request->stop - state->at));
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

static bool head_needs_more(const survey *state) {
  const excerpt *lines = state->lines;
  if (state->request->stop - state->request->from <= READ_WHOLE) {
    return true;
  }
  uint64_t allowed = 2 * lines->most_bytes + (excerpt_fits(lines) ? WORK_WHILE_IT_FITS : WORK_FOR_HEAD);
  return !lines->head_closed && state->binary < PIECE && state->work < allowed;
}

/* Reads each block before `end` that has an error, with its neighbours for the lines that cross into them. */
static void read_alarms(survey *state, uint64_t end) {
  uint64_t allowed = state->work + WORK_FOR_ALARMS;
  for (uint64_t start = state->at - state->at % OUTLINE_BLOCK; start < end; start += OUTLINE_BLOCK) {
    const outline_block *block = outline_at(&stream_of(state)->shape, start / OUTLINE_BLOCK);
    if (!block || state->work >= allowed || state->binary >= PIECE || !excerpt_wants_alarms(state->lines)) {
      return;
    }
    if (block->alarm) {
      jump(state, start - least(start, OUTLINE_BLOCK / 4));
      while (state->at < least(start + OUTLINE_BLOCK + OUTLINE_BLOCK / 4, end)) {
        read_piece(state);
      }
    }
  }
}

bool survey_run(const survey_request *request, excerpt *lines, bool *lossy) {
  survey state = {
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
  uint64_t tail_start = request->stop - least(request->stop, PIECE + 2 * lines->most_bytes);
  while (state.at < tail_start && head_needs_more(&state)) {
    read_piece(&state);
  }
  read_alarms(&state, tail_start);
  jump(&state, tail_start);
  while (state.at < request->stop) {
    read_piece(&state);
  }
  transcript_end(&state.script);
  *lossy = state.script.lossy;
  bool failed = state.script.failed;
  transcript_free(&state.script);
  free(state.piece);
  return excerpt_end(lines) && !failed;
}
