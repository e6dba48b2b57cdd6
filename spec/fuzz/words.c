/* With any words, and however a stream is split into reads, the index notes the lines that are failures by
 * themselves, and the stream can be read back. The input is words, each a class byte and a line, then an empty line,
 * then the stream. */
#include "fuzz.h"

#include "excerpt/scan.h"
#include "terminal/ansi.h"
#include "text/bytes.h"
#include "text/utf8.h"

enum { MOST_WORDS = 8 };

/* Returns where the stream starts. */
static size_t read_words(word_list *list, const char *text, size_t size) {
  size_t at = 0;
  for (const char *feed = NULL; (feed = memchr(text + at, '\n', size - at)) && feed > text + at;) {
    if (words_count(list) < MOST_WORDS) {
      words_add(list, text + at + 1, (size_t)(feed - text) - at - 1, (unsigned char)text[at] % (LINE_PASS + 1));
    }
    at = (size_t)(feed - text) + 1;
  }
  return at;
}

static bool has_place(const failure_index *index, size_t start, size_t end) {
  for (size_t number = 0; number < failure_index_count(index); number++) {
    if (failure_index_at(index, number)->offset >= start && failure_index_at(index, number)->offset <= end) {
      return true;
    }
  }
  return false;
}

static void require_readable(record *stream, const vocabulary *words) {
  excerpt lines = {.budget = 100, .words = &words->list};
  scan_request request = {.reader = {stream, -1}, .stop = stream->kept.total};
  bool lossy = false;
  REQUIRE(scan_run(&request, &lines, &lossy));
  for (size_t index = 0; index < excerpt_count(&lines); index++) {
    const excerpt_entry *entry = excerpt_entry_at(&lines, index);
    REQUIRE(entry->first <= entry->last && entry->last <= stream->lines.feeds + 1);
    REQUIRE(entry->at + entry->stored <= lines.text.size && utf8_is_valid(lines.text.bytes + entry->at, entry->stored));
  }
  excerpt_free(&lines);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *text = (const char *)data;
  vocabulary *words = calloc(1, sizeof *words);
  REQUIRE(words);
  size_t start = read_words(&words->list, text, size);
  REQUIRE(word_filter_build(&words->filter, &words->list));
  text += start;
  size -= start;

  record stream = {.kept.limit = 1 << 20};
  record_index_failures(&stream, words);
  for (size_t at = 0, step = size % 2 ? size : 1 + size % 61 * (size % 7); at < size; at += step) {
    record_add(&stream, text + at, least(step, size - at));
  }
  size_t failures = 0;
  const char *feed = NULL;
  for (size_t at = 0; (feed = memchr(text + at, '\n', size - at)); at = (size_t)(feed - text) + 1) {
    size_t length = (size_t)(feed - text) - at;
    bool is_plain = ansi_is_plain(text + at, length) && length < WORDS_REACH;
    failures += !is_plain || words_classify(&words->list, text + at, length) != LINE_PLAIN;
    if (is_plain && failures <= FAILURE_INDEX_ALIKE &&
        words_classify(&words->list, text + at, length) == LINE_FAILURE) {
      REQUIRE(has_place(&stream.failures, at, at + length));
    }
  }
  require_readable(&stream, words);

  record_free(&stream);
  word_filter_free(&words->filter);
  words_free(&words->list);
  free(words);
  return 0;
}
