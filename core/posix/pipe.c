#include "os/pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <unistd.h>

enum { PIPE_BYTES = 1 << 20, DISCARD_BYTES = 64 * 1024 };

/* Takes bytes out of stdin that stdout has been given already, and returns how much room is left in the copy. */
static int64_t consume(int64_t size, uv_file copy, int64_t room) {
  static char discarded[DISCARD_BYTES];
  while (size > 0) {
    ssize_t taken = room > 0 ? splice(STDIN_FILENO, NULL, copy, NULL, (size_t)(size < room ? size : room), 0) : -1;
    room = taken > 0 ? room - taken : 0;
    if (taken <= 0) {
      taken = read(STDIN_FILENO, discarded, size < DISCARD_BYTES ? (size_t)size : DISCARD_BYTES);
    }
    if (taken <= 0) {
      return 0;
    }
    size -= taken;
  }
  return room;
}

/* False once the reader has gone, so that the writer meets a broken pipe when it would have without us. */
static bool wait_for_input(void) {
  struct pollfd ends[] = {{.fd = STDIN_FILENO, .events = POLLIN}, {.fd = STDOUT_FILENO}};
  poll(ends, 2, -1);
  return ends[1].revents == 0;
}

/* Both are pipes, so the kernel hands the same pages to stdout without copying them. */
void pipe_pass_on(uv_file copy, int64_t room) {
  lseek(copy, 0, SEEK_END);
  int64_t passed = 0;
  while (wait_for_input()) {
    ssize_t size = tee(STDIN_FILENO, STDOUT_FILENO, PIPE_BYTES, 0);
    if (size == 0 || (size < 0 && errno != EINTR)) {
      return;
    }
    room = consume(size, copy, room);
    /* Larger pipes make a flood faster. They count against a limit of the user's, so short output does without. */
    passed += size;
    if (passed >= PIPE_BYTES && passed - size < PIPE_BYTES) {
      fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
      fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_BYTES);
    }
  }
}
