#include "os/registry.h"

#include <stdlib.h>
#include <uv.h>

/* After uv.h, which brings windows.h. */
#include <userenv.h>

#include "win32/last_error.h"
#include "win32/wide.h"

/* How long one window may keep the broadcast waiting. */
enum { ANNOUNCE_MS = 1000 };

typedef struct {
  HKEY key;
  wchar_t *name;
} place;

static int translate(LSTATUS status) {
  return status == ERROR_ACCESS_DENIED ? UV_EACCES : windows_error((DWORD)status);
}

/* Opens `key`, and creates it for a writer that asks to. close_place must follow, whatever the result. */
static LSTATUS open_place(place *at, HKEY hive, const char *key, const char *name, REGSAM access, BOOL create) {
  *at = (place){.name = wide_from_utf8(name)};
  wchar_t *wide_key = wide_from_utf8(key);
  LSTATUS status = ERROR_INVALID_PARAMETER;
  if (wide_key && at->name) {
    status = create ? RegCreateKeyExW(hive, wide_key, 0, NULL, 0, access, NULL, &at->key, NULL)
                    : RegOpenKeyExW(hive, wide_key, 0, access, &at->key);
  }
  free(wide_key);
  return status;
}

static int close_place(place *at, LSTATUS status) {
  if (at->key) {
    RegCloseKey(at->key);
  }
  free(at->name);
  return translate(status);
}

/* RegGetValueW would be shorter, but it adds terminators, and an undo has to know the stored bytes. */
static LSTATUS query(const place *at, registry_value *value) {
  DWORD type = 0;
  DWORD size = 0;
  char *data = NULL;
  LSTATUS status = ERROR_MORE_DATA;
  while (status == ERROR_MORE_DATA) {
    free(data);
    data = malloc((size_t)size + 1);
    status = data ? RegQueryValueExW(at->key, at->name, NULL, &type, (BYTE *)data, &size) : ERROR_OUTOFMEMORY;
  }
  if (status == ERROR_SUCCESS) {
    *value = (registry_value){.type = type, .data = data, .size = size};
  } else {
    free(data);
  }
  return status;
}

int registry_get(registry_hive hive, const char *key, const char *name, registry_value *value) {
  place at;
  HKEY root = hive == REGISTRY_USER ? HKEY_CURRENT_USER : HKEY_LOCAL_MACHINE;
  LSTATUS status = open_place(&at, root, key, name, KEY_QUERY_VALUE, FALSE);
  return close_place(&at, status == ERROR_SUCCESS ? query(&at, value) : status);
}

int registry_set(const char *key, const char *name, uint32_t type, const char *data, size_t size) {
  place at;
  LSTATUS status = open_place(&at, HKEY_CURRENT_USER, key, name, KEY_SET_VALUE, TRUE);
  if (status == ERROR_SUCCESS) {
    status = RegSetValueExW(at.key, at.name, 0, type, (const BYTE *)data, (DWORD)size);
  }
  return close_place(&at, status);
}

int registry_set_text(const char *key, const char *name, uint32_t type, const char *text) {
  wchar_t *wide = wide_from_utf8(text);
  if (!wide) {
    return UV_EINVAL;
  }
  int error = registry_set(key, name, type, (const char *)wide, (wcslen(wide) + 1) * sizeof *wide);
  free(wide);
  return error;
}

int registry_delete(const char *key, const char *name) {
  place at;
  LSTATUS status = open_place(&at, HKEY_CURRENT_USER, key, name, KEY_SET_VALUE, FALSE);
  if (status == ERROR_SUCCESS) {
    status = RegDeleteValueW(at.key, at.name);
  }
  return close_place(&at, status == ERROR_FILE_NOT_FOUND ? ERROR_SUCCESS : status);
}

int registry_each_variable(void (*visit)(void *user, const char *entry), void *user) {
  HANDLE token = NULL;
  if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE, &token)) {
    return last_error();
  }
  void *block = NULL;
  int error = CreateEnvironmentBlock(&block, token, FALSE) ? 0 : last_error();
  CloseHandle(token);
  if (error) {
    return error;
  }
  for (const wchar_t *wide = block; *wide; wide += wcslen(wide) + 1) {
    char *entry = wide_to_utf8(wide);
    if (entry) {
      visit(user, entry);
    }
    free(entry);
  }
  DestroyEnvironmentBlock(block);
  return 0;
}

void registry_announce_environment(void) {
  SendMessageTimeoutW(HWND_BROADCAST, WM_SETTINGCHANGE, 0, (LPARAM)L"Environment", SMTO_ABORTIFHUNG, ANNOUNCE_MS, NULL);
}
