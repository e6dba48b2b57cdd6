/* What the files of the capture module share. */
#ifndef PINSH_BIND_CAPTURE_H
#define PINSH_BIND_CAPTURE_H

#include "bind/bind.h"
#include "capture/frame.h"
#include "capture/record.h"

/* The userdata's values. WATCHES maps each open search to its callback. */
enum { ON_FRAME = 1, ON_FULL, ON_SPILL, WATCHES, VALUES = WATCHES };

typedef struct {
  frame scanner;
  record output;
} capture;

capture *capture_check(lua_State *L, int index);

/* The capture at 1, with the descriptor at `file_index`, if one is there, to read its spill. */
record_reader capture_check_reader(lua_State *L, int file_index);

int capture_excerpt(lua_State *L);

void capture_open_watches(lua_State *L);
int capture_watch(lua_State *L);
int capture_unwatch(lua_State *L);
void capture_feed_watches(lua_State *L, int index, const char *data, size_t size);

#endif
