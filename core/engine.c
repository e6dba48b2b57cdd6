/* The embedding API: one thread that runs front/serve/embedded on a Lua state, and a queue of messages into it. */
#include <lauxlib.h>
#include <luv/luv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pinsh.h"
#include "state.h"
#include "os/system.h"

enum { END_BYTES = 200 };

typedef struct message {
  struct message *next;
  size_t size;
  char json[];
} message;

struct pinsh_engine {
  pinsh_message_fn on_message;
  void *user;
  uv_thread_t thread;
  uv_async_t wake;
  lua_State *L;
  int receive, refuse, close; /* the front's functions, in the registry */

  uv_mutex_t lock; /* guards the rest */
  message *first, **last;
  bool closing;
};

/* What pinsh_open lends to the new thread until `done` is posted. */
typedef struct {
  pinsh_engine *engine;
  const char *config_json, *install_root;
  char *error;
  size_t error_size;
  bool opened;
  uv_sem_t done;
} opening;

static void report(const opening *request, const char *cause) {
  if (request->error) {
    (void)snprintf(request->error, request->error_size, "%s", cause);
  }
}

static int send_to_host(lua_State *L) {
  pinsh_engine *engine = lua_touserdata(L, lua_upvalueindex(1));
  size_t size = 0;
  const char *json = luaL_checklstring(L, 1, &size);
  engine->on_message(engine->user, json, size);
  return 0;
}

static int push_message(lua_State *L) {
  const message *queued = lua_touserdata(L, 1);
  lua_pushlstring(L, queued->json, queued->size);
  return 1;
}

/* Has the front answer a message for which there is no memory. Its id is at one of its ends. */
static int refuse_message(lua_State *L) {
  const pinsh_engine *engine = lua_touserdata(L, 1);
  const message *queued = lua_touserdata(L, 2);
  size_t end_size = queued->size < END_BYTES ? queued->size : END_BYTES;
  lua_rawgeti(L, LUA_REGISTRYINDEX, engine->refuse);
  lua_pushlstring(L, queued->json, end_size);
  lua_pushlstring(L, queued->json + queued->size - end_size, end_size);
  lua_concat(L, 2);
  lua_pushinteger(L, (lua_Integer)queued->size);
  lua_call(L, 2, 0);
  return 0;
}

/* Passes a message to the front, and frees it. An allocation outside a protected call could end the host. */
static void deliver(pinsh_engine *engine, message *queued) {
  lua_State *L = engine->L;
  lua_rawgeti(L, LUA_REGISTRYINDEX, engine->receive);
  lua_pushcfunction(L, push_message);
  lua_pushlightuserdata(L, queued);
  if (lua_pcall(L, 1, 1, 0) == LUA_OK) {
    free(queued);
    state_call(L, 1, 0);
    return;
  }
  lua_pop(L, 2);
  lua_pushcfunction(L, refuse_message);
  lua_pushlightuserdata(L, engine);
  lua_pushlightuserdata(L, queued);
  state_call(L, 2, 0);
  free(queued);
}

static void on_wake(uv_async_t *wake) {
  pinsh_engine *engine = wake->data;
  uv_mutex_lock(&engine->lock);
  message *next = engine->first;
  bool closing = engine->closing;
  engine->first = NULL;
  engine->last = &engine->first;
  uv_mutex_unlock(&engine->lock);

  while (next) {
    message *current = next;
    next = current->next;
    deliver(engine, current);
  }
  if (closing) {
    uv_close((uv_handle_t *)wake, NULL);
    lua_rawgeti(engine->L, LUA_REGISTRYINDEX, engine->close);
    state_call(engine->L, 0, 0);
  }
}

static int open_front(lua_State *L) {
  const opening *request = lua_touserdata(L, 1);
  pinsh_engine *engine = request->engine;
  lua_getglobal(L, "require");
  lua_pushliteral(L, "pinsh.front.serve.embedded");
  lua_call(L, 1, 1);
  lua_pushstring(L, request->config_json);
  lua_pushstring(L, request->install_root);
  lua_pushlightuserdata(L, engine);
  lua_pushcclosure(L, send_to_host, 1);
  lua_call(L, 3, 3);
  engine->close = luaL_ref(L, LUA_REGISTRYINDEX);
  engine->refuse = luaL_ref(L, LUA_REGISTRYINDEX);
  engine->receive = luaL_ref(L, LUA_REGISTRYINDEX);
  engine->wake.data = engine;
  int status = uv_async_init(luv_loop(L), &engine->wake, on_wake);
  return status < 0 ? luaL_error(L, "%s", uv_strerror(status)) : 0;
}

static void run_engine(void *argument) {
  opening *request = argument;
  system_enter_thread();
  lua_State *L = state_open();
  bool opened = false;
  if (L) {
    request->engine->L = L;
    lua_pushcfunction(L, open_front);
    lua_pushlightuserdata(L, request);
    opened = lua_pcall(L, 1, 0, 0) == LUA_OK;
  }
  if (!opened) {
    report(request, L ? lua_tostring(L, -1) : uv_strerror(UV_ENOMEM));
  }
  request->opened = opened;
  uv_sem_post(&request->done);
  if (opened) {
    uv_run(luv_loop(L), UV_RUN_DEFAULT);
  }
  if (L) {
    state_close(L);
  }
}

/* Starts the thread and waits until it has opened the front, or failed to. */
static bool start_thread(opening *request) {
  int status = uv_sem_init(&request->done, 0);
  if (status == 0) {
    status = uv_thread_create(&request->engine->thread, run_engine, request);
    if (status == 0) {
      uv_sem_wait(&request->done);
    }
    uv_sem_destroy(&request->done);
  }
  if (status < 0) {
    report(request, uv_strerror(status));
  } else if (!request->opened) {
    uv_thread_join(&request->engine->thread);
  }
  return request->opened;
}

pinsh_engine *pinsh_open(const char *config_json, const char *install_root, pinsh_message_fn on_message, void *user,
                         char *error, size_t error_size) {
  opening request = {.config_json = config_json, .install_root = install_root, .error_size = error_size};
  request.error = error;
  if (!on_message) {
    report(&request, "on_message is NULL");
    return NULL;
  }
  pinsh_engine *engine = calloc(1, sizeof *engine);
  if (!engine || uv_mutex_init(&engine->lock) < 0) {
    report(&request, uv_strerror(UV_ENOMEM));
    free(engine);
    return NULL;
  }
  engine->on_message = on_message;
  engine->user = user;
  engine->last = &engine->first;
  request.engine = engine;
  if (!start_thread(&request)) {
    uv_mutex_destroy(&engine->lock);
    free(engine);
    return NULL;
  }
  return engine;
}

int pinsh_send(pinsh_engine *engine, const char *json, size_t size) {
  message *queued = malloc(sizeof *queued + size);
  if (!queued) {
    return -1;
  }
  queued->next = NULL;
  queued->size = size;
  memcpy(queued->json, json, size);

  uv_mutex_lock(&engine->lock);
  bool accepted = !engine->closing;
  if (accepted) {
    *engine->last = queued;
    engine->last = &queued->next;
    uv_async_send(&engine->wake);
  } else {
    free(queued);
  }
  uv_mutex_unlock(&engine->lock);
  return accepted ? 0 : -1;
}

void pinsh_close(pinsh_engine *engine) {
  if (!engine) {
    return;
  }
  uv_mutex_lock(&engine->lock);
  engine->closing = true;
  uv_async_send(&engine->wake);
  uv_mutex_unlock(&engine->lock);
  uv_thread_join(&engine->thread);
  uv_mutex_destroy(&engine->lock);
  free(engine);
}

const char *pinsh_version(void) {
  return PINSH_VERSION;
}
