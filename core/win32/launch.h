/* Turns process_options into a running child inside a Job Object. */
#ifndef PINSH_LAUNCH_H
#define PINSH_LAUNCH_H

#include "os/process.h"

enum { LAUNCH_STDIN, LAUNCH_STDOUT, LAUNCH_STDERR, LAUNCH_STREAMS };

typedef struct {
  HANDLE job;
  DWORD flags; /* for CreateProcess */
  void *pseudo_console;
  HANDLE streams[LAUNCH_STREAMS]; /* NULL, or among `inherited` */
  HANDLE *inherited;              /* the child gets these, and no other handle */
  size_t inherited_count;
} launch_setting;

/* On success the caller owns `*child`. */
int launch(const process_options *options, const launch_setting *setting, HANDLE *child);

typedef struct {
  wchar_t *program;
  wchar_t *line;
} launch_command;

/* What `options` says to run, as Windows takes it. It is released also when this fails. */
int launch_prepare(const process_options *options, launch_command *command);
void launch_release(launch_command *command);

/* These two return memory to free(), or NULL. */
wchar_t *launch_command_line(const char *const *argv);
wchar_t *launch_environment(const char *const *env);

#endif
