#include "os/sha256.h"

#include <stdbool.h>
#include <string.h>
#include <uv.h>

#include "bind/bind.h"
#include "os/failure.h"
#include "os/system.h"

enum { BLOCK_SIZE = 32 * 1024 };

static int push_digest(lua_State *L, sha256 *hash) {
  static const char DIGITS[] = "0123456789abcdef";
  uint8_t digest[SHA256_SIZE];
  char hex[2 * SHA256_SIZE];
  sha256_end(hash, digest);
  for (size_t i = 0; i < SHA256_SIZE; i++) {
    hex[2 * i] = DIGITS[digest[i] >> 4];
    hex[2 * i + 1] = DIGITS[digest[i] & 15];
  }
  lua_pushlstring(L, hex, sizeof hex);
  return 1;
}

static int digest_text(lua_State *L) {
  size_t size = 0;
  const char *text = luaL_checklstring(L, 1, &size);
  sha256 *hash = sha256_begin();
  if (!hash) {
    return bind_raise(L, UV_ENOMEM);
  }
  sha256_add(hash, text, size);
  return push_digest(L, hash);
}

/* Returns the file, or an error. */
static uv_file open_file(const char *path) {
  uv_fs_t request;
  uv_file file = uv_fs_open(NULL, &request, path, UV_FS_O_RDONLY, 0, NULL);
  if (file < 0) {
    file = failure_of_request(&request);
  }
  uv_fs_req_cleanup(&request);
  return file;
}

static void close_file(uv_file file) {
  uv_fs_t request;
  if (file >= 0) {
    uv_fs_close(NULL, &request, file, NULL);
  }
}

/* Returns the count of bytes, 0 at the end, or an error. If `file` is an error from open_file, it returns that. */
static int read_block(uv_file file, char block[BLOCK_SIZE]) {
  uv_fs_t request;
  uv_buf_t buffer = uv_buf_init(block, BLOCK_SIZE);
  return file < 0 ? file : uv_fs_read(NULL, &request, file, &buffer, 1, -1, NULL);
}

typedef struct {
  const char *path;
  sha256 *hash;
  int status;
} hashing;

static void hash_file(void *user) {
  hashing *work = user;
  uv_file file = open_file(work->path);
  char block[BLOCK_SIZE];
  while ((work->status = read_block(file, block)) > 0) {
    sha256_add(work->hash, block, (size_t)work->status);
  }
  close_file(file);
}

static int same_files(lua_State *L) {
  const char *paths[] = {luaL_checkstring(L, 1), luaL_checkstring(L, 2)};
  uv_file one = open_file(paths[0]);
  uv_file other = open_file(paths[1]);
  char blocks[2][BLOCK_SIZE];
  int got = 0;
  bool same = false;
  do {
    got = read_block(one, blocks[0]);
    same = got >= 0 && read_block(other, blocks[1]) == got && memcmp(blocks[0], blocks[1], (size_t)got) == 0;
  } while (same && got > 0);
  close_file(one);
  close_file(other);
  lua_pushboolean(L, same);
  return 1;
}

typedef struct {
  lua_State *L;
  int status;
} lua_call_task;

/* Calls the function on top of the stack. An error must wait there until the other thread has ended. */
static void call_top(void *user) {
  lua_call_task *call = user;
  call->status = lua_pcall(call->L, 0, 0, 0);
}

static int digest_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  hashing work = {.path = path, .hash = sha256_begin()};
  if (!work.hash) {
    return bind_failure(L, UV_ENOMEM);
  }
  lua_call_task meanwhile = {.L = L, .status = LUA_OK};
  if (lua_isnoneornil(L, 2)) {
    hash_file(&work);
  } else {
    lua_settop(L, 2);
    system_run_both((system_task){call_top, &meanwhile}, (system_task){hash_file, &work});
  }
  push_digest(L, work.hash);
  if (meanwhile.status != LUA_OK) {
    lua_pop(L, 1);
    return lua_error(L);
  }
  return work.status < 0 ? bind_failure(L, work.status) : 1;
}

int bind_sha256(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"text", digest_text}, {"file", digest_file}, {"same", same_files}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
