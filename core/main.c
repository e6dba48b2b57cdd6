#include <string.h>

#include "os/console_helper.h"
#include "sandbox.h"
#include "state.h"

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], SANDBOX_ARGUMENT) == 0) {
    return sandbox_main();
  }
  if (argc == 3 && strcmp(argv[1], CONSOLE_HELPER_ARGUMENT) == 0) {
    return console_helper_main(argv[2]);
  }
  return state_run_main("return require('pinsh.front.cli')(...)", argc, argv);
}
