#include "sha256.h"

#include <uv.h>

#include "bind/bind.h"
#include "failure.h"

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
    return luaL_error(L, "%s", uv_strerror(UV_ENOMEM));
  }
  sha256_add(hash, text, size);
  return push_digest(L, hash);
}

static int add_file(sha256 *hash, const char *path) {
  uv_fs_t request;
  uv_file file = uv_fs_open(NULL, &request, path, UV_FS_O_RDONLY, 0, NULL);
  int status = file < 0 ? failure_of_request(&request) : 0;
  uv_fs_req_cleanup(&request);
  if (status < 0) {
    return status;
  }
  char block[64 * 1024];
  uv_buf_t buffer = uv_buf_init(block, sizeof block);
  int got = 0;
  while ((got = uv_fs_read(NULL, &request, file, &buffer, 1, -1, NULL)) > 0) {
    sha256_add(hash, block, (size_t)got);
  }
  uv_fs_close(NULL, &request, file, NULL);
  return got;
}

static int digest_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  sha256 *hash = sha256_begin();
  if (!hash) {
    return bind_failure(L, UV_ENOMEM);
  }
  int status = add_file(hash, path);
  push_digest(L, hash);
  return status < 0 ? bind_failure(L, status) : 1;
}

int bind_sha256(lua_State *L) {
  static const luaL_Reg functions[] = {{"text", digest_text}, {"file", digest_file}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
