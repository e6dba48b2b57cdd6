#include <nettle/sha2.h>
#include <stdlib.h>

#include "os/sha256.h"

struct sha256 {
  struct sha256_ctx nettle;
};

sha256 *sha256_begin(void) {
  sha256 *hash = malloc(sizeof *hash);
  if (hash) {
    sha256_init(&hash->nettle);
  }
  return hash;
}

void sha256_add(sha256 *hash, const void *data, size_t size) {
  sha256_update(&hash->nettle, size, data);
}

void sha256_end(sha256 *hash, uint8_t digest[SHA256_SIZE]) {
  sha256_digest(&hash->nettle, SHA256_SIZE, digest);
  free(hash);
}
