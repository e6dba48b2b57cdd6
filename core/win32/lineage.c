#include "lineage.h"

#include <stdlib.h>
#include <winternl.h>

#include "last_error.h"
#include "program.h"
#include "thread.h"

enum { STOP_MESSAGE = 0, LARGEST_PLAIN_CODE = 255, MOST_UNSEEN_ANCESTORS = 16 };

/* A process of the job, from its start until the thread hears of its end. */
typedef struct member member;
struct member {
  member *next;
  member *ancestor; /* the nearest that is still a member */
  HANDLE handle;    /* held, so that its id is not used again */
  char *program;    /* may be NULL */
  DWORD id;
  bool spared;      /* with all its descendants */
  bool exit_wanted; /* it is newer than the last taking of exits, and its ancestor is its own parent */
};

struct lineage {
  HANDLE job;
  HANDLE port;
  HANDLE thread;
  SRWLOCK lock; /* for all that follows */
  member *members;
  process_exit exits[PROCESS_MOST_EXITS];
  size_t exit_count;
};

static member *find(const lineage *self, DWORD id) {
  member *found = self->members;
  while (found && found->id != id) {
    found = found->next;
  }
  return found;
}

static DWORD parent_id(HANDLE handle) {
  PROCESS_BASIC_INFORMATION basics = {0};
  NtQueryInformationProcess(handle, ProcessBasicInformation, &basics, sizeof basics, NULL);
  return (DWORD)basics.InheritedFromUniqueProcessId;
}

/* NULL if the process is gone, or its id has passed to one outside the job. */
static member *open_member(const lineage *self, DWORD id) {
  HANDLE handle = OpenProcess(PROCESS_QUERY_INFORMATION, FALSE, id);
  if (!handle) {
    handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id); /* all that ssh-agent, for one, allows */
  }
  if (!handle) {
    return NULL;
  }
  BOOL inside = FALSE;
  member *opened = IsProcessInJob(handle, self->job, &inside) && inside ? malloc(sizeof *opened) : NULL;
  if (!opened) {
    CloseHandle(handle);
    return NULL;
  }
  *opened = (member){.handle = handle, .program = program_of(handle), .id = id};
  return opened;
}

/* Finds a process, or adds it. The loop's thread may ask before ours has heard of it, or of its ancestors. */
static member *admit(lineage *self, DWORD id) {
  member *unseen[MOST_UNSEEN_ANCESTORS];
  size_t count = 0;
  member *known = find(self, id);
  while (!known && count < MOST_UNSEEN_ANCESTORS && (unseen[count] = open_member(self, id))) {
    id = parent_id(unseen[count++]->handle);
    known = find(self, id);
  }
  while (count > 0) {
    member *added = unseen[--count];
    added->ancestor = known;
    added->exit_wanted = known != NULL;
    added->next = self->members;
    known = self->members = added;
  }
  return known;
}

static bool is_spared(const member *entry) {
  while (entry && !entry->spared) {
    entry = entry->ancestor;
  }
  return entry != NULL;
}

/* Windows tells a process's program from its start until its end, and Wine only from a little after its start. */
static const char *program(member *entry) {
  if (!entry->program) {
    entry->program = program_of(entry->handle);
  }
  return entry->program;
}

/* An MSYS program has a wide exit code all the time: it is the status that its parent's wait() gives. */
static bool is_native_child_of_msys(member *entry) {
  const char *own = program(entry);
  const char *parent = program(entry->ancestor);
  return own && parent && !program_is_msys(own) && program_is_msys(parent);
}

static void note_exit(lineage *self, member *entry) {
  DWORD code = 0;
  if (entry->exit_wanted && self->exit_count < PROCESS_MOST_EXITS && GetExitCodeProcess(entry->handle, &code) &&
      code > LARGEST_PLAIN_CODE && code != STILL_ACTIVE && is_native_child_of_msys(entry)) {
    self->exits[self->exit_count++] = (process_exit){.program = _strdup(entry->program), .code = code};
  }
  entry->exit_wanted = false;
}

/* Its descendants pass to its own ancestor. */
static void drop(lineage *self, member *ended) {
  for (member **link = &self->members; *link;) {
    member *other = *link;
    if (other == ended) {
      *link = ended->next;
      continue;
    }
    if (other->ancestor == ended) {
      note_exit(self, other);
      other->ancestor = ended->ancestor;
      other->spared |= ended->spared;
    }
    link = &other->next;
  }
  CloseHandle(ended->handle);
  free(ended->program);
  free(ended);
}

static void hear(lineage *self, DWORD message, DWORD id) {
  if (message == JOB_OBJECT_MSG_NEW_PROCESS) {
    admit(self, id);
  } else if (message == JOB_OBJECT_MSG_EXIT_PROCESS || message == JOB_OBJECT_MSG_ABNORMAL_EXIT_PROCESS) {
    member *ended = find(self, id);
    if (ended) {
      note_exit(self, ended);
      drop(self, ended);
    }
  }
}

/* Messages come in order, so a process is dropped only after all its children have been admitted. */
static DWORD WINAPI listen_to_job(void *argument) {
  lineage *self = argument;
  DWORD message = 0;
  ULONG_PTR key = 0;
  OVERLAPPED *id = NULL;
  while (GetQueuedCompletionStatus(self->port, &message, &key, &id, INFINITE) && message != STOP_MESSAGE) {
    AcquireSRWLockExclusive(&self->lock);
    hear(self, message, (DWORD)(ULONG_PTR)id);
    ReleaseSRWLockExclusive(&self->lock);
  }
  return 0;
}

int lineage_start(HANDLE job, lineage **started) {
  lineage *self = calloc(1, sizeof *self);
  if (!self) {
    return UV_ENOMEM;
  }
  self->job = job;
  self->port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1);
  JOBOBJECT_ASSOCIATE_COMPLETION_PORT link = {.CompletionPort = self->port};
  if (self->port && SetInformationJobObject(job, JobObjectAssociateCompletionPortInformation, &link, sizeof link)) {
    self->thread = thread_start(listen_to_job, self);
  }
  if (!self->thread) {
    int error = last_error();
    lineage_stop(self);
    return error;
  }
  /* It must open a process before that has started another and ended. */
  SetThreadPriority(self->thread, THREAD_PRIORITY_HIGHEST);
  *started = self;
  return 0;
}

void lineage_stop(lineage *self) {
  if (self->thread) {
    PostQueuedCompletionStatus(self->port, STOP_MESSAGE, 0, NULL);
    WaitForSingleObject(self->thread, INFINITE);
    CloseHandle(self->thread);
  }
  if (self->port) {
    CloseHandle(self->port);
  }
  while (self->members) {
    drop(self, self->members);
  }
  for (size_t i = 0; i < self->exit_count; i++) {
    free(self->exits[i].program);
  }
  free(self);
}

void lineage_spare(lineage *self, DWORD id) {
  AcquireSRWLockExclusive(&self->lock);
  member *entry = admit(self, id);
  if (entry) {
    entry->spared = true;
  }
  ReleaseSRWLockExclusive(&self->lock);
}

bool lineage_is_spared(lineage *self, DWORD id) {
  AcquireSRWLockExclusive(&self->lock);
  bool spared = is_spared(admit(self, id));
  ReleaseSRWLockExclusive(&self->lock);
  return spared;
}

bool lineage_has_spared(lineage *self) {
  AcquireSRWLockExclusive(&self->lock);
  const member *entry = self->members;
  while (entry && !entry->spared) {
    entry = entry->next;
  }
  ReleaseSRWLockExclusive(&self->lock);
  return entry != NULL;
}

bool lineage_descends(lineage *self, DWORD id, DWORD ancestor) {
  AcquireSRWLockExclusive(&self->lock);
  const member *entry = admit(self, id);
  while (entry && entry->id != ancestor) {
    entry = entry->ancestor;
  }
  ReleaseSRWLockExclusive(&self->lock);
  return entry != NULL;
}

size_t lineage_take_wide_exits(lineage *self, process_exit exits[PROCESS_MOST_EXITS]) {
  AcquireSRWLockExclusive(&self->lock);
  /* Bash may have reported an end of which our thread has not heard yet. */
  for (member *entry = self->members; entry; entry = entry->next) {
    note_exit(self, entry);
  }
  size_t count = self->exit_count;
  for (size_t i = 0; i < count; i++) {
    exits[i] = self->exits[i];
  }
  self->exit_count = 0;
  ReleaseSRWLockExclusive(&self->lock);
  return count;
}
