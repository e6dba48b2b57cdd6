#include "os/failure.h"

failure failure_describe(int error) {
  failure described;
  uv_err_name_r(error, described.name, sizeof described.name);
  uv_strerror_r(error, described.text, sizeof described.text);
  return described;
}

int failure_of_request(const uv_fs_t *request) {
  return (int)request->result;
}
