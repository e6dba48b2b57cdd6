#include "os/process.h"

#include <stdlib.h>
#include <luv/luv.h>

#include "bind/bind.h"
#include "state.h"

static const char CLASS[] = "pinsh.core.Process";

/* The userdata's values: a sink per stream, then the exit callback. */
enum { FIRST_SINK = 1, ON_EXIT = FIRST_SINK + PROCESS_STREAMS };

enum { FIRST_ID_ROOM = 32 };

typedef struct {
  lua_State *L;
  process *child; /* NULL once closed */
  int self;       /* keeps the userdata alive until then */
} binding;

static int push_value(const binding *bound, int which) {
  lua_rawgeti(bound->L, LUA_REGISTRYINDEX, bound->self);
  int type = lua_getiuservalue(bound->L, -1, which);
  lua_remove(bound->L, -2);
  return type;
}

static void on_output(void *user, int stream, const char *data, size_t size) {
  lua_State *L = ((binding *)user)->L;
  if (push_value(user, FIRST_SINK + stream) == LUA_TFUNCTION) {
    lua_pushlstring(L, data, size);
    state_call(L, 1, 0);
  } else {
    bind_capture_feed(L, -1, data, size);
    lua_pop(L, 1);
  }
}

static void on_child_exit(void *user, int64_t code) {
  lua_State *L = ((binding *)user)->L;
  push_value(user, ON_EXIT);
  lua_pushinteger(L, code);
  state_call(L, 1, 0);
}

/* The next two leave on the stack whatever owns the memory that they return. */
static const char *optional_string(lua_State *L, const char *field) {
  return lua_getfield(L, 1, field) == LUA_TNIL ? NULL : luaL_checkstring(L, -1);
}

static const char *const *string_list(lua_State *L, const char *field) {
  luaL_argcheck(L, lua_getfield(L, 1, field) == LUA_TTABLE, 1, field);
  size_t count = lua_rawlen(L, -1);
  const char **list = lua_newuserdatauv(L, (count + 1) * sizeof *list, 0);
  for (size_t i = 0; i < count; i++) {
    luaL_argcheck(L, lua_rawgeti(L, -2, (lua_Integer)i + 1) == LUA_TSTRING, 1, field);
    list[i] = lua_tostring(L, -1);
    luaL_argcheck(L, strlen(list[i]) == lua_rawlen(L, -1), 1, "a string holds a NUL");
    lua_pop(L, 1);
  }
  list[count] = NULL;
  return list;
}

static bool optional_flag(lua_State *L, const char *field) {
  lua_getfield(L, 1, field);
  bool flag = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return flag;
}

static int optional_size(lua_State *L, const char *field) {
  lua_getfield(L, 1, field);
  lua_Integer size = luaL_optinteger(L, -1, 0);
  luaL_argcheck(L, size >= 0 && size <= INT16_MAX, 1, field);
  lua_pop(L, 1);
  return (int)size;
}

static int start(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  process_options options = {.on_output = on_output, .on_exit = on_child_exit};
  options.argv = string_list(L, "argv");
  luaL_argcheck(L, options.argv[0], 1, "argv is empty");
  options.env = string_list(L, "env");
  options.cwd = optional_string(L, "cwd");
  options.command_line = optional_string(L, "command_line");
  options.own_console = optional_flag(L, "own_console");
  options.blocking_input = optional_flag(L, "blocking_input");
  options.swept = optional_flag(L, "swept");
  options.columns = optional_size(L, "columns");
  options.rows = optional_size(L, "rows");
  luaL_argcheck(L, (options.columns > 0) == (options.rows > 0), 1, "columns and rows go together");
  options.helper = optional_string(L, "helper");

  binding *bound = lua_newuserdatauv(L, sizeof *bound, ON_EXIT);
  *bound = (binding){.L = luv_state(L)};
  luaL_setmetatable(L, CLASS);
  static const char *const values[] = {"stdout", "stderr", "on_exit"};
  for (int i = 0; i < ON_EXIT; i++) {
    luaL_argcheck(L, lua_getfield(L, 1, values[i]) != LUA_TNIL, 1, values[i]);
    lua_setiuservalue(L, -2, FIRST_SINK + i);
  }
  options.user = bound;
  int status = process_start(luv_loop(L), &options, &bound->child);
  if (status < 0) {
    return bind_failure(L, status);
  }
  lua_pushvalue(L, -1);
  bound->self = luaL_ref(L, LUA_REGISTRYINDEX);
  return 1;
}

static process *open_child(lua_State *L) {
  binding *bound = luaL_checkudata(L, 1, CLASS);
  luaL_argcheck(L, bound->child, 1, "the process is closed");
  return bound->child;
}

static int child_pid(lua_State *L) {
  lua_pushinteger(L, process_id(open_child(L)));
  return 1;
}

static int child_write(lua_State *L) {
  size_t size = 0;
  const char *data = luaL_checklstring(L, 2, &size);
  int status = process_write(open_child(L), data, size);
  return status < 0 ? bind_raise(L, status) : 0;
}

static int child_end_input(lua_State *L) {
  process_end_input(open_child(L));
  return 0;
}

static int child_drain(lua_State *L) {
  process_drain(open_child(L));
  return 0;
}

static int child_spare(lua_State *L) {
  process_spare(open_child(L));
  return 0;
}

static int child_list(lua_State *L) {
  process *child = open_child(L);
  bool all = lua_toboolean(L, 2);
  int *ids = NULL;
  size_t room = 0;
  size_t count = FIRST_ID_ROOM;
  while (count > room) {
    room = 2 * count;
    ids = lua_newuserdatauv(L, room * sizeof *ids, 0);
    count = process_list(child, all, ids, room);
  }
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushinteger(L, ids[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int child_all_ended(lua_State *L) {
  lua_pushboolean(L, process_all_ended(open_child(L)));
  return 1;
}

static int child_descends(lua_State *L) {
  lua_pushboolean(L, process_descends(open_child(L), (int)luaL_checkinteger(L, 2), (int)luaL_checkinteger(L, 3)));
  return 1;
}

static int child_take_wide_exits(lua_State *L) {
  process_exit exits[PROCESS_MOST_EXITS];
  size_t count = process_take_wide_exits(open_child(L), exits);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_createtable(L, 0, 2);
    bind_set_string(L, "program", exits[i].program);
    free(exits[i].program);
    bind_set_integer(L, "code", exits[i].code);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int child_wants_input(lua_State *L) {
  process_activity activity = process_look(open_child(L));
  if (activity == PROCESS_CANNOT_TELL) {
    lua_pushnil(L);
  } else {
    lua_pushboolean(L, activity == PROCESS_WANTS_INPUT);
  }
  lua_pushboolean(L, activity == PROCESS_POLLING);
  return 2;
}

static int child_line_limit(lua_State *L) {
  size_t limit = process_line_limit(open_child(L));
  if (limit == 0) {
    return 0;
  }
  lua_pushinteger(L, (lua_Integer)limit);
  return 1;
}

static int child_kill(lua_State *L) {
  process_kill(open_child(L));
  return 0;
}

static int child_close(lua_State *L) {
  binding *bound = luaL_checkudata(L, 1, CLASS);
  if (bound->child) {
    process_close(bound->child);
    bound->child = NULL;
    luaL_unref(L, LUA_REGISTRYINDEX, bound->self);
  }
  return 0;
}

int bind_process(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"pid", child_pid},
      {"spare", child_spare},
      {"list", child_list},
      {"all_ended", child_all_ended},
      {"descends", child_descends},
      {"take_wide_exits", child_take_wide_exits},
      {"wants_input", child_wants_input},
      {"line_limit", child_line_limit},
      {"write", child_write},
      {"end_input", child_end_input},
      {"drain", child_drain},
      {"kill", child_kill},
      {"close", child_close},
      {"__close", child_close},
      {"__gc", child_close},
      {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"start", start}, {NULL, NULL}};
  bind_class(L, CLASS, methods);
  luaL_newlib(L, functions);
  return 1;
}
