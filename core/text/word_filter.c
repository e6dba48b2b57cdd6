#include "text/word_filter.h"

#include "text/bytes.h"
#include "text/escape.h"

enum { GRAM = 4, STRIDE = 2, WINDOW = GRAM + STRIDE - 1, BATCH = 16, BYTES = UINT8_MAX + 1 };

typedef struct {
  char text[WORD_LONGEST];
  size_t size;
  bool any_case;
  uint8_t before[BYTES], after[BYTES]; /* whether that byte may stand next to it */
  line_class class;
} key;

/* Four bytes that start `offset` bytes into a key. */
typedef struct {
  uint32_t bytes, key, next;
  int offset;
} gram;

typedef struct {
  size_t start, end;
} span;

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

static const key *key_at(const word_filter *filter, size_t index) {
  return (const key *)filter->keys.bytes + index;
}

static bool is_token_byte(char byte) {
  return is_alphanumeric(byte) || byte == '_' || (unsigned char)byte > 0x7F;
}

static bool is_plain_byte(char byte) {
  return byte != WORD_NUMBER;
}

static span longest_run(const word *wanted, bool (*belongs)(char)) {
  span longest = {0};
  for (size_t start = 0, at = 0; at < wanted->size; at++) {
    if (!belongs(wanted->text[at])) {
      start = at + 1;
    } else if (at + 1 - start > longest.end - longest.start) {
      longest = (span){start, at + 1};
    }
  }
  return longest;
}

/* Whether `byte` can be what a word has as `wanted`. */
static bool can_be(char wanted, char byte) {
  return wanted == WORD_NUMBER ? is_digit(byte) : to_lower(wanted) == to_lower(byte);
}

static key key_of(const word *wanted) {
  span part = longest_run(wanted, is_token_byte);
  bool is_symbol = (unsigned char)wanted->text[part.start] > 0x7F && part.end - part.start >= WORD_SHORTEST;
  if (part.end - part.start < GRAM && !is_symbol) {
    part = longest_run(wanted, is_plain_byte);
  }
  key made = {.size = part.end - part.start, .any_case = wanted->any_case, .class = wanted->class};
  memcpy(made.text, wanted->text + part.start, made.size);
  for (size_t value = 0; value < BYTES; value++) {
    char byte = (char)value;
    bool may_lead = wanted->starts_line ? is_one_of(byte, " \t\r\n") : word_may_follow(wanted, byte);
    bool may_trail = wanted->ends_line ? is_one_of(byte, " \t\r\n") : word_may_precede(wanted, byte);
    made.before[value] = part.start > 0 ? can_be(wanted->text[part.start - 1], byte) : may_lead;
    made.after[value] = part.end < wanted->size ? can_be(wanted->text[part.end], byte) : may_trail;
  }
  /* A colour ends with "m", and an erase with "K". */
  made.before['m'] = made.before['K'] = made.after[ESCAPE_BYTE] = true;
  return made;
}

/* Whether `byte` may be at `offset` in a key, or around it. */
static bool may_hold(const key *wanted, int offset, unsigned byte) {
  if (offset >= 0 && offset < (int)wanted->size) {
    return (unsigned char)wanted->text[offset] == byte;
  }
  return offset == -1 ? wanted->before[byte] : offset != (int)wanted->size || wanted->after[byte];
}

/* Adds each gram at `offset` in the last key that begins with the `known` first of `bytes`. */
static void add_grams(word_filter *filter, int offset, char *bytes, int known) {
  uint32_t index = (uint32_t)(filter->keys.size / sizeof(key) - 1);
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
      add_grams(filter, offset, bytes, known + 1);
    }
  }
}

bool word_filter_build(word_filter *filter, const word_list *list) {
  for (size_t index = 0; index < words_count(list); index++) {
    const word *wanted = words_at(list, index);
    if (wanted->class != LINE_FAILURE && wanted->class != LINE_MENTION) {
      continue;
    }
    key made = key_of(wanted);
    buffer_add(&filter->keys, (const char *)&made, sizeof made);
    if (filter->keys.failed) {
      return false;
    }
    char bytes[GRAM];
    int first = made.size < WINDOW ? -(int)(WINDOW + 1 - made.size) / 2 : 0; /* a short key is in the middle */
    add_grams(filter, first, bytes, 0);
    add_grams(filter, first + 1, bytes, 0);
  }
  return !filter->grams.failed;
}

static bool has_key_at(const key *wanted, const char *bytes, size_t size, size_t start) {
  if (start == 0 || start >= size || size - start <= wanted->size || !wanted->before[(unsigned char)bytes[start - 1]] ||
      !wanted->after[(unsigned char)bytes[start + wanted->size]]) {
    return false;
  }
  for (size_t at = 0; at < wanted->size; at++) {
    if (wanted->text[at] != (wanted->any_case ? to_lower(bytes[start + at]) : bytes[start + at])) {
      return false;
    }
  }
  return true;
}

/* The start of a key that has the four bytes at `at`, or `size`. */
static size_t key_near(const word_filter *filter, const char *bytes, size_t size, size_t at, line_class lowest) {
  uint32_t loaded = load_gram(bytes + at);
  for (uint32_t number = filter->chains[slot_of(loaded) % WORD_FILTER_CHAINS]; number > 0;) {
    const gram *each = (const gram *)filter->grams.bytes + number - 1;
    const key *wanted = key_at(filter, each->key);
    size_t start = at - (size_t)each->offset;
    if (each->bytes == loaded && has_key_at(wanted, bytes, size, start) && wanted->class >= lowest) {
      return start;
    }
    number = each->next;
  }
  return size;
}

static uint8_t is_taken(const word_filter *filter, const char *bytes) {
  return filter->taken[slot_of(load_gram(bytes))];
}

/* The first offset from `at` on with a batch of grams that needs a closer look. Nearly all the time goes here. */
static size_t skip_batches(const word_filter *filter, const char *bytes, size_t size, size_t at) {
  for (; at + BATCH + GRAM <= size; at += BATCH) {
    uint8_t any = 0;
#pragma GCC unroll 8
    for (size_t offset = 0; offset < BATCH; offset += STRIDE) {
      any |= is_taken(filter, bytes + at + offset);
    }
    if (any) {
      break;
    }
  }
  return at;
}

size_t word_filter_find(const word_filter *filter, const char *bytes, size_t size, line_class lowest) {
  for (size_t at = 0; at + GRAM <= size;) {
    at = skip_batches(filter, bytes, size, at);
    for (size_t end = at + BATCH; at < end && at + GRAM <= size; at += STRIDE) {
      size_t start = is_taken(filter, bytes + at) ? key_near(filter, bytes, size, at, lowest) : size;
      if (start < size) {
        return start;
      }
    }
  }
  return size;
}

void word_filter_free(word_filter *filter) {
  buffer_free(&filter->keys);
  buffer_free(&filter->grams);
}
