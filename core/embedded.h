/* The files of lua/, compiled in by cmake/embed.lua. */
#ifndef PINSH_EMBEDDED_H
#define PINSH_EMBEDDED_H

#include <stddef.h>

typedef struct {
  const char *name; /* a module's name, or the path of any other file below lua/ */
  const char *text; /* a module's bytecode, a bash script without its comments, or any other file's content */
  size_t size;
} embedded_file;

/* Sorted by name. */
extern const embedded_file embedded_files[];
extern const size_t embedded_count;

/* NULL when there is no such file. */
const embedded_file *embedded_find(const char *name);

#endif
