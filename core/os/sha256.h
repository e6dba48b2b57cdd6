/* SHA256, by the platform's library. Implemented in posix/ and win32/. */
#ifndef PINSH_SHA256_H
#define PINSH_SHA256_H

#include <stddef.h>
#include <stdint.h>

enum { SHA256_SIZE = 32 };

typedef struct sha256 sha256;

/* Returns NULL when memory has run out. */
sha256 *sha256_begin(void);

void sha256_add(sha256 *hash, const void *data, size_t size);

/* Writes the digest and frees `hash`. */
void sha256_end(sha256 *hash, uint8_t digest[SHA256_SIZE]);

#endif
