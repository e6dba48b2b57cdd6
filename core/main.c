#include <string.h>

#include "check_vm.h"
#include "os/console_helper.h"
#include "state.h"

int main(int argc, char **argv) {
  if (argc == 2 && strcmp(argv[1], CHECK_VM_ARGUMENT) == 0) {
    return check_vm_main("pinsh.doctor.check.guest");
  }
  if (argc == 3 && strcmp(argv[1], CONSOLE_HELPER_ARGUMENT) == 0) {
    return console_helper_main(argv[2]);
  }
  return state_run_main("return require('pinsh.front.cli')(...)", argc, argv);
}
