/* What the stand-in userland calls in msys-2.0.dll. There are no MSYS headers here, so it is declared by hand. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { READ_ONLY = 0, WRITE_OR_CREATE = 0x201, APPEND = 0x8, TRUNCATE = 0x400 };
enum { SIGNAL_ALARM = 14, SIGNAL_TERMINATE = 15, SPAWN_NO_WAIT = 2 };
enum { WALK_NO_LINKS = 1, WALK_CONTENTS_FIRST = 4 };

typedef struct {
  char header[24];
  char name[256];
} folder_entry;

int access(const char *path, int mode);
unsigned alarm(unsigned seconds);
int alphasort(const folder_entry **a, const folder_entry **b);
int close(int descriptor);
int dprintf(int descriptor, const char *format, ...);
int execvp(const char *program, char **arguments);
char *getenv(const char *name);
unsigned getuid(void);
int kill(int pid, int number);
int link(const char *existing, const char *name);
int mkdir(const char *path, unsigned mode);
char *mkdtemp(char *pattern);
int mkstemp(char *pattern);
int nftw(const char *path, int (*visit)(const char *), int descriptors, int flags);
int open(const char *path, int flags, ...);
void perror(const char *subject);
int putenv(char *assignment);
int64_t read(int descriptor, void *buffer, size_t size);
void *realloc(void *memory, size_t size);
int remove(const char *path);
int rmdir(const char *path);
int scandir(const char *path, folder_entry ***entries, void *filter,
            int (*order)(const folder_entry **, const folder_entry **));
int setpgid(int pid, int group);
void *signal(int number, void (*handler)(int));
int snprintf(char *buffer, size_t size, const char *format, ...);
int spawnvp(int mode, const char *program, char **arguments);
char *strchr(const char *text, int wanted);
int strcmp(const char *a, const char *b);
char *strrchr(const char *text, int wanted);
char *strstr(const char *text, const char *wanted);
double strtod(const char *text, char **end);
int64_t strtoll(const char *text, char **end, int base);
int symlink(const char *target, const char *name);
int usleep(uint64_t microseconds);
int waitpid(int pid, int *status, int options);
int64_t write(int descriptor, const void *buffer, size_t size);

/* Runs the tool that the program is named after. */
int run_tool(int count, char **arguments);
