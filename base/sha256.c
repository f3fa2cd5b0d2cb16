#include "base/sha256.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool ok)
{
    if (ok)
        return;
    fputs("phased: cannot get SHA-256 from " PH_CRYPTO_LIBRARY "\n", stderr);
    exit(EXIT_FAILURE);
}

/* Unlike EVP_DigestInit(), this does not start OpenSSL's providers, which take a megabyte. */
void ph_sha256_start(struct ph_sha256 *hash)
{
    require(ph_crypto_open() && ph_crypto.SHA256_Init(&hash->context));
}

void ph_sha256_add(struct ph_sha256 *hash, const void *bytes, size_t size)
{
    ph_crypto.SHA256_Update(&hash->context, bytes, size);
}

void ph_sha256_finish(struct ph_sha256 *hash, void *digest, size_t digest_size)
{
    uint8_t whole[PH_SHA256_SIZE];
    ph_crypto.SHA256_Final(whole, &hash->context);
    memcpy(digest, whole, digest_size);
}

void ph_sha256(const void *bytes, size_t size, void *digest, size_t digest_size)
{
    struct ph_sha256 hash;
    ph_sha256_start(&hash);
    ph_sha256_add(&hash, bytes, size);
    ph_sha256_finish(&hash, digest, digest_size);
}

void ph_hmac_sha256(const void *key, size_t key_size, const void *bytes, size_t size,
                    uint8_t digest[PH_SHA256_SIZE])
{
    require(ph_crypto_open() &&
            ph_crypto.EVP_Q_mac(NULL, "HMAC", NULL, "SHA256", NULL, key, key_size, bytes, size,
                                digest, PH_SHA256_SIZE, NULL));
}

bool ph_secrets_equal(const void *a, const void *b, size_t size)
{
    require(ph_crypto_open());
    return ph_crypto.CRYPTO_memcmp(a, b, size) == 0;
}
