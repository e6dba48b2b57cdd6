/* What the files of the capture module share. */
#ifndef PINSH_BIND_CAPTURE_H
#define PINSH_BIND_CAPTURE_H

#include "bind/bind.h"
#include "capture/frame.h"
#include "capture/record.h"

/* The userdata's values. WORDS keeps the index's words alive, and WATCHES maps each open search to its callback. */
enum { ON_FRAME = 1, ON_FULL, ON_SPILL, WORDS, WATCHES, VALUES = WATCHES };

typedef struct {
  frame scanner;
  record output;
} capture;

capture *capture_check(lua_State *L, int index);

/* The capture at 1, with the descriptor at `file_index`, if one is there, to read its spill. */
record_reader capture_check_reader(lua_State *L, int file_index);

/* The names of the line classes, in their order and with a NULL after them. */
extern const char *const LINE_CLASS_NAMES[];

void capture_open_words(lua_State *L);
int capture_new_words(lua_State *L);
const vocabulary *capture_check_words(lua_State *L, int index);

void capture_open_excerpts(lua_State *L);
int capture_excerpt(lua_State *L);

void capture_open_watches(lua_State *L);
int capture_watch(lua_State *L);
int capture_unwatch(lua_State *L);
void capture_feed_watches(lua_State *L, int index, const char *data, size_t size);

#endif
