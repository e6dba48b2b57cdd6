/* One stream's way from a pipe to a result: frame scanner, then record and watches. Lua hears only of its events. */
#include "bind/capture.h"

#include "state.h"

static const char CLASS[] = "pinsh.core.Capture";

/* A capture with its place on a Lua stack, for the callbacks. */
typedef struct {
  lua_State *L;
  int index;
  capture *stream;
} delivery;

capture *capture_check(lua_State *L, int index) {
  return luaL_checkudata(L, index, CLASS);
}

record_reader capture_check_reader(lua_State *L, int file_index) {
  return (record_reader){&capture_check(L, 1)->output, (uv_file)luaL_optinteger(L, file_index, -1)};
}

static void notify(const delivery *to, int event) {
  if (lua_getiuservalue(to->L, to->index, event) == LUA_TFUNCTION) {
    state_call(to->L, 0, 0);
  } else {
    lua_pop(to->L, 1);
  }
}

static void deliver(void *user, const char *data, size_t size) {
  const delivery *to = user;
  record *output = &to->stream->output;
  if (size == 0) {
    return;
  }
  if (output->kept.total <= output->kept.limit && output->kept.total + size > output->kept.limit) {
    notify(to, ON_FULL);
  }
  bool spills = spill_takes_more(&output->saved);
  record_add(output, data, size);
  if (spills) {
    notify(to, ON_SPILL);
  }
  capture_feed_watches(to->L, to->index, data, size);
}

void bind_capture_feed(lua_State *L, int index, const char *data, size_t size) {
  delivery to = {L, lua_absindex(L, index), luaL_testudata(L, index, CLASS)};
  while (to.stream && size > 0) {
    bool ended = false;
    size_t used = frame_scan(&to.stream->scanner, data, size, deliver, &to, &ended);
    data += used;
    size -= used;
    if (ended) {
      lua_getiuservalue(L, to.index, ON_FRAME);
      lua_pushlstring(L, to.stream->scanner.trailer, to.stream->scanner.trailer_size);
      state_call(L, 1, 0);
    }
  }
}

static int capture_new(lua_State *L) {
  lua_Integer limit = luaL_checkinteger(L, 1);
  luaL_argcheck(L, limit > 0 && limit <= INT32_MAX / 2, 1, "out of range");
  lua_settop(L, 2);
  *(capture *)lua_newuserdatauv(L, sizeof(capture), VALUES) = (capture){.output.kept.limit = (size_t)limit};
  luaL_setmetatable(L, CLASS);
  lua_pushvalue(L, 2);
  lua_setiuservalue(L, -2, ON_FULL);
  return 1;
}

static int capture_expect(lua_State *L) {
  capture *stream = capture_check(L, 1);
  size_t size = 0;
  const char *marker = luaL_checklstring(L, 2, &size);
  luaL_checktype(L, 3, LUA_TFUNCTION);
  luaL_argcheck(L, frame_expect(&stream->scanner, marker, size), 2, "not a usable marker");
  lua_settop(L, 3);
  lua_setiuservalue(L, 1, ON_FRAME);
  return 0;
}

static int capture_abandon(lua_State *L) {
  delivery to = {L, 1, capture_check(L, 1)};
  frame_abandon(&to.stream->scanner, deliver, &to);
  return 0;
}

static int capture_feed(lua_State *L) {
  size_t size = 0;
  const char *data = luaL_checklstring(L, 2, &size);
  bind_capture_feed(L, 1, data, size);
  return 0;
}

static int capture_is_whole(lua_State *L) {
  lua_pushboolean(L, record_tail_start(&capture_check(L, 1)->output) == 0);
  return 1;
}

static int capture_spill(lua_State *L) {
  record *output = &capture_check(L, 1)->output;
  luaL_argcheck(L, record_tail_start(output) == 0, 1, "its beginning is gone");
  output->saved = (spill){.file = (uv_file)luaL_checkinteger(L, 2), .limit = (uint64_t)luaL_checkinteger(L, 3)};
  spill_add(&output->saved, output->kept.bytes, output->kept.size);
  lua_settop(L, 4);
  lua_setiuservalue(L, 1, ON_SPILL);
  return 0;
}

static int capture_index_failures(lua_State *L) {
  record *output = &capture_check(L, 1)->output;
  const vocabulary *words = capture_check_words(L, 2);
  record_index_failures(output, words);
  if (output->failures.words == words) {
    lua_settop(L, 2);
    lua_setiuservalue(L, 1, WORDS);
  }
  return 0;
}

static int capture_stop_spill(lua_State *L) {
  spill *saved = &capture_check(L, 1)->output.saved;
  saved->limit = saved->written;
  return 0;
}

static int capture_sizes(lua_State *L) {
  const record *output = &capture_check(L, 1)->output;
  lua_pushinteger(L, (lua_Integer)output->kept.total);
  lua_pushinteger(L, (lua_Integer)output->saved.written);
  lua_pushstring(L, output->saved.error < 0 ? uv_strerror(output->saved.error) : NULL);
  return 3;
}

static int capture_read(lua_State *L) {
  const capture *stream = capture_check(L, 1);
  tail_view view = tail_read(&stream->output.kept, (uint64_t)luaL_optinteger(L, 2, 0),
                             (size_t)luaL_optinteger(L, 3, INT32_MAX), bind_check_encoding(L, 4), lua_toboolean(L, 5));
  lua_pushlstring(L, view.bytes, view.size);
  lua_pushinteger(L, (lua_Integer)view.offset);
  return 2;
}

static int capture_take(lua_State *L) {
  capture *stream = capture_check(L, 1);
  capture *taken = lua_newuserdatauv(L, sizeof *taken, VALUES);
  *taken = *stream;
  *stream = (capture){.output.kept.limit = taken->output.kept.limit};
  luaL_setmetatable(L, CLASS);
  lua_getiuservalue(L, 1, WORDS);
  lua_setiuservalue(L, -2, WORDS);
  return 1;
}

static int capture_free(lua_State *L) {
  capture *stream = capture_check(L, 1);
  frame_free(&stream->scanner);
  record_free(&stream->output);
  return 0;
}

static int capture_count_feeds(lua_State *L) {
  size_t size = 0;
  const char *text = luaL_checklstring(L, 1, &size);
  lua_pushinteger(L, (lua_Integer)count_feeds(text, size));
  return 1;
}

int bind_capture(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"expect", capture_expect},
      {"abandon", capture_abandon},
      {"feed", capture_feed},
      {"is_whole", capture_is_whole},
      {"spill", capture_spill},
      {"stop_spill", capture_stop_spill},
      {"sizes", capture_sizes},
      {"read", capture_read},
      {"excerpt", capture_excerpt},
      {"watch", capture_watch},
      {"unwatch", capture_unwatch},
      {"take", capture_take},
      {"index_failures", capture_index_failures},
      {"free", capture_free},
      {"__gc", capture_free},
      {NULL, NULL},
  };
  static const luaL_Reg functions[] = {
      {"new", capture_new}, {"words", capture_new_words}, {"count_feeds", capture_count_feeds}, {NULL, NULL}};
  bind_class(L, CLASS, methods);
  capture_open_words(L);
  capture_open_excerpts(L);
  capture_open_watches(L);
  luaL_newlib(L, functions);
  return 1;
}
