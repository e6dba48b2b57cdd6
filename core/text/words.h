/* Tells what a line of output is by the words in it. The words come from the caller; docs/output.md has their rules. */
#ifndef PINSH_WORDS_H
#define PINSH_WORDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "text/buffer.h"

typedef enum {
  LINE_PLAIN,   /* a word of this class hides the mentions and failures that it overlaps */
  LINE_MENTION, /* it speaks of a failure in passing */
  LINE_FAILURE,
  LINE_NOTE, /* no failure, unless a failure's word comes first */
  LINE_PASS, /* no failure, whatever else it has */
} line_class;

/* A word's text has WORD_NUMBER for each "%d". Only so many bytes of a line are looked at. */
enum { WORD_NUMBER = 1, WORD_SHORTEST = 2, WORD_LONGEST = 100, WORDS_REACH = 2000, WORD_CHAINS = 1024 };

typedef struct {
  char text[WORD_LONGEST];
  size_t size;
  line_class class;
  bool starts_line, ends_line, any_case;
  uint32_t next; /* the number, from 1, of the next word in its chain */
} word;

/* All zeros is an empty list. */
typedef struct {
  buffer words;
  uint32_t first[WORD_CHAINS]; /* by a hash of two bytes: the number of a word that starts with them */
} word_list;

/* False if the word is too long, has a control character, or lacks WORD_SHORTEST plain bytes in a row. */
bool words_add(word_list *list, const char *text, size_t size, line_class class);

size_t words_count(const word_list *list);

const word *words_at(const word_list *list, size_t index);

/* Whether `byte` may stand just before, or just after, a word. */
bool word_may_follow(const word *wanted, char byte);
bool word_may_precede(const word *wanted, char byte);

/* `text` is one rendered line. */
line_class words_classify(const word_list *list, const char *text, size_t size);

void words_free(word_list *list);

#endif
