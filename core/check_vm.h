/* The old names of sandbox.h, until main.c has the new ones. */
#include "sandbox.h"

#define CHECK_VM_ARGUMENT SANDBOX_ARGUMENT
#define check_vm_main(module) sandbox_main()
