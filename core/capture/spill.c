#include "capture/spill.h"

bool spill_takes_more(const spill *saved) {
  return saved->written < saved->limit && saved->error == 0;
}

void spill_add(spill *saved, const char *data, size_t size) {
  uint64_t room = saved->limit - saved->written;
  size_t left = size < room ? size : (size_t)room;
  while (left > 0 && saved->error == 0) {
    uv_fs_t request;
    uv_buf_t buffer = uv_buf_init((char *)data, (unsigned)left);
    int written = uv_fs_write(NULL, &request, saved->file, &buffer, 1, -1, NULL);
    uv_fs_req_cleanup(&request);
    if (written == UV_EAGAIN) {
      uv_sleep(1); /* a standard stream that another program has made non-blocking */
    } else if (written <= 0) {
      saved->error = written < 0 ? written : UV_EIO;
    } else {
      saved->written += (uint64_t)written;
      data += written;
      left -= (size_t)written;
    }
  }
}
