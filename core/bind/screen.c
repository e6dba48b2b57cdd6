/* A terminal's screen. */
#include <uv.h>

#include "bind/bind.h"
#include "terminal/terminal.h"

static const char CLASS[] = "pinsh.core.Screen";

enum { SMALLEST_SIDE = 2, LARGEST_SIDE = 1000 };

static terminal *open_terminal(lua_State *L) {
  terminal *t = luaL_checkudata(L, 1, CLASS);
  luaL_argcheck(L, t->screen.lines, 1, "the screen is closed");
  return t;
}

/* Pushes and empties the buffer for scrolled text, which between writes also serves to put other text together. */
static void push_text(lua_State *L, screen *s) {
  if (s->scrolled.failed) {
    buffer_free(&s->scrolled);
    bind_raise(L, UV_ENOMEM);
  }
  size_t size = s->scrolled.size;
  s->scrolled.size = 0;
  lua_pushlstring(L, s->scrolled.bytes, size);
}

static size_t check_side(lua_State *L, int index) {
  lua_Integer side = luaL_checkinteger(L, index);
  luaL_argcheck(L, side >= SMALLEST_SIDE && side <= LARGEST_SIDE, index, "out of range");
  return (size_t)side;
}

static int new_screen(lua_State *L) {
  size_t columns = check_side(L, 1);
  size_t rows = check_side(L, 2);
  terminal *t = lua_newuserdatauv(L, sizeof *t, 0);
  *t = (terminal){0};
  luaL_setmetatable(L, CLASS);
  return screen_open(&t->screen, columns, rows) ? 1 : bind_raise(L, UV_ENOMEM);
}

static int write_bytes(lua_State *L) {
  terminal *t = open_terminal(L);
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 2, &size);
  t->answers_size = 0;
  terminal_write(t, bytes, size);
  push_text(L, &t->screen);
  lua_pushlstring(L, t->answers, t->answers_size);
  return 2;
}

static int read_rows(lua_State *L) {
  static const char *const GRIDS[] = {"main", "alternate", NULL};
  screen *s = &open_terminal(L)->screen;
  const grid *read = luaL_checkoption(L, 2, GRIDS[0], GRIDS) == 0 ? &s->main : &s->alternate;
  size_t used = screen_used_rows(s, read);
  lua_createtable(L, (int)used, 0);
  for (size_t row = 0; row < used; row++) {
    screen_copy_row(s, read, row, used, &s->scrolled);
    push_text(L, s);
    lua_rawseti(L, -2, (lua_Integer)row + 1);
  }
  return 1;
}

static int first_revisited(lua_State *L) {
  const screen *s = &open_terminal(L)->screen;
  uint64_t since = (uint64_t)luaL_checkinteger(L, 2);
  for (size_t row = 0; row < s->height; row++) {
    if (s->main.rows[row]->revisited > since) {
      lua_pushinteger(L, (lua_Integer)row + 1);
      return 1;
    }
  }
  return 0;
}

static size_t number_of(style look) {
  return (size_t)look.attributes << 16 | (size_t)look.foreground << 8 | look.background;
}

static int read_spans(lua_State *L) {
  screen *s = &open_terminal(L)->screen;
  lua_Integer index = luaL_checkinteger(L, 2);
  luaL_argcheck(L, index >= 1 && (size_t)index <= s->height, 2, "out of range");
  const line *row = s->shown->rows[index - 1];
  lua_newtable(L);
  for (size_t first = 0, last = 0; first < row->length; first = last) {
    style look = row->cells[first].look;
    while (last < row->length && number_of(row->cells[last].look) == number_of(look)) {
      last++;
    }
    lua_createtable(L, 0, 6);
    line_copy(row, first, last, &s->scrolled);
    push_text(L, s);
    lua_setfield(L, -2, "text");
    bind_set_integer(L, "style", number_of(look));
    bind_set_integer(L, "background", look.background);
    bind_set_boolean(L, "reverse", look.attributes & STYLE_REVERSE);
    bind_set_boolean(L, "dim", look.attributes & STYLE_DIM);
    bind_set_boolean(L, "underline", look.attributes & STYLE_UNDERLINE);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  return 1;
}

static int read_cursor_line(lua_State *L) {
  screen *s = &open_terminal(L)->screen;
  line_copy(screen_line(s), 0, s->cursor.column, &s->scrolled);
  push_text(L, s);
  return 1;
}

static int read_state(lua_State *L) {
  const terminal *t = open_terminal(L);
  const screen *s = &t->screen;
  lua_createtable(L, 0, 5);
  bind_set_integer(L, "row", s->cursor.row + 1);
  bind_set_integer(L, "column", screen_column(s) + 1);
  bind_set_boolean(L, "alternate", s->shown == &s->alternate);
  bind_set_boolean(L, "cursor_hidden", t->cursor_hidden);
  bind_set_boolean(L, "application_keys", t->application_keys);
  return 1;
}

static int close_screen(lua_State *L) {
  terminal *t = luaL_checkudata(L, 1, CLASS);
  screen_close(&t->screen);
  return 0;
}

int bind_screen(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"write", write_bytes},
      {"rows", read_rows},
      {"first_revisited", first_revisited},
      {"spans", read_spans},
      {"cursor_line", read_cursor_line},
      {"state", read_state},
      {"__gc", close_screen},
      {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"new", new_screen}, {NULL, NULL}};
  bind_class(L, CLASS, methods);
  luaL_newlib(L, functions);
  return 1;
}
