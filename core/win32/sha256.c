#include "os/sha256.h"

#include <windows.h>
#include <bcrypt.h>
#include <stdlib.h>

struct sha256 {
  BCRYPT_ALG_HANDLE algorithm;
  BCRYPT_HASH_HANDLE state;
};

sha256 *sha256_begin(void) {
  sha256 *hash = malloc(sizeof *hash);
  if (!hash) {
    return NULL;
  }
  if (BCRYPT_SUCCESS(BCryptOpenAlgorithmProvider(&hash->algorithm, BCRYPT_SHA256_ALGORITHM, NULL, 0))) {
    if (BCRYPT_SUCCESS(BCryptCreateHash(hash->algorithm, &hash->state, NULL, 0, NULL, 0, 0))) {
      return hash;
    }
    BCryptCloseAlgorithmProvider(hash->algorithm, 0);
  }
  free(hash);
  return NULL;
}

void sha256_add(sha256 *hash, const void *data, size_t size) {
  for (size_t done = 0; done < size; done += ULONG_MAX) {
    BCryptHashData(hash->state, (PUCHAR)data + done, (ULONG)min(size - done, ULONG_MAX), 0);
  }
}

void sha256_end(sha256 *hash, uint8_t digest[SHA256_SIZE]) {
  BCryptFinishHash(hash->state, digest, SHA256_SIZE, 0);
  BCryptDestroyHash(hash->state);
  BCryptCloseAlgorithmProvider(hash->algorithm, 0);
  free(hash);
}
