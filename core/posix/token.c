#include "os/token.h"

#include <unistd.h>

int token_describe(token_info *info) {
  *info = (token_info){.elevated = geteuid() == 0, .restricted = false};
  return 0;
}
