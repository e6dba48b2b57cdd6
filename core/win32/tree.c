#include "tree.h"

#include <stdlib.h>
#include <wchar.h>

#include "last_error.h"
#include "ntdll.h"

enum { FIRST_ID_ROOM = 64, KILL_PATIENCE_MS = 5000, SPARE_ROUNDS = 8 };

typedef JOBOBJECT_BASIC_PROCESS_ID_LIST id_list;

/* Open handles, for close_all. */
typedef struct {
  HANDLE *handles;
  size_t count;
} process_set;

/* The job ends its processes when its last handle closes, which covers our own death too. */
int tree_open(process_tree *tree) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
      .BasicLimitInformation.LimitFlags =
          JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
  };
  tree->job = CreateJobObjectW(NULL, NULL);
  if (!tree->job || !SetInformationJobObject(tree->job, JobObjectExtendedLimitInformation, &limits, sizeof limits)) {
    return last_error();
  }
  return lineage_start(tree->job, &tree->lineage);
}

/* How many processes the job has ever held. */
static DWORD count_started(HANDLE job) {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts = {0};
  QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts, NULL);
  return counts.TotalProcesses;
}

/* The processes of a job and of the jobs inside it. Returns memory to free(), or NULL. */
static id_list *list_ids(HANDLE job) {
  for (size_t room = FIRST_ID_ROOM;; room *= 2) {
    size_t size = sizeof(id_list) + room * sizeof(ULONG_PTR);
    id_list *list = calloc(1, size);
    if (!list || QueryInformationJobObject(job, JobObjectBasicProcessIdList, list, (DWORD)size, NULL)) {
      return list;
    }
    bool too_small = GetLastError() == ERROR_MORE_DATA;
    free(list);
    if (!too_small) {
      return NULL;
    }
  }
}

static bool is_running(HANDLE handle) {
  return WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
}

/* Windows starts one of these in the job for each console, and it ends with the last program on that console. */
static bool is_console_host(HANDLE handle) {
  wchar_t path[MAX_PATH];
  DWORD size = MAX_PATH;
  const wchar_t *name = QueryFullProcessImageNameW(handle, 0, path, &size) ? wcsrchr(path, L'\\') : NULL;
  return name && _wcsicmp(name, L"\\conhost.exe") == 0;
}

/* NULL if the process has ended, if its id has passed to a stranger, or if it is a console's host. */
static HANDLE open_member(const process_tree *tree, DWORD id) {
  DWORD rights = SYNCHRONIZE | PROCESS_QUERY_INFORMATION | PROCESS_TERMINATE;
  HANDLE handle = OpenProcess(rights | PROCESS_SUSPEND_RESUME, FALSE, id);
  if (!handle) {
    /* A program such as ssh-agent allows its own user no more than this. */
    handle = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_TERMINATE, FALSE, id);
  }
  BOOL inside = FALSE;
  if (handle &&
      !(IsProcessInJob(handle, tree->job, &inside) && inside && is_running(handle) && !is_console_host(handle))) {
    CloseHandle(handle);
    return NULL;
  }
  return handle;
}

/* The running processes of the tree, with the spared ones if `all`. */
static process_set open_members(const process_tree *tree, bool all) {
  process_set members = {0};
  id_list *list = list_ids(tree->job);
  if (!list) {
    return members;
  }
  DWORD helper = tree->helper ? GetProcessId(tree->helper) : 0;
  members.handles = calloc(list->NumberOfProcessIdsInList + 1, sizeof(HANDLE));
  for (DWORD i = 0; members.handles && i < list->NumberOfProcessIdsInList; i++) {
    DWORD id = (DWORD)list->ProcessIdList[i];
    bool wanted = id != helper && (all || !lineage_is_spared(tree->lineage, id));
    HANDLE handle = wanted ? open_member(tree, id) : NULL;
    if (handle) {
      members.handles[members.count++] = handle;
    }
  }
  free(list);
  return members;
}

static void close_all(process_set members) {
  for (size_t i = 0; i < members.count; i++) {
    CloseHandle(members.handles[i]);
  }
  free((void *)members.handles);
}

/* A process may start another just before it is spared, so this goes on until a round has seen no start. */
void tree_spare(process_tree *tree, DWORD child_id) {
  for (int round = 0; round < SPARE_ROUNDS; round++) {
    DWORD started = count_started(tree->job);
    if (started == tree->started_when_spared) {
      return;
    }
    tree->started_when_spared = started;
    process_set members = open_members(tree, false);
    for (size_t i = 0; i < members.count; i++) {
      DWORD id = GetProcessId(members.handles[i]);
      if (!lineage_descends(tree->lineage, child_id, id)) {
        lineage_spare(tree->lineage, id);
      }
    }
    close_all(members);
  }
}

size_t tree_list(process_tree *tree, bool all, int *ids, size_t most) {
  process_set members = open_members(tree, all);
  for (size_t i = 0; i < members.count && i < most; i++) {
    ids[i] = (int)GetProcessId(members.handles[i]);
  }
  close_all(members);
  return members.count;
}

/* A process may hand over to another and end between the listing and the look at it, as each MSYS exec does. */
bool tree_all_ended(process_tree *tree) {
  DWORD started = count_started(tree->job);
  return tree_list(tree, true, NULL, 0) == 0 && count_started(tree->job) == started;
}

/* All are suspended first: a subshell that saw another process end would go on to its next command. */
static void end_all(process_set members, ULONGLONG deadline) {
  for (size_t i = 0; i < members.count; i++) {
    NtSuspendProcess(members.handles[i]);
  }
  for (size_t i = 0; i < members.count; i++) {
    TerminateProcess(members.handles[i], TREE_KILLED_CODE);
  }
  for (size_t i = 0; i < members.count; i++) {
    ULONGLONG now = GetTickCount64();
    WaitForSingleObject(members.handles[i], now < deadline ? (DWORD)(deadline - now) : 0);
  }
}

static void kill_members(process_tree *tree, bool all) {
  ULONGLONG deadline = GetTickCount64() + KILL_PATIENCE_MS;
  bool done = false;
  while (!done && GetTickCount64() < deadline) {
    DWORD started = count_started(tree->job);
    process_set members = open_members(tree, all);
    if (all || !lineage_has_spared(tree->lineage)) {
      TerminateJobObject(tree->job, TREE_KILLED_CODE); /* this reaches those that cannot be opened, too */
    }
    end_all(members, deadline);
    close_all(members);
    done = members.count == 0 && count_started(tree->job) == started;
  }
}

void tree_kill(process_tree *tree) {
  kill_members(tree, false);
}

void tree_close(process_tree *tree) {
  if (tree->helper) {
    CloseHandle(tree->helper);
    tree->helper = NULL;
  }
  if (tree->lineage) {
    kill_members(tree, true);
    lineage_stop(tree->lineage);
  }
  if (tree->job) {
    CloseHandle(tree->job);
  }
}
