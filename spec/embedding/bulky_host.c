/* bulky_host INSTALL_ROOT BYTES...: for each size, counts that many bytes of `stdin` and prints the answer. */
#include <pinsh.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char HEAD[] = "{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"call\","
                           "\"params\":{\"tool\":\"win_bash\",\"arguments\":{\"command\":\"wc -c\",\"stdin\":\"";
static const char TAIL[] = "\"}}}";

static void on_message(void *answered, const char *json, size_t size) {
  (void)size;
  puts(json);
  sem_post(answered);
}

static int send_bytes(pinsh_engine *engine, size_t count) {
  size_t size = sizeof HEAD - 1 + count + sizeof TAIL - 1;
  char *request = malloc(size);
  if (!request) {
    return -1;
  }
  memset(request, 'x', size);
  memcpy(request, HEAD, sizeof HEAD - 1);
  memcpy(request + size - (sizeof TAIL - 1), TAIL, sizeof TAIL - 1);
  int status = pinsh_send(engine, request, size);
  free(request);
  return status;
}

int main(int argc, char **argv) {
  sem_t answered;
  sem_init(&answered, 0, 0);
  pinsh_engine *engine = pinsh_open(NULL, argc > 1 ? argv[1] : NULL, on_message, &answered, NULL, 0);
  if (!engine) {
    return 1;
  }
  for (int i = 2; i < argc; i++) {
    if (send_bytes(engine, strtoul(argv[i], NULL, 10)) == 0) {
      sem_wait(&answered);
    } else {
      puts("{\"sent\":false}");
    }
  }
  pinsh_close(engine);
  return 0;
}
