#include "text/words.h"

#include "text/bytes.h"

size_t words_count(const word_list *list) {
  return list->words.size / sizeof(word);
}

const word *words_at(const word_list *list, size_t index) {
  return (const word *)list->words.bytes + index;
}

/* The chain of the words that may start with these two bytes. All that start with a number share one. */
static size_t chain_of(char first, char second) {
  if (is_digit(first) || first == WORD_NUMBER) {
    return 0;
  }
  unsigned char next = is_digit(second) ? WORD_NUMBER : (unsigned char)to_lower(second);
  return ((unsigned char)to_lower(first) * 37U + next) % WORD_CHAINS;
}

bool words_add(word_list *list, const char *text, size_t size, line_class class) {
  word added = {.class = class, .any_case = true, .starts_line = starts_with(text, size, "^")};
  added.ends_line = size > 0 && text[size - 1] == '$';
  size -= added.ends_line;
  size_t plain = 0;
  bool has_plain_run = false;
  for (size_t at = added.starts_line; at < size; at++) {
    if (added.size == WORD_LONGEST || (unsigned char)text[at] < ' ') {
      return false;
    }
    bool is_number = starts_with(text + at, size - at, "%d");
    added.text[added.size++] = (char)(is_number ? WORD_NUMBER : text[at]);
    added.any_case = added.any_case && !is_upper(text[at]);
    plain = is_number ? 0 : plain + 1;
    has_plain_run = has_plain_run || plain >= WORD_SHORTEST;
    at += is_number;
  }
  if (!has_plain_run) {
    return false;
  }
  uint32_t *first = &list->first[chain_of(added.text[0], added.text[1])];
  added.next = *first;
  buffer_add(&list->words, (const char *)&added, sizeof added);
  *first = list->words.failed ? *first : (uint32_t)words_count(list);
  return true;
}

static bool is_name_byte(char byte) {
  return is_alphanumeric(byte) || byte == WORD_NUMBER;
}

/* A word is not found at the end of a name: -Werror, src/error, on_error. But "Error" is found in TypeError. */
bool word_may_follow(const word *wanted, char byte) {
  if (!is_name_byte(wanted->text[0])) {
    return true;
  }
  if (is_alphanumeric(byte)) {
    return is_upper(wanted->text[0]) && is_lower(wanted->text[1]);
  }
  return !is_one_of(byte, wanted->any_case ? "_-/\\." : "_/\\");
}

/* A word is not found at the start of a name: errors, error_code, error=none, error::Kind. */
bool word_may_precede(const word *wanted, char byte) {
  char last = wanted->text[wanted->size - 1];
  if (!is_name_byte(last)) {
    return !(last == ':' && byte == ':');
  }
  return !is_alphanumeric(byte) && !is_one_of(byte, "_-/\\=(");
}

/* A line without the blanks at its two ends. */
typedef struct {
  const char *text;
  size_t size, start, end;
} trimmed_line;

static char byte_at(const trimmed_line *line, size_t at) {
  return (char)(at < line->size ? line->text[at] : '\n');
}

/* The offset past the word if it is at `start`, and else 0. */
static size_t match(const word *wanted, const trimmed_line *line, size_t start) {
  if (wanted->starts_line && start != line->start) {
    return 0;
  }
  size_t at = start;
  for (size_t index = 0; index < wanted->size; index++) {
    char byte = byte_at(line, at++);
    if (wanted->text[index] == WORD_NUMBER && is_digit(byte)) {
      while (is_digit(byte_at(line, at))) {
        at++;
      }
    } else if (wanted->text[index] == WORD_NUMBER ||
               wanted->text[index] != (wanted->any_case ? to_lower(byte) : byte)) {
      return 0;
    }
  }
  bool is_file_name =
      is_name_byte(wanted->text[wanted->size - 1]) && byte_at(line, at) == '.' && is_lower(byte_at(line, at + 1));
  bool stands_apart = (start == 0 || word_may_follow(wanted, line->text[start - 1])) &&
                      word_may_precede(wanted, byte_at(line, at)) && !is_file_name;
  return stands_apart && (!wanted->ends_line || at >= line->end) ? at : 0;
}

/* What the words so far say of a line. The last failure or mention is `pending` while another word may overlap it. */
typedef struct {
  line_class settled, pending;
  size_t pending_end, plain_end;
} verdict;

static line_class higher(line_class one, line_class other) {
  return one > other ? one : other;
}

/* Which of two words counts when both match the same text. A plain word wins, as its purpose is to cancel others. */
static bool outranks(line_class one, line_class other) {
  return other != LINE_PLAIN && (one == LINE_PLAIN || one > other);
}

/* Takes the longest word that starts at `start`. */
static void weigh(verdict *so_far, line_class class, size_t start, size_t end) {
  if (start >= so_far->pending_end) {
    so_far->settled = higher(so_far->settled, so_far->pending);
    so_far->pending = LINE_PLAIN;
  }
  if (class == LINE_PLAIN) {
    so_far->pending = LINE_PLAIN;
    so_far->plain_end = end;
  } else if (class == LINE_NOTE) {
    so_far->settled = higher(so_far->settled, so_far->pending) == LINE_FAILURE ? so_far->settled : LINE_NOTE;
  } else if (start >= so_far->plain_end) {
    so_far->pending = higher(so_far->pending, class);
    so_far->pending_end = end;
  }
}

line_class words_classify(const word_list *list, const char *text, size_t size) {
  trimmed_line line = {text, size, 0, size};
  while (line.start < line.end && is_blank(text[line.start])) {
    line.start++;
  }
  while (line.end > line.start && is_blank(text[line.end - 1])) {
    line.end--;
  }
  verdict so_far = {0};
  for (size_t at = 0; at < least(line.end, WORDS_REACH); at++) {
    if (at > 0 && is_alphanumeric(text[at - 1]) && (is_lower(text[at]) || is_digit(text[at]))) {
      continue;
    }
    line_class class = LINE_PLAIN;
    size_t longest = 0;
    for (uint32_t number = list->first[chain_of(text[at], byte_at(&line, at + 1))]; number > 0;
         number = words_at(list, number - 1)->next) {
      const word *wanted = words_at(list, number - 1);
      size_t end = match(wanted, &line, at);
      if (end > 0 && wanted->class == LINE_PASS) {
        return LINE_PASS;
      }
      if (end > longest || (end > 0 && end == longest && outranks(wanted->class, class))) {
        class = wanted->class;
        longest = end;
      }
    }
    if (longest > 0) {
      weigh(&so_far, class, at, longest);
    }
  }
  return higher(so_far.settled, so_far.pending);
}

void words_free(word_list *list) {
  buffer_free(&list->words);
  *list = (word_list){0};
}
