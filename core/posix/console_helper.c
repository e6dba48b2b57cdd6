#include "os/console_helper.h"

#include <stdlib.h>

int console_helper_main(const char *board_handle) {
  (void)board_handle;
  return EXIT_FAILURE;
}
