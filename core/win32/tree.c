#include "tree.h"

#include <stdlib.h>
#include <wchar.h>

#include "last_error.h"
#include "ntdll.h"

enum { FIRST_ID_ROOM = 64, KILL_PATIENCE_MS = 5000, SPARE_ROUNDS = 8 };

/* Each has a job to itself, because Windows nests only an empty job under whichever jobs a process is already in. */
struct spared_branch {
  spared_branch *next;
  HANDLE job;
  HANDLE root; /* held, so that its id is not used again */
  DWORD root_id;
};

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
  return 0;
}

static JOBOBJECT_BASIC_ACCOUNTING_INFORMATION count_processes(HANDLE job) {
  JOBOBJECT_BASIC_ACCOUNTING_INFORMATION counts = {0};
  QueryInformationJobObject(job, JobObjectBasicAccountingInformation, &counts, sizeof counts, NULL);
  return counts;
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

static void remove_id(id_list *list, ULONG_PTR id) {
  ULONG_PTR *ids = list->ProcessIdList;
  for (DWORD i = 0; i < list->NumberOfProcessIdsInList; i++) {
    if (ids[i] == id) {
      ids[i] = ids[--list->NumberOfProcessIdsInList];
      return;
    }
  }
}

static void remove_branch(id_list *list, const spared_branch *branch) {
  remove_id(list, branch->root_id);
  id_list *inside = list_ids(branch->job);
  for (DWORD i = 0; inside && i < inside->NumberOfProcessIdsInList; i++) {
    remove_id(list, inside->ProcessIdList[i]);
  }
  free(inside);
}

static bool is_running(HANDLE process) {
  return WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
}

/* Windows starts one of these in the job for each console, and it ends with the last program on that console. */
static bool is_console_host(HANDLE process) {
  wchar_t path[MAX_PATH];
  DWORD size = MAX_PATH;
  const wchar_t *name = QueryFullProcessImageNameW(process, 0, path, &size) ? wcsrchr(path, L'\\') : NULL;
  return name && _wcsicmp(name, L"\\conhost.exe") == 0;
}

/* NULL if the process has ended, if its id has passed to a stranger, or if it is a console's host. */
static HANDLE open_member(const process_tree *tree, DWORD id) {
  DWORD rights = SYNCHRONIZE | PROCESS_QUERY_INFORMATION | PROCESS_TERMINATE;
  HANDLE process = OpenProcess(rights | PROCESS_SET_QUOTA | PROCESS_SUSPEND_RESUME, FALSE, id);
  if (!process) {
    /* A program such as ssh-agent allows its own user no more than this. */
    process = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_TERMINATE, FALSE, id);
  }
  BOOL inside = FALSE;
  if (process &&
      !(IsProcessInJob(process, tree->job, &inside) && inside && is_running(process) && !is_console_host(process))) {
    CloseHandle(process);
    return NULL;
  }
  return process;
}

/* The running processes of the tree, without the branches from `left_out` on. */
static process_set open_members(const process_tree *tree, const spared_branch *left_out) {
  process_set members = {0};
  id_list *list = list_ids(tree->job);
  if (!list) {
    return members;
  }
  if (tree->helper) {
    remove_id(list, GetProcessId(tree->helper));
  }
  for (; left_out; left_out = left_out->next) {
    remove_branch(list, left_out);
  }
  members.handles = calloc(list->NumberOfProcessIdsInList + 1, sizeof(HANDLE));
  for (DWORD i = 0; members.handles && i < list->NumberOfProcessIdsInList; i++) {
    HANDLE process = open_member(tree, (DWORD)list->ProcessIdList[i]);
    if (process) {
      members.handles[members.count++] = process;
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

/* A process that refuses the job, as a browser's sandbox does, is still spared, though not what it starts. */
static void add_branch(process_tree *tree, HANDLE root) {
  spared_branch *branch = calloc(1, sizeof *branch);
  if (!branch) {
    return;
  }
  HANDLE self = GetCurrentProcess();
  DuplicateHandle(self, root, self, &branch->root, 0, FALSE, DUPLICATE_SAME_ACCESS);
  branch->root_id = GetProcessId(root);
  branch->job = CreateJobObjectW(NULL, NULL);
  AssignProcessToJobObject(branch->job, root);
  branch->next = tree->spared;
  tree->spared = branch;
}

/* Unlinks the branch that `link` points to. */
static void drop_branch(spared_branch **link) {
  spared_branch *branch = *link;
  *link = branch->next;
  CloseHandle(branch->job);
  CloseHandle(branch->root);
  free(branch);
}

static void drop_ended_branches(process_tree *tree) {
  for (spared_branch **link = &tree->spared; *link;) {
    if (is_running((*link)->root) || count_processes((*link)->job).ActiveProcesses > 0) {
      link = &(*link)->next;
    } else {
      drop_branch(link);
    }
  }
}

/* A process may start another just before it is spared, so this goes on until a round has seen no start. */
void tree_spare(process_tree *tree, DWORD child_id) {
  for (int round = 0; round < SPARE_ROUNDS; round++) {
    DWORD started = count_processes(tree->job).TotalProcesses;
    if (started == tree->started_when_spared) {
      return;
    }
    tree->started_when_spared = started;
    drop_ended_branches(tree);
    process_set members = open_members(tree, tree->spared);
    for (size_t i = 0; i < members.count; i++) {
      if (GetProcessId(members.handles[i]) != child_id) {
        add_branch(tree, members.handles[i]);
      }
    }
    close_all(members);
  }
}

size_t tree_list(process_tree *tree, bool all, int *ids, size_t most) {
  process_set members = open_members(tree, all ? NULL : tree->spared);
  for (size_t i = 0; i < members.count && i < most; i++) {
    ids[i] = (int)GetProcessId(members.handles[i]);
  }
  close_all(members);
  return members.count;
}

/* A process may hand over to another and end between the listing and the look at it, as each MSYS exec does. */
bool tree_all_ended(process_tree *tree) {
  DWORD started = count_processes(tree->job).TotalProcesses;
  process_set members = open_members(tree, NULL);
  close_all(members);
  return members.count == 0 && count_processes(tree->job).TotalProcesses == started;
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

void tree_kill(process_tree *tree) {
  ULONGLONG deadline = GetTickCount64() + KILL_PATIENCE_MS;
  bool done = false;
  while (!done && GetTickCount64() < deadline) {
    DWORD started = count_processes(tree->job).TotalProcesses;
    process_set members = open_members(tree, tree->spared);
    if (!tree->spared) {
      TerminateJobObject(tree->job, TREE_KILLED_CODE); /* this reaches those that cannot be opened, too */
    }
    end_all(members, deadline);
    close_all(members);
    done = members.count == 0 && count_processes(tree->job).TotalProcesses == started;
  }
}

void tree_close(process_tree *tree) {
  while (tree->spared) {
    drop_branch(&tree->spared);
  }
  if (tree->helper) {
    CloseHandle(tree->helper);
    tree->helper = NULL;
  }
  if (tree->job) {
    tree_kill(tree);
    CloseHandle(tree->job);
  }
}
