#include "tee.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

enum { STDIN = 0, STDOUT = 1, OWNER_ONLY = 0600, BLOCK_BYTES = 128 * 1024, NAME_BYTES = 32 * 1024, NS_PER_MS = 1000000 };

static uv_file open_file(const char *name, int flags) {
  uv_fs_t request;
  uv_file file = uv_fs_open(NULL, &request, name, UV_FS_O_WRONLY | UV_FS_O_CREAT | flags, OWNER_ONLY, NULL);
  uv_fs_req_cleanup(&request);
  return file;
}

static int64_t size_of(uv_file file) {
  uv_fs_t request;
  int64_t size = uv_fs_fstat(NULL, &request, file, NULL) == 0 ? (int64_t)request.statbuf.st_size : 0;
  uv_fs_req_cleanup(&request);
  return size;
}

static int read_block(char *block) {
  uv_fs_t request;
  uv_buf_t buffer = uv_buf_init(block, BLOCK_BYTES);
  int size = uv_fs_read(NULL, &request, STDIN, &buffer, 1, -1, NULL);
  uv_fs_req_cleanup(&request);
  return size;
}

static bool write_all(uv_file file, char *bytes, int64_t size) {
  while (size > 0) {
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init(bytes, (unsigned)size);
    int written = uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    if (written <= 0) {
      return false;
    }
    bytes += written;
    size -= written;
  }
  return true;
}

int tee_main(const char *file, const char *limit) {
  static char block[BLOCK_BYTES];
  static char clock_name[NAME_BYTES];
  uint64_t started = uv_hrtime();
  (void)snprintf(clock_name, sizeof clock_name, "%s.ms", file);
  uv_file clock = open_file(clock_name, UV_FS_O_TRUNC);
  uv_file copy = open_file(file, UV_FS_O_APPEND);
  int64_t room = copy < 0 ? 0 : strtoll(limit, NULL, 10) - size_of(copy);

  /* The file comes first, so that it has whatever the filter has acted on. */
  int size = 0;
  while ((size = read_block(block)) > 0 || size == UV_EINTR) {
    if (room > 0 && size > 0) {
      room = write_all(copy, block, size < room ? size : room) ? room - size : 0;
    }
    if (!write_all(STDOUT, block, size)) {
      break;
    }
  }
  write_all(clock, block, snprintf(block, sizeof block, "%" PRIu64, (uv_hrtime() - started) / NS_PER_MS));
  return EXIT_SUCCESS;
}
