#include "os/registry.h"

#include <uv.h>

int registry_get(registry_hive hive, const char *key, const char *name, registry_value *value) {
  (void)hive, (void)key, (void)name, (void)value;
  return UV_ENOENT;
}

int registry_set(const char *key, const char *name, uint32_t type, const char *data, size_t size) {
  (void)key, (void)name, (void)type, (void)data, (void)size;
  return UV_ENOTSUP;
}

int registry_set_text(const char *key, const char *name, uint32_t type, const char *text) {
  (void)key, (void)name, (void)type, (void)text;
  return UV_ENOTSUP;
}

int registry_delete(const char *key, const char *name) {
  (void)key, (void)name;
  return UV_ENOTSUP;
}

int registry_each_variable(void (*visit)(void *user, const char *entry), void *user) {
  (void)visit, (void)user;
  return 0;
}

void registry_announce_environment(void) {}
