/*
 * SHA-256 and its HMAC without a library, because loading libcrypto to name a file or to check a
 * token would cost a small process more than a megabyte.
 */
#ifndef PH_BASE_SHA256_H
#define PH_BASE_SHA256_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PH_SHA256_SIZE = 32, PH_SHA256_BLOCK = 64 };

struct ph_sha256 {
    uint32_t state[8];
    uint64_t size;
    uint8_t block[PH_SHA256_BLOCK];
};

void ph_sha256_start(struct ph_sha256 *hash);
void ph_sha256_add(struct ph_sha256 *hash, const void *bytes, size_t size);
/* Writes the first `digest_size` bytes of the digest, which is at most PH_SHA256_SIZE. */
void ph_sha256_finish(struct ph_sha256 *hash, void *digest, size_t digest_size);
/* All three. */
void ph_sha256(const void *bytes, size_t size, void *digest, size_t digest_size);

/* Has the whole process use libcrypto's faster rounds from now on. A large input does so too. */
void ph_sha256_accelerate(void);

/* The message is added to `inner`. */
struct ph_hmac_sha256 {
    struct ph_sha256 inner, outer;
};

void ph_hmac_sha256_start(struct ph_hmac_sha256 *hmac, const void *key, size_t size);
void ph_hmac_sha256_finish(struct ph_hmac_sha256 *hmac, uint8_t digest[PH_SHA256_SIZE]);

/* Compares in a time that depends only on `size`. */
bool ph_secrets_equal(const void *a, const void *b, size_t size);

#endif
