#include "os/inspect.h"

#include <uv.h>

int inspect_service(const char *name, service_info *info) {
  (void)name;
  (void)info;
  return UV_ENOTSUP;
}

int inspect_port(unsigned short port, port_owner *owner) {
  (void)port;
  (void)owner;
  return UV_ENOTSUP;
}
