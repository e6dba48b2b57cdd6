/* Finds, at the speed of a flood, the places in raw output where a word for a failure or a mention may be.
 *
 * Each word has a key: the longest part of it that a change of colour would not split. Five bytes in a row, of the key
 * or of what may stand around it, make two runs of four. The filter looks up the four bytes at every second offset, so
 * it meets one of the two wherever the word is. For "error:" they are "erro" and "rror". */
#ifndef PINSH_WORD_FILTER_H
#define PINSH_WORD_FILTER_H

#include "text/words.h"

enum { WORD_FILTER_SLOTS = 1 << 16, WORD_FILTER_CHAINS = 1 << 12 };

/* All zeros is a filter that finds nothing. */
typedef struct {
  buffer keys, words, grams;
  bool has_digits;                     /* some word has a digit of its own, as E401 does */
  uint8_t taken[WORD_FILTER_SLOTS];    /* by the hash of four bytes: whether a key may have them */
  uint32_t chains[WORD_FILTER_CHAINS]; /* by the same hash: the number, from 1, of the first gram to compare */
} word_filter;

/* False when memory has run out. */
bool word_filter_build(word_filter *filter, const word_list *list);

/* An offset in the first line that may have a word of class `lowest` or higher, or `size` if there is none. The bytes
 * start and end with a line feed. Their last line is not searched to its end. */
size_t word_filter_find(const word_filter *filter, const char *bytes, size_t size, line_class lowest);

void word_filter_free(word_filter *filter);

#endif
