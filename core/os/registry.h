/* The Windows registry. Implemented in posix/, where it is empty and read-only, and in win32/.
 *
 * Keys and names are UTF-8, data is raw, and errors are libuv's negative codes. Only the user's own hive can be
 * written, so nothing above this header is able to change the machine's settings. */
#ifndef PINSH_REGISTRY_H
#define PINSH_REGISTRY_H

#include <stddef.h>
#include <stdint.h>

typedef enum { REGISTRY_USER, REGISTRY_MACHINE } registry_hive;

enum { REGISTRY_STRING = 1, REGISTRY_EXPAND_STRING = 2, REGISTRY_DWORD = 4 };

typedef struct {
  uint32_t type;
  char *data; /* the caller frees it */
  size_t size;
} registry_value;

/* Reads a value exactly as it is stored. UV_ENOENT means that it or its key is absent. */
int registry_get(registry_hive hive, const char *key, const char *name, registry_value *value);

/* Stores `size` bytes in the user's hive, creating the key if need be. */
int registry_set(const char *key, const char *name, uint32_t type, const char *data, size_t size);

/* As registry_set, for UTF-8 text that is stored as a terminated UTF-16 string. */
int registry_set_text(const char *key, const char *name, uint32_t type, const char *text);

/* Removes a value from the user's hive. One that is absent is no error. */
int registry_delete(const char *key, const char *name);

/* Gives each NAME=value that a new terminal of this user would get now, expanded and with both PATHs joined. */
int registry_each_variable(void (*visit)(void *user, const char *entry), void *user);

/* Tells running programs, Explorer above all, that the stored environment has changed. */
void registry_announce_environment(void);

#endif
