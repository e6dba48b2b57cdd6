#include "text/alarm.h"

#include <string.h>

#include "text/bytes.h"
#include "text/escape.h"

enum { LOWER_CASE_BIT = 0x20 };

typedef struct {
  const char *text; /* in lower case */
  alarm_level least;
} sign;

static const sign SIGNS[] = {
    {"error", ALARM_WEAK},
    {"err!", ALARM_STRONG},
    {"exception", ALARM_WEAK},
    {"fail", ALARM_WEAK},
    {"failed", ALARM_WEAK},
    {"failure", ALARM_WEAK},
    {"fatal", ALARM_WEAK},
    {"fault", ALARM_WEAK},
    {"panic", ALARM_WEAK},
    {"panicked", ALARM_STRONG},
    {"segmentation fault", ALARM_STRONG},
    {"not ok", ALARM_STRONG},
    {"undefined reference", ALARM_STRONG},
    {"command not found", ALARM_STRONG},
    {"no such file", ALARM_WEAK},
    {"denied", ALARM_WEAK},
    {"错误", ALARM_WEAK},
    {"失败", ALARM_WEAK},
    {"✖", ALARM_STRONG},
    {"✗", ALARM_STRONG},
    {"✘", ALARM_STRONG},
};

/* A word at text[start] up to text[end]. */
typedef struct {
  const char *text;
  size_t size, start, end;
} word;

static bool is_digit(char byte) {
  return byte >= '0' && byte <= '9';
}

static bool is_capital(char byte) {
  return byte >= 'A' && byte <= 'Z';
}

static bool is_letter(char byte) {
  return is_capital(byte) || (byte >= 'a' && byte <= 'z');
}

static bool is_one_of(char byte, const char *set) {
  return byte != '\0' && strchr(set, byte);
}

static char lower(char byte) {
  return (char)(is_capital(byte) ? byte | LOWER_CASE_BIT : byte);
}

/* The text counts as having line feeds around it. */
static char before(const word *found, size_t distance) {
  return (char)(distance <= found->start ? found->text[found->start - distance] : '\n');
}

static char after(const word *found, size_t distance) {
  return (char)(found->end + distance <= found->size ? found->text[found->end + distance - 1] : '\n');
}

static bool follows_colour(const word *found) {
  return is_one_of(before(found, 1), "mK") && (is_digit(before(found, 2)) || before(found, 2) == '[');
}

/* -Werror, src/error, on_error. TypeError is not meant here. */
static bool ends_a_name(const word *found) {
  if (is_letter(before(found, 1))) {
    return !is_capital(found->text[found->start]) && !follows_colour(found);
  }
  return is_one_of(before(found, 1), "_-/\\.");
}

/* errors, error.c, error=none. */
static bool begins_a_name(const word *found) {
  char next = after(found, 1);
  return is_letter(next) || is_digit(next) || is_one_of(next, "_-/\\=(") || (next == '.' && is_letter(after(found, 2)));
}

/* "0 failed", "no error", "fail 0", "failed: 0". */
static bool is_denied(const word *found) {
  if (before(found, 1) == ' ' && before(found, 2) == '0' && before(found, 3) <= ' ') {
    return true;
  }
  if (before(found, 1) == ' ' && before(found, 2) == 'o' && lower(before(found, 3)) == 'n' && before(found, 4) <= ' ') {
    return true;
  }
  size_t space = after(found, 1) == ':' ? 2 : 1;
  return after(found, space) == ' ' && after(found, space + 1) == '0' && is_one_of(after(found, space + 2), "\r\n,;");
}

static bool is_label(const word *found) {
  bool shouted = is_capital(found->text[found->end - 1]);
  bool opens_message = is_one_of(before(found, 1), "\n=") || (before(found, 1) == ' ' && before(found, 2) == ':');
  bool coloured = after(found, 1) == ESCAPE_BYTE || follows_colour(found);
  return shouted || opens_message || coloured || is_one_of(after(found, 1), ":[]!");
}

static alarm_level level_at(const char *text, size_t size, size_t start) {
  if (ends_a_name(&(word){text, size, start, start})) {
    return ALARM_NONE;
  }
  char first = lower(text[start]);
  for (const sign *each = SIGNS; each < SIGNS + sizeof SIGNS / sizeof *SIGNS; each++) {
    if (each->text[0] != first) {
      continue;
    }
    word found = {text, size, start, start};
    const char *wanted = each->text;
    while (*wanted && found.end < size && lower(text[found.end]) == *wanted) {
      wanted++;
      found.end++;
    }
    if (!*wanted && !begins_a_name(&found) && !is_denied(&found)) {
      return is_label(&found) ? ALARM_STRONG : each->least;
    }
  }
  return ALARM_NONE;
}

static bool may_start_word(const char *text, size_t at) {
  if (is_letter(text[at])) {
    return at == 0 || !is_letter(text[at - 1]) || is_capital(text[at]);
  }
  return (unsigned char)text[at] >= 0xE0;
}

alarm_level alarm_of_line(const char *text, size_t size) {
  alarm_level highest = starts_with(text, size, "E   ") ? ALARM_STRONG : ALARM_NONE; /* pytest's */
  for (size_t at = 0; at < size && highest != ALARM_STRONG; at++) {
    alarm_level level = may_start_word(text, at) ? level_at(text, size, at) : ALARM_NONE;
    highest = level > highest ? level : highest;
  }
  return highest;
}

uint32_t alarm_kind(const char *text, size_t size) {
  uint32_t hash = 1;
  for (size_t at = 0; at < size; at++) {
    hash = is_digit(text[at]) ? hash : 33 * hash + (unsigned char)text[at];
  }
  return hash;
}

typedef unsigned char lanes __attribute__((vector_size(16)));

enum { LANES = sizeof(lanes), STRIDE = 4 * LANES, WORD_ROOM = ALARM_UNJUDGED_END - LANES };

static lanes load(const char *bytes) {
  lanes loaded;
  memcpy(&loaded, bytes, LANES);
  return loaded;
}

static bool any_marked(lanes marks) {
  uint64_t halves[2];
  memcpy(halves, &marks, LANES);
  return halves[0] | halves[1];
}

/* Marks where "rr", "fa" or "xc" starts, in either case. One of these rare pairs is in each of the commonest signs. */
static lanes rare_pairs(const char *bytes) {
  lanes first = load(bytes) | LOWER_CASE_BIT;
  lanes second = load(bytes + 1) | LOWER_CASE_BIT;
  return (lanes)(((first == 'r') & (second == 'r')) | ((first == 'f') & (second == 'a')) |
                 ((first == 'x') & (second == 'c')));
}

/* Marks where a word may start with that lower-case letter: not in "default" or "-Werror", but after a colour. */
static lanes word_starts(const char *bytes, unsigned char letter) {
  lanes first = load(bytes);
  lanes previous = load(bytes - 1);
  lanes in_word = (lanes)(((previous | LOWER_CASE_BIT) - 'a' < 26) & (previous != 'm') & (previous != 'K'));
  return (lanes)(first == (unsigned char)(letter ^ LOWER_CASE_BIT)) | ((lanes)(first == letter) & ~in_word);
}

/* Tries the words that have a rare pair at one of the `LANES` places from `at`. */
static inline bool strong_near(const char *bytes, size_t size, size_t at) {
  lanes marks = rare_pairs(bytes + at);
  if (any_marked(marks)) {
    marks &= word_starts(bytes + at, 'f') | word_starts(bytes + at - 1, 'e');
  }
  if (!any_marked(marks)) {
    return false;
  }
  for (size_t pair = at; pair < at + LANES; pair++) {
    if (marks[pair - at] && level_at(bytes, size, lower(bytes[pair]) == 'f' ? pair : pair - 1) == ALARM_STRONG) {
      return true;
    }
  }
  return false;
}

bool alarm_in_bulk(const char *bytes, size_t size) {
  size_t at = ALARM_UNJUDGED_START;
  for (; at + STRIDE + WORD_ROOM <= size; at += STRIDE) {
    lanes marks = {0};
    for (size_t offset = 0; offset < STRIDE; offset += LANES) {
      marks |= rare_pairs(bytes + at + offset);
    }
    for (size_t offset = 0; offset < STRIDE && any_marked(marks); offset += LANES) {
      if (strong_near(bytes, size, at + offset)) {
        return true;
      }
    }
  }
  for (; at + LANES + WORD_ROOM <= size; at += LANES) {
    if (strong_near(bytes, size, at)) {
      return true;
    }
  }
  return false;
}

bool alarm_continues(const char *previous, size_t previous_size, const char *text, size_t size) {
  return size > 0 && (is_one_of(text[0], " \t") || (previous_size > 0 && previous[previous_size - 1] == ':'));
}

bool alarm_foretold(const char *text, size_t size) {
  return starts_with(text, size, "  File \"");
}
