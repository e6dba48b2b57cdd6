#include "text/word_filter.h"

#include "text/bytes.h"
#include "text/escape.h"
#include "text/repeats.h"

enum {
  GRAM = 4,
  STRIDE = 2,
  WINDOW = GRAM + STRIDE - 1,
  BATCH = 16,
  FIRST_STRETCH = 4 * BATCH,
  STRETCH = 4096,
  BYTES = UINT8_MAX + 1
};

typedef struct {
  size_t start, end;
} span;

/* What one word or several have as their key: up to WINDOW bytes, in lower case. */
typedef struct {
  char text[WINDOW];
  size_t size;
  bool before[2][BYTES]; /* [it starts with a capital][byte]: whether that byte may stand before it */
  bool after[BYTES];
  uint32_t first[BYTES]; /* chains of its words, numbered from 1, by their byte after it; 0 for none or a number */
} key;

typedef struct {
  word whole;
  span part; /* that is its key */
  uint32_t next;
} keyed_word;

/* Four bytes that start `offset` bytes into a key. */
typedef struct {
  uint32_t bytes, key, next;
  int offset;
} gram;

/* What counts of each byte of a gram. Letter case does not. Of the outer bytes only four bits do, so that a short key,
 * which any byte may follow, takes 16 slots and not 256. */
static const unsigned char GRAM_MASK[GRAM] = {0x0F, 0xDF, 0xDF, 0x0F};

static uint32_t load_gram(const char *bytes) {
  uint32_t loaded = 0;
  uint32_t mask = 0;
  memcpy(&loaded, bytes, GRAM);
  memcpy(&mask, GRAM_MASK, GRAM);
  return loaded & mask;
}

static uint32_t slot_of(uint32_t bytes) {
  return bytes * 0x9E3779B1U >> 16;
}

static size_t key_count(const word_filter *filter) {
  return filter->keys.size / sizeof(key);
}

static key *key_at(const word_filter *filter, size_t index) {
  return (key *)filter->keys.bytes + index;
}

static key key_of(const word *wanted, span part) {
  key made = {.size = least(part.end - part.start, WINDOW)};
  for (size_t at = 0; at < made.size; at++) {
    made.text[at] = to_lower(wanted->text[part.start + at]);
  }
  return made;
}

static key *find_key(const word_filter *filter, const word *wanted, span part) {
  key sought = key_of(wanted, part);
  for (size_t index = 0; index < key_count(filter); index++) {
    if (memcmp(key_at(filter, index)->text, sought.text, WINDOW) == 0) {
      return key_at(filter, index);
    }
  }
  return NULL;
}

static bool is_token_byte(char byte) {
  return is_alphanumeric(byte) || byte == '_' || (unsigned char)byte > 0x7F;
}

static bool is_plain_byte(char byte) {
  return byte != WORD_NUMBER;
}

/* The best run of such bytes in a word: one that is a key already, which costs nothing more, or else the longest. */
static span best_run(const word_filter *filter, const word *wanted, bool (*belongs)(char)) {
  span longest = {0};
  for (span run = {0}; run.start < wanted->size; run.start = ++run.end) {
    while (run.end < wanted->size && belongs(wanted->text[run.end])) {
      run.end++;
    }
    if (find_key(filter, wanted, run)) {
      return run;
    }
    longest = run.end - run.start > longest.end - longest.start ? run : longest;
  }
  return longest;
}

static span key_part(const word_filter *filter, const word *wanted) {
  span part = best_run(filter, wanted, is_token_byte);
  bool is_symbol = (unsigned char)wanted->text[part.start] > 0x7F && part.end - part.start >= WORD_SHORTEST;
  return part.end - part.start >= GRAM || is_symbol ? part : best_run(filter, wanted, is_plain_byte);
}

/* Whether `byte` can be the one at `index` in a word. */
static bool can_be(const word *wanted, size_t index, char byte) {
  char expected = wanted->text[index];
  return expected == WORD_NUMBER ? is_digit(byte) : expected == (wanted->any_case ? to_lower(byte) : byte);
}

static bool is_line_edge(char byte) {
  return byte == '\n' || byte == '\r';
}

/* False when memory has run out. */
static bool add_word(word_filter *filter, const word *wanted) {
  for (size_t at = 0; at < wanted->size; at++) {
    filter->has_digits |= is_digit(wanted->text[at]);
  }
  span part = key_part(filter, wanted);
  if (!find_key(filter, wanted, part)) {
    key made = key_of(wanted, part);
    buffer_add(&filter->keys, (const char *)&made, sizeof made);
  }
  key *shared = find_key(filter, wanted, part);
  if (!shared) {
    return false;
  }
  for (size_t value = 0; value < BYTES; value++) {
    char byte = (char)value;
    bool may_lead = wanted->starts_line ? is_blank(byte) || is_line_edge(byte) : word_may_follow(wanted, byte);
    may_lead = part.start > 0 ? can_be(wanted, part.start - 1, byte) : may_lead;
    may_lead = may_lead || byte == 'm' || byte == 'K'; /* the last byte of a colour, or of an erase */
    shared->before[is_upper(wanted->text[part.start])][value] |= may_lead;
    shared->before[true][value] |= may_lead && wanted->any_case;
    bool may_trail = part.end < wanted->size ? can_be(wanted, part.end, byte) : word_may_precede(wanted, byte);
    shared->after[value] |= may_trail || byte == ESCAPE_BYTE;
  }
  size_t next = part.start + shared->size;
  bool is_plain = next < wanted->size && wanted->text[next] != WORD_NUMBER;
  uint32_t *first = &shared->first[is_plain ? (unsigned char)to_lower(wanted->text[next]) : 0];
  keyed_word added = {*wanted, part, *first};
  buffer_add(&filter->words, (const char *)&added, sizeof added);
  *first = (uint32_t)(filter->words.size / sizeof added);
  return !filter->words.failed;
}

/* Whether `byte` may be at `offset` in a key, or around it. */
static bool may_hold(const key *wanted, int offset, unsigned byte) {
  if (offset >= 0 && offset < (int)wanted->size) {
    return (unsigned char)wanted->text[offset] == byte;
  }
  if (offset == -1) {
    return wanted->before[false][byte] || wanted->before[true][byte];
  }
  return offset != (int)wanted->size || wanted->after[byte];
}

/* Adds each gram at `offset` in a key that begins with the `known` first of `bytes`. */
static void add_grams(word_filter *filter, uint32_t index, int offset, char *bytes, int known) {
  if (known == GRAM) {
    uint32_t slot = slot_of(load_gram(bytes));
    uint32_t *chain = &filter->chains[slot % WORD_FILTER_CHAINS];
    gram added = {.bytes = load_gram(bytes), .key = index, .next = *chain, .offset = offset};
    buffer_add(&filter->grams, (const char *)&added, sizeof added);
    *chain = (uint32_t)(filter->grams.size / sizeof(gram));
    filter->taken[slot] = true;
    return;
  }
  bool is_added[BYTES] = {0};
  for (unsigned value = 0; value < BYTES; value++) {
    if (!is_added[value & GRAM_MASK[known]] && may_hold(key_at(filter, index), offset + known, value)) {
      is_added[value & GRAM_MASK[known]] = true;
      bytes[known] = (char)value;
      add_grams(filter, index, offset, bytes, known + 1);
    }
  }
}

bool word_filter_build(word_filter *filter, const word_list *list) {
  for (size_t index = 0; index < words_count(list); index++) {
    const word *wanted = words_at(list, index);
    if ((wanted->class == LINE_FAILURE || wanted->class == LINE_MENTION) && !add_word(filter, wanted)) {
      return false;
    }
  }
  for (uint32_t index = 0; index < key_count(filter); index++) {
    char bytes[GRAM];
    size_t size = key_at(filter, index)->size;
    int first = size < WINDOW ? -(int)(WINDOW + 1 - size) / 2 : 0; /* a short key is in the middle */
    add_grams(filter, index, first, bytes, 0);
    add_grams(filter, index, first + 1, bytes, 0);
  }
  return !filter->grams.failed;
}

/* These two compare the rest of a word with the bytes on one side of its key. A line feed stops them, and they give
 * the word the benefit of the doubt at an escape sequence. */

static bool follows_sequence(const char *at) {
  return (at[-1] == 'm' || at[-1] == 'K') && (is_digit(at[-2]) || at[-2] == '[');
}

static bool matches_before(const word *wanted, size_t index, const char *at) {
  for (; index > 0 && !follows_sequence(at); index--) {
    if (!can_be(wanted, index - 1, *--at)) {
      return false;
    }
    while (wanted->text[index - 1] == WORD_NUMBER && is_digit(at[-1])) {
      at--;
    }
  }
  while (wanted->starts_line && is_blank(at[-1])) {
    at--;
  }
  return follows_sequence(at) || (wanted->starts_line ? is_line_edge(at[-1]) : word_may_follow(wanted, at[-1]));
}

static bool matches_from(const word *wanted, size_t index, const char *at) {
  for (; index < wanted->size && *at != ESCAPE_BYTE; index++) {
    if (!can_be(wanted, index, *at++)) {
      return false;
    }
    while (wanted->text[index] == WORD_NUMBER && is_digit(*at)) {
      at++;
    }
  }
  while (wanted->ends_line && is_blank(*at)) {
    at++;
  }
  return *at == ESCAPE_BYTE || (wanted->ends_line ? is_line_edge(*at) : word_may_precede(wanted, *at));
}

static bool has_word_of_chain(const word_filter *filter, uint32_t number, const char *at, line_class lowest) {
  while (number > 0) {
    const keyed_word *each = (const keyed_word *)filter->words.bytes + number - 1;
    if (each->whole.class >= lowest && matches_from(&each->whole, each->part.start, at) &&
        matches_before(&each->whole, each->part.start, at)) {
      return true;
    }
    number = each->next;
  }
  return false;
}

/* `left` is the number of bytes from `at` on. */
static bool has_word_at(const word_filter *filter, const key *wanted, const char *at, size_t left, line_class lowest) {
  if (left <= wanted->size || !wanted->before[is_upper(*at)][(unsigned char)at[-1]]) {
    return false;
  }
  unsigned char next = (unsigned char)to_lower(at[wanted->size]);
  if (next != ESCAPE_BYTE) {
    return has_word_of_chain(filter, wanted->first[next], at, lowest) ||
           has_word_of_chain(filter, wanted->first[0], at, lowest);
  }
  for (size_t chain = 0; chain < BYTES; chain++) {
    if (has_word_of_chain(filter, wanted->first[chain], at, lowest)) {
      return true;
    }
  }
  return false;
}

/* The start of the key of a word that has the four bytes at `at`, or `size`. */
static size_t key_near(const word_filter *filter, const char *bytes, size_t size, size_t at, line_class lowest) {
  uint32_t loaded = load_gram(bytes + at);
  for (uint32_t number = filter->chains[slot_of(loaded) % WORD_FILTER_CHAINS]; number > 0;) {
    const gram *each = (const gram *)filter->grams.bytes + number - 1;
    size_t start = at - (size_t)each->offset;
    if (each->bytes == loaded && start > 0 && start < size &&
        has_word_at(filter, key_at(filter, each->key), bytes + start, size - start, lowest)) {
      return start;
    }
    number = each->next;
  }
  return size;
}

static uint8_t is_taken(const word_filter *filter, const char *bytes) {
  return filter->taken[slot_of(load_gram(bytes))];
}

/* Lists the offsets from `at` up to `end` whose grams are taken, and returns their count. Nearly all the time goes
 * here. It has no branch that depends on the bytes, as each wrong guess would cost more than a batch does. */
static size_t list_taken(const word_filter *filter, const char *bytes, size_t at, size_t end, size_t *offsets) {
  size_t batches[STRETCH / BATCH];
  size_t batch_count = 0;
  for (; at + BATCH <= end; at += BATCH) {
    uint8_t any = 0;
#pragma GCC unroll 8
    for (size_t offset = 0; offset < BATCH; offset += STRIDE) {
      any |= is_taken(filter, bytes + at + offset);
    }
    batches[batch_count] = at;
    batch_count += any;
  }
  size_t count = 0;
  for (size_t batch = 0; batch < batch_count; batch++) {
#pragma GCC unroll 8
    for (size_t offset = 0; offset < BATCH; offset += STRIDE) {
      offsets[count] = batches[batch] + offset;
      count += is_taken(filter, bytes + offsets[count]);
    }
  }
  for (; at < end; at += STRIDE) {
    offsets[count++] = at;
  }
  return count;
}

/* No word was found before `at`, so there is none in the copies of the last line there. Returns where to go on. */
static size_t skip_copies(const word_filter *filter, const char *bytes, size_t size, size_t at) {
  size_t end = past_last(bytes, at - GRAM, '\n');
  size_t start = end > 0 ? past_last(bytes, end - 1, '\n') : 0;
  if (start == 0 || at - end > STRETCH) {
    return at;
  }
  size_t same = end + repeats_size(bytes + end, size - end, end - start, filter->has_digits);
  size_t resumed = past_last(bytes, same, '\n') - STRIDE; /* a short key's first gram starts before its line */
  return resumed > at ? resumed : at;
}

size_t word_filter_find(const word_filter *filter, const char *bytes, size_t size, line_class lowest) {
  size_t offsets[STRETCH / STRIDE];
  /* The stretches start short, as little of one is needed where the words are dense, or where more copies follow. */
  for (size_t at = 0, stretch = FIRST_STRETCH; at + GRAM <= size;) {
    size_t count = list_taken(filter, bytes, at, least(at + stretch, size - GRAM + 1), offsets);
    for (size_t index = 0; index < count; index++) {
      size_t start = key_near(filter, bytes, size, offsets[index], lowest);
      if (start < size) {
        return start;
      }
    }
    size_t searched = at + stretch;
    at = searched < size ? skip_copies(filter, bytes, size, searched) : size;
    stretch = at > searched ? FIRST_STRETCH : least(2 * stretch, STRETCH);
  }
  return size;
}

void word_filter_free(word_filter *filter) {
  buffer_free(&filter->keys);
  buffer_free(&filter->words);
  buffer_free(&filter->grams);
}
