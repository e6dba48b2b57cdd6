/* Just enough of coreutils for the specs, as one MSYS program that is copied under each tool's name. */
#include "msys.h"

static char buffer[65536];

/* The letters of the leading options. */
static const char *options = "";

static int64_t number_in(const char *text) {
  return strtoll(text, NULL, 10);
}

static int failed(const char *subject) {
  perror(subject);
  return 1;
}

/* Applies `action` to each operand. */
static int each(char **operands, int (*action)(const char *)) {
  int status = 0;
  for (; *operands; operands++) {
    if (action(*operands) != 0) {
      status = failed(*operands);
    }
  }
  return status;
}

/* Copies at most `bytes` bytes and `lines` lines to stdout. */
static int copy(int from, int64_t bytes, int64_t lines) {
  int64_t size = 0;
  while (bytes > 0 && lines > 0 && (size = read(from, buffer, sizeof buffer)) > 0) {
    int64_t used = 0;
    for (; used < size && bytes > 0 && lines > 0; bytes--) {
      lines -= buffer[used++] == '\n';
    }
    if (write(1, buffer, (size_t)used) != used) {
      return 1;
    }
  }
  return size < 0;
}

static int input(char **operands) {
  return *operands ? open(*operands, READ_ONLY) : 0;
}

static int cat_file(const char *path) {
  int file = open(path, READ_ONLY);
  return file < 0 || copy(file, INT64_MAX, INT64_MAX);
}

static int cat(char **operands) {
  return *operands ? each(operands, cat_file) : copy(0, INT64_MAX, INT64_MAX);
}

/* The count of head and tail, written as -5, -n5, -n 5 or -c 5. */
static int64_t take_count(char ***operands) {
  const char *digits = options + (options[0] == 'c' || options[0] == 'n');
  if (digits == options && !*digits) {
    return 10;
  }
  return number_in(*digits ? digits : *(*operands)++);
}

static int head(char **operands) {
  int64_t count = take_count(&operands);
  return options[0] == 'c' ? copy(input(operands), count, INT64_MAX) : copy(input(operands), INT64_MAX, count);
}

/* All of a file, in memory that is never freed. */
static char *read_all(int from, int64_t *size) {
  char *text = NULL;
  int64_t room = 0;
  int64_t got = 0;
  do {
    *size += got;
    if (*size == room) {
      room = 2 * room + (int64_t)sizeof buffer;
      text = realloc(text, (size_t)room);
    }
  } while ((got = read(from, text + *size, (size_t)(room - *size))) > 0);
  return text;
}

static int tail(char **operands) {
  int64_t count = take_count(&operands);
  int64_t size = 0;
  char *text = read_all(input(operands), &size);
  int64_t start = size;
  while (start > 0 && count > 0) {
    start--;
    count -= options[0] == 'c' || (start > 0 && text[start - 1] == '\n');
  }
  return write(1, text + start, (size_t)(size - start)) < 0;
}

/* For plain text, with -c, -q and -v. */
static int grep(char **operands) {
  int64_t size = 0;
  int64_t count = 0;
  char *text = read_all(input(operands + 1), &size);
  for (int64_t start = 0, end = 0; start < size; start = ++end) {
    while (end < size && text[end] != '\n') {
      end++;
    }
    text[end] = '\0';
    if (!strstr(text + start, operands[0]) == !!strchr(options, 'v')) {
      count++;
      if (!strchr(options, 'q') && !strchr(options, 'c')) {
        dprintf(1, "%s\n", text + start);
      }
    }
  }
  if (strchr(options, 'c')) {
    dprintf(1, "%lld\n", count);
  }
  return count == 0;
}

static int tee(char **operands) {
  int flags = WRITE_OR_CREATE | (options[0] == 'a' ? APPEND : TRUNCATE);
  int file = open(*operands ? *operands : "/dev/null", flags, 0666);
  int64_t size = 0;
  while ((size = read(0, buffer, sizeof buffer)) > 0) {
    if (write(1, buffer, (size_t)size) != size || write(file, buffer, (size_t)size) != size) {
      return 1;
    }
  }
  return 0;
}

/* Only as ln, ln -s and id -u. What these do is the runtime's own doing. */
static int ln(char **operands) {
  return (strchr(options, 's') ? symlink : link)(operands[0], operands[1]) == 0 ? 0 : failed(operands[1]);
}

static int id(char **operands) {
  (void)operands;
  return dprintf(1, "%u\n", getuid()) < 0;
}

static int wc(char **operands) {
  int file = input(operands);
  int64_t count = 0;
  int64_t size = 0;
  while ((size = read(file, buffer, sizeof buffer)) > 0) {
    for (int64_t i = 0; i < size; i++) {
      count += options[0] == 'c' || buffer[i] == '\n';
    }
  }
  return dprintf(1, "%lld\n", count) < 0;
}

static int yes(char **operands) {
  size_t line = (size_t)snprintf(buffer, sizeof buffer, "%s\n", *operands ? *operands : "y");
  size_t size = sizeof buffer / line * line;
  for (size_t i = line; i < size; i++) {
    buffer[i] = buffer[i - line];
  }
  while (write(1, buffer, size) > 0) {
  }
  return 1;
}

static int seq(char **operands) {
  int64_t number = operands[1] ? number_in(*operands++) : 1;
  for (int64_t last = number_in(*operands); number <= last;) {
    int size = 0;
    while (number <= last && size < (int)sizeof buffer - 32) {
      size += snprintf(buffer + size, 32, "%lld\n", number++);
    }
    write(1, buffer, (size_t)size);
  }
  return 0;
}

static int sleep(char **operands) {
  return usleep((uint64_t)(strtod(*operands, NULL) * 1e6));
}

static int make_folder(const char *path) {
  if (!strchr(options, 'p')) {
    return mkdir(path, 0777);
  }
  for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
    snprintf(buffer, (size_t)(slash - path) + 1, "%s", path);
    mkdir(buffer, 0777);
  }
  return mkdir(path, 0777) && access(path, 0);
}

static int remove_path(const char *path) {
  if (strchr(options, 'f') && access(path, 0) != 0) {
    return 0;
  }
  return strchr(options, 'r') ? nftw(path, remove, 16, WALK_NO_LINKS | WALK_CONTENTS_FIRST) : remove(path);
}

static int touch_file(const char *path) {
  return close(open(path, WRITE_OR_CREATE, 0666));
}

static int mktemp(char **operands) {
  (void)operands;
  snprintf(buffer, sizeof buffer, "%s/tmp.XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  if (options[0] == 'd' ? !mkdtemp(buffer) : mkstemp(buffer) < 0) {
    return failed(buffer);
  }
  return dprintf(1, "%s\n", buffer) < 0;
}

static int ls(char **operands) {
  const char *folder = *operands ? *operands : ".";
  folder_entry **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->name;
    if (name[0] != '.' || (strchr(options, 'A') && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)) {
      dprintf(1, "%s\n", name);
    }
  }
  return count < 0 ? failed(folder) : 0;
}

static int env(char **operands) {
  while (*operands && strchr(*operands, '=')) {
    putenv(*operands++);
  }
  execvp(*operands, operands);
  return 126 + failed(*operands);
}

static void end_group(int number) {
  (void)number;
  kill(0, SIGNAL_TERMINATE);
}

/* Like GNU timeout, it leaves the shell's process group. */
static int timeout(char **operands) {
  setpgid(0, 0);
  signal(SIGNAL_ALARM, end_group);
  alarm((unsigned)number_in(operands[0]));
  int status = 0;
  waitpid(spawnvp(SPAWN_NO_WAIT, operands[1], operands + 1), &status, 0);
  return status >> 8;
}

/* A tool takes either all its operands or one path at a time. */
static const struct {
  const char *name;
  int (*run)(char **operands);
  int (*run_on_path)(const char *path);
} tools[] = {
    {"cat", cat, NULL},       {"env", env, NULL},          {"head", head, NULL},
    {"ls", ls, NULL},         {"seq", seq, NULL},          {"mkdir", NULL, make_folder},
    {"mktemp", mktemp, NULL}, {"rm", NULL, remove_path},   {"sleep", sleep, NULL},
    {"rmdir", NULL, rmdir},   {"touch", NULL, touch_file}, {"timeout", timeout, NULL},
    {"wc", wc, NULL},         {"yes", yes, NULL},          {"tail", tail, NULL},
    {"grep", grep, NULL},     {"tee", tee, NULL},          {"ln", ln, NULL},
    {"id", id, NULL},
};

int run_tool(int count, char **arguments) {
  const char *slash = strrchr(arguments[0], '/');
  char **operands = arguments + 1;
  if (count > 1 && operands[0][0] == '-') {
    options = *operands++ + 1;
  }
  for (size_t i = 0; i < sizeof tools / sizeof *tools; i++) {
    if (strcmp(tools[i].name, slash ? slash + 1 : arguments[0]) == 0) {
      return tools[i].run ? tools[i].run(operands) : each(operands, tools[i].run_on_path);
    }
  }
  return 127;
}
