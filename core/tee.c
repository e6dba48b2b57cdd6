#include "tee.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "os/pipe.h"

enum { OWNER_ONLY = 0600, NAME_BYTES = 32 * 1024, NUMBER_BYTES = 24, NS_PER_MS = 1000000 };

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

static void write_number(uv_file file, uint64_t number) {
  char digits[NUMBER_BYTES];
  uv_buf_t buffer = uv_buf_init(digits, (unsigned)snprintf(digits, sizeof digits, "%" PRIu64, number));
  uv_fs_t request;
  uv_fs_write(NULL, &request, file, &buffer, 1, -1, NULL);
  uv_fs_req_cleanup(&request);
}

int tee_main(const char *file, const char *limit) {
  static char clock_name[NAME_BYTES];
  uint64_t started = uv_hrtime();
  (void)snprintf(clock_name, sizeof clock_name, "%s.ms", file);
  uv_file clock = open_file(clock_name, UV_FS_O_TRUNC);
  uv_file copy = open_file(file, 0);
  pipe_pass_on(copy, copy < 0 ? 0 : strtoll(limit, NULL, 10) - size_of(copy));
  if (clock >= 0) {
    write_number(clock, (uv_hrtime() - started) / NS_PER_MS);
  }
  return EXIT_SUCCESS;
}
