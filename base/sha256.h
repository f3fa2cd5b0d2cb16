/*
 * SHA-256 and its HMAC, from libcrypto. The first call opens that library. If it is missing, the
 * process ends with a message, as it would have at its start had it been linked.
 */
#ifndef PH_BASE_SHA256_H
#define PH_BASE_SHA256_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/openssl.h"

enum { PH_SHA256_SIZE = SHA256_DIGEST_LENGTH };

struct ph_sha256 {
    SHA256_CTX context;
};

void ph_sha256_start(struct ph_sha256 *hash);
void ph_sha256_add(struct ph_sha256 *hash, const void *bytes, size_t size);
/* Writes the first `digest_size` bytes of the digest, which is at most PH_SHA256_SIZE. */
void ph_sha256_finish(struct ph_sha256 *hash, void *digest, size_t digest_size);
/* All three. */
void ph_sha256(const void *bytes, size_t size, void *digest, size_t digest_size);

void ph_hmac_sha256(const void *key, size_t key_size, const void *bytes, size_t size,
                    uint8_t digest[PH_SHA256_SIZE]);

/* Compares in a time that depends only on `size`. */
bool ph_secrets_equal(const void *a, const void *b, size_t size);

#endif
