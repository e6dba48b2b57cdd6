/* Services and listening ports, as the doctor asks about them. Implemented in win32/. In posix/ both give UV_ENOTSUP,
 * since Linux tells the same through /proc and systemctl. Errors are libuv's negative codes. */
#ifndef PINSH_INSPECT_H
#define PINSH_INSPECT_H

typedef struct {
  const char *state; /* "running", "stopped", "starting", "stopping" or "paused" */
  const char *start; /* "automatic", "manual" or "disabled" */
} service_info;

/* UV_ENOENT means that no service has this name. */
int inspect_service(const char *name, service_info *info);

typedef struct {
  unsigned long pid;
  char *program; /* NULL if this user may not ask; the caller frees it */
} port_owner;

/* The process that listens on a TCP port, on any address. UV_ENOENT means that none does. */
int inspect_port(unsigned short port, port_owner *owner);

#endif
