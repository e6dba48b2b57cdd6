#include "os/inspect.h"

#include <stdlib.h>
#include <uv.h>

/* After uv.h, which brings the Winsock types that it needs. */
#include <iphlpapi.h>

#include "win32/last_error.h"
#include "win32/program.h"
#include "win32/wide.h"

enum { LARGEST_SERVICE_CONFIG = 8 << 10 };

static int translate(DWORD error) {
  if (error == ERROR_SERVICE_DOES_NOT_EXIST || error == ERROR_INVALID_NAME) {
    return UV_ENOENT;
  }
  return error == ERROR_ACCESS_DENIED ? UV_EACCES : windows_error(error);
}

static const char *state_name(DWORD state) {
  switch (state) {
  case SERVICE_RUNNING:
    return "running";
  case SERVICE_STOPPED:
    return "stopped";
  case SERVICE_START_PENDING:
  case SERVICE_CONTINUE_PENDING:
    return "starting";
  case SERVICE_STOP_PENDING:
    return "stopping";
  default:
    return "paused";
  }
}

static const char *start_name(DWORD start) {
  if (start == SERVICE_DISABLED) {
    return "disabled";
  }
  return start == SERVICE_DEMAND_START ? "manual" : "automatic";
}

static int describe_service(SC_HANDLE service, service_info *info) {
  union {
    QUERY_SERVICE_CONFIGW fields;
    char room[LARGEST_SERVICE_CONFIG];
  } config;
  SERVICE_STATUS status;
  DWORD needed = 0;
  if (!QueryServiceStatus(service, &status) || !QueryServiceConfigW(service, &config.fields, sizeof config, &needed)) {
    return translate(GetLastError());
  }
  *info = (service_info){.state = state_name(status.dwCurrentState), .start = start_name(config.fields.dwStartType)};
  return 0;
}

int inspect_service(const char *name, service_info *info) {
  SC_HANDLE manager = OpenSCManagerW(NULL, NULL, SC_MANAGER_CONNECT);
  if (!manager) {
    return translate(GetLastError());
  }
  wchar_t *wide = wide_from_utf8(name);
  SC_HANDLE service = wide ? OpenServiceW(manager, wide, SERVICE_QUERY_STATUS | SERVICE_QUERY_CONFIG) : NULL;
  int error = service ? describe_service(service, info) : translate(GetLastError());
  if (service) {
    CloseServiceHandle(service);
  }
  free(wide);
  CloseServiceHandle(manager);
  return error;
}

static int find_ipv4(const MIB_TCPTABLE_OWNER_PID *table, u_short port, DWORD *pid) {
  for (const MIB_TCPROW_OWNER_PID *row = table->table; row < table->table + table->dwNumEntries; row++) {
    if (ntohs((u_short)row->dwLocalPort) == port) {
      *pid = row->dwOwningPid;
      return 0;
    }
  }
  return UV_ENOENT;
}

static int find_ipv6(const MIB_TCP6TABLE_OWNER_PID *table, u_short port, DWORD *pid) {
  for (const MIB_TCP6ROW_OWNER_PID *row = table->table; row < table->table + table->dwNumEntries; row++) {
    if (ntohs((u_short)row->dwLocalPort) == port) {
      *pid = row->dwOwningPid;
      return 0;
    }
  }
  return UV_ENOENT;
}

static int find_listener(ULONG family, u_short port, DWORD *pid) {
  void *table = NULL;
  DWORD size = sizeof(MIB_TCP6TABLE_OWNER_PID);
  DWORD status = ERROR_INSUFFICIENT_BUFFER;
  while (status == ERROR_INSUFFICIENT_BUFFER) {
    free(table);
    table = malloc(size);
    if (!table) {
      return UV_ENOMEM;
    }
    status = GetExtendedTcpTable(table, &size, FALSE, family, TCP_TABLE_OWNER_PID_LISTENER, 0);
  }
  int error = UV_ENOENT; /* also where the family is not installed */
  if (status == NO_ERROR) {
    error = family == AF_INET ? find_ipv4(table, port, pid) : find_ipv6(table, port, pid);
  } else if (status != ERROR_NOT_SUPPORTED) {
    error = translate(status);
  }
  free(table);
  return error;
}

static char *program_with_id(DWORD pid) {
  HANDLE process = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
  if (!process) {
    return NULL;
  }
  char *program = program_of(process);
  CloseHandle(process);
  return program;
}

int inspect_port(unsigned short port, port_owner *owner) {
  DWORD pid = 0;
  int error = find_listener(AF_INET, port, &pid);
  if (error == UV_ENOENT) {
    error = find_listener(AF_INET6, port, &pid);
  }
  if (!error) {
    *owner = (port_owner){.pid = pid, .program = program_with_id(pid)};
  }
  return error;
}
