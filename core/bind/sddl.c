#include "sddl.h"

#include "bind/bind.h"
#include "sddl_words.h"

static const char *const part_names[] = {"owner", "group", "dacl", "sacl"};

static void set_span(lua_State *L, const char *name, sddl_span span) {
  if (span.length == 0) {
    return;
  }
  lua_pushlstring(L, span.start, span.length);
  lua_setfield(L, -2, name);
}

/* The callbacks find the descriptor's table on top of the stack, and leave it there. */
static void on_trustee(void *context, sddl_part part, const char *sid) {
  lua_State *L = context;
  bind_set_string(L, part_names[part], sid);
}

static void on_acl(void *context, sddl_part part, uint32_t flags) {
  lua_State *L = context;
  lua_newtable(L);
  bind_set_boolean(L, "protected", flags & SDDL_ACL_PROTECTED);
  bind_set_boolean(L, "auto_inherited", flags & SDDL_ACL_AUTO_INHERITED);
  bind_set_boolean(L, "auto_inherit_required", flags & SDDL_ACL_AUTO_INHERIT_REQUIRED);
  bind_set_boolean(L, "null", flags & SDDL_ACL_NULL);
  lua_newtable(L);
  lua_setfield(L, -2, "entries");
  lua_setfield(L, -2, part_names[part]);
}

static void push_entry(lua_State *L, const sddl_entry *entry) {
  lua_createtable(L, 0, 5);
  bind_set_string(L, "type", entry->type);
  lua_newtable(L);
  for (const sddl_word *flag = sddl_entry_flags; flag->name; flag++) {
    if (entry->flags & flag->bits) {
      bind_set_boolean(L, flag->name, true);
    }
  }
  lua_setfield(L, -2, "flags");
  bind_set_integer(L, "mask", entry->mask);
  bind_set_string(L, "sid", entry->sid);
  set_span(L, "object_type", entry->object_type);
  set_span(L, "inherited_object_type", entry->inherited_object_type);
  set_span(L, "condition", entry->condition);
  set_span(L, "text", entry->text);
}

static void on_entry(void *context, sddl_part part, const sddl_entry *entry) {
  lua_State *L = context;
  lua_getfield(L, -1, part_names[part]);
  lua_getfield(L, -1, "entries");
  push_entry(L, entry);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  lua_pop(L, 2);
}

static int parse(lua_State *L) {
  static const sddl_visitor visitor = {on_trustee, on_acl, on_entry};
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  sddl_error error;
  lua_newtable(L);
  if (sddl_parse(text, length, &visitor, L, &error)) {
    return 1;
  }
  luaL_pushfail(L);
  lua_pushfstring(L, "malformed SDDL: expected %s at byte %I", error.expected, (lua_Integer)error.offset + 1);
  return 2;
}

int bind_sddl(lua_State *L) {
  static const luaL_Reg functions[] = {{"parse", parse}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
