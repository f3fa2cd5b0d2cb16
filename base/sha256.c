/* As FIPS 180-4 and RFC 2104 define them. */
#include "base/sha256.h"

#include <endian.h>
#include <string.h>

#include "base/openssl.h"

/* The plain rounds take a tenth as long for this many bytes as loading libcrypto does. */
enum { LARGE_INPUT = 32 * 1024 };

#define FUNCTIONS(X) X(SHA256_Update)
static struct {
    FUNCTIONS(PH_LIBRARY_MEMBER)
} openssl;
static struct ph_library library = {
    .file = PH_CRYPTO_LIBRARY, .names = FUNCTIONS(PH_LIBRARY_NAME), .table = &openssl};

void ph_sha256_accelerate(void)
{
    ph_library_open(&library);
}

static uint32_t rotate(uint32_t word, int bits)
{
    return word >> bits | word << (32 - bits);
}

static void compress_block(uint32_t state[8], const uint8_t *block)
{
    static const uint32_t constants[64] = {
        0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4,
        0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe,
        0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f,
        0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
        0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc,
        0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
        0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116,
        0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
        0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
        0xc67178f2,
    };
    uint32_t words[64];
    memcpy(words, block, PH_SHA256_BLOCK);
    for (int i = 0; i < 16; i++)
        words[i] = be32toh(words[i]);
    for (int i = 16; i < 64; i++) {
        uint32_t far = words[i - 15], near = words[i - 2];
        words[i] = words[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + words[i - 7] +
                   (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
    }
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (int i = 0; i < 64; i++) {
        uint32_t first = h + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + ((e & f) ^ (~e & g)) +
                         constants[i] + words[i];
        uint32_t second =
            (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + ((a & b) | (c & (a | b)));
        h = g, g = f, f = e, e = d + first;
        d = c, c = b, b = a, a = first + second;
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

/* `size` is a whole number of blocks. */
static void compress(uint32_t state[8], const uint8_t *blocks, size_t size)
{
    if (size >= LARGE_INPUT)
        ph_sha256_accelerate();
    if (!library.ready) {
        for (size_t at = 0; at < size; at += PH_SHA256_BLOCK)
            compress_block(state, blocks + at);
        return;
    }
    SHA256_CTX theirs;
    theirs.Nl = theirs.Nh = theirs.num = 0;
    memcpy(theirs.h, state, sizeof(theirs.h));
    openssl.SHA256_Update(&theirs, blocks, size);
    memcpy(state, theirs.h, sizeof(theirs.h));
}

void ph_sha256_start(struct ph_sha256 *hash)
{
    *hash = (struct ph_sha256){.state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f,
                                         0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
}

void ph_sha256_add(struct ph_sha256 *hash, const void *bytes, size_t size)
{
    for (const uint8_t *at = bytes; size;) {
        size_t held = hash->size % PH_SHA256_BLOCK, taken = PH_SHA256_BLOCK - held;
        if (!held && size >= PH_SHA256_BLOCK) {
            taken = size - size % PH_SHA256_BLOCK;
            compress(hash->state, at, taken);
        } else if (size < taken) {
            memcpy(hash->block + held, at, taken = size);
        } else {
            memcpy(hash->block + held, at, taken);
            compress(hash->state, hash->block, PH_SHA256_BLOCK);
        }
        at += taken, size -= taken, hash->size += taken;
    }
}

void ph_sha256_finish(struct ph_sha256 *hash, void *digest, size_t digest_size)
{
    static const uint8_t padding[PH_SHA256_BLOCK] = {0x80};
    uint64_t bits = htobe64(hash->size * 8);
    ph_sha256_add(hash, padding, PH_SHA256_BLOCK - (hash->size + sizeof(bits)) % PH_SHA256_BLOCK);
    ph_sha256_add(hash, &bits, sizeof(bits));
    for (int i = 0; i < 8; i++)
        hash->state[i] = htobe32(hash->state[i]);
    memcpy(digest, hash->state, digest_size);
}

void ph_sha256(const void *bytes, size_t size, void *digest, size_t digest_size)
{
    struct ph_sha256 hash;
    ph_sha256_start(&hash);
    ph_sha256_add(&hash, bytes, size);
    ph_sha256_finish(&hash, digest, digest_size);
}

static void start_keyed(struct ph_sha256 *hash, const uint8_t key[PH_SHA256_BLOCK], uint8_t mask)
{
    uint8_t masked[PH_SHA256_BLOCK];
    for (size_t i = 0; i < sizeof(masked); i++)
        masked[i] = key[i] ^ mask;
    ph_sha256_start(hash);
    ph_sha256_add(hash, masked, sizeof(masked));
}

void ph_hmac_sha256_start(struct ph_hmac_sha256 *hmac, const void *key, size_t size)
{
    uint8_t block[PH_SHA256_BLOCK] = {0};
    if (size > sizeof(block))
        ph_sha256(key, size, block, PH_SHA256_SIZE);
    else if (size)
        memcpy(block, key, size);
    start_keyed(&hmac->inner, block, 0x36);
    start_keyed(&hmac->outer, block, 0x5c);
}

void ph_hmac_sha256_finish(struct ph_hmac_sha256 *hmac, uint8_t digest[PH_SHA256_SIZE])
{
    ph_sha256_finish(&hmac->inner, digest, PH_SHA256_SIZE);
    ph_sha256_add(&hmac->outer, digest, PH_SHA256_SIZE);
    ph_sha256_finish(&hmac->outer, digest, PH_SHA256_SIZE);
}

bool ph_secrets_equal(const void *a, const void *b, size_t size)
{
    const volatile uint8_t *left = a, *right = b;
    uint8_t difference = 0;
    for (size_t i = 0; i < size; i++)
        difference |= left[i] ^ right[i];
    return !difference;
}
