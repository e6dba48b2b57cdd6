/* Preloaded into Wine's server, which crashes when a process is killed while it starts.
 *
 * A new process does not know its thread's id yet, so its first messages name thread 0. The server takes that for the
 * process's first thread, without checking that there still is one (receive_fd, in Wine 10.0). Here such a message gets
 * an id that no thread has, and the server drops it. */
#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_SOCKETS = 1 << 20, NO_SUCH_THREAD = 1 };

/* The pipe from which the server reads a thread's requests. It closes it when the thread is killed. */
typedef struct {
  int fd;
  ino_t inode;
} request_pipe;

/* What a process sends on its socket, with a descriptor attached. */
typedef struct {
  uint32_t thread_id;
  int32_t fd;
} fd_message;

/* The server makes a pipe only for a first thread, and sends it to the process at once. */
static request_pipe unsent;
static request_pipe first_thread_by_socket[MOST_SOCKETS];

static ino_t inode_of(int fd) {
  struct stat status;
  return fstat(fd, &status) == 0 && S_ISFIFO(status.st_mode) ? status.st_ino : 0;
}

static bool has_lost_first_thread(int socket) {
  request_pipe requests = first_thread_by_socket[socket % MOST_SOCKETS];
  return inode_of(requests.fd) != requests.inode;
}

int pipe(int pipedes[2]) {
  int status = pipe2(pipedes, 0);
  if (status == 0) {
    unsent = (request_pipe){pipedes[0], inode_of(pipedes[0])};
  }
  return status;
}

ssize_t sendmsg(int fd, const struct msghdr *message, int flags) {
  if (unsent.inode != 0) {
    first_thread_by_socket[fd % MOST_SOCKETS] = unsent;
    unsent.inode = 0;
  }
  return syscall(SYS_sendmsg, fd, message, flags);
}

ssize_t recvmsg(int fd, struct msghdr *message, int flags) {
  ssize_t size = syscall(SYS_recvmsg, fd, message, flags);
  fd_message *received = message->msg_iov->iov_base;
  if (size == sizeof *received && received->thread_id == 0 && has_lost_first_thread(fd)) {
    received->thread_id = NO_SUCH_THREAD;
  }
  return size;
}
