/* describe-error NUMBER: prints what the engine says of a Windows error, since Wine never gives most of them. */
#include <stdio.h>
#include <stdlib.h>

#include "os/failure.h"
#include "win32/last_error.h"

int main(int argc, char **argv) {
  SetLastError(strtoul(argv[argc - 1], NULL, 10));
  failure described = failure_describe(last_error());
  printf("%s: %s", described.name, described.text);
  return 0;
}
