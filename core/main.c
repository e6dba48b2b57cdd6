#include <string.h>

#include "os/console_helper.h"
#include "os/system.h"
#include "sandbox.h"
#include "state.h"
#include "tee.h"

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], SANDBOX_ARGUMENT) == 0) {
    return sandbox_main();
  }
  if (argc == 3 && strcmp(argv[1], CONSOLE_HELPER_ARGUMENT) == 0) {
    return console_helper_main(argv[2]);
  }
  if (argc == 4 && strcmp(argv[1], TEE_ARGUMENT) == 0) {
    argv = system_enter_main(&argc, argv);
    system_enter_thread();
    return tee_main(argv[2], argv[3]);
  }
  return state_run_main("return require('pinsh.front.cli')(...)", argc, argv);
}
