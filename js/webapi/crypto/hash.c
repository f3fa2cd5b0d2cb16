#include "js/webapi/crypto/hash.h"

#include <endian.h>
#include <string.h>

#include "base/digits.h"
#include "js/webapi/crypto/operation.h"

/* ---- One hash ---- */

/*
 * The common hashes have calls of their own in OpenSSL. These need no allocation, and spare a
 * process the milliseconds in which the providers start.
 */
enum kind { KIND_SHA256, KIND_MD5, KIND_SHA1, KIND_SHA384, KIND_SHA512, KIND_OTHER };

static const struct {
    char name[7];
    uint8_t size, block;
} kinds[KIND_OTHER] = {
    {"sha256", 32, 64}, {"md5", 16, 64}, {"sha1", 20, 64}, {"sha384", 48, 128}, {"sha512", 64, 128},
};

enum { MAX_BLOCK = 256 };

struct hash {
    enum kind kind;
    size_t size, block;
    union {
        SHA256_CTX sha256;
        MD5_CTX md5;
        SHA_CTX sha1;
        SHA512_CTX sha512;
        EVP_MD_CTX *other;
    };
};

static enum kind kind_of(const char *name)
{
    enum kind kind = 0;
    while (kind < KIND_OTHER && strcmp(name, kinds[kind].name) != 0)
        kind++;
    return kind;
}

static bool start_other(struct hash *hash, const char *name)
{
    EVP_MD *digest = ph_evp.EVP_MD_fetch(NULL, name, NULL);
    hash->other = digest ? ph_evp.EVP_MD_CTX_new() : NULL;
    bool ok = hash->other && ph_evp.EVP_DigestInit_ex(hash->other, digest, NULL);
    hash->size = ok ? (size_t)ph_evp.EVP_MD_get_size(digest) : 0;
    hash->block = ok ? (size_t)ph_evp.EVP_MD_get_block_size(digest) : 0;
    ph_evp.EVP_MD_free(digest);
    return ok;
}

/* It must be dropped afterwards, also if this fails. */
static bool start(struct hash *hash, const char *name)
{
    if ((hash->kind = kind_of(name)) == KIND_OTHER)
        return start_other(hash, name);
    hash->size = kinds[hash->kind].size;
    hash->block = kinds[hash->kind].block;
    switch (hash->kind) {
    case KIND_MD5:
        return ph_evp.MD5_Init(&hash->md5);
    case KIND_SHA1:
        return ph_evp.SHA1_Init(&hash->sha1);
    case KIND_SHA384:
        return ph_evp.SHA384_Init(&hash->sha512);
    case KIND_SHA512:
        return ph_evp.SHA512_Init(&hash->sha512);
    default:
        return ph_crypto.SHA256_Init(&hash->sha256);
    }
}

static bool add(struct hash *hash, const void *bytes, size_t size)
{
    switch (hash->kind) {
    case KIND_SHA256:
        return ph_crypto.SHA256_Update(&hash->sha256, bytes, size);
    case KIND_MD5:
        return ph_evp.MD5_Update(&hash->md5, bytes, size);
    case KIND_SHA1:
        return ph_evp.SHA1_Update(&hash->sha1, bytes, size);
    case KIND_OTHER:
        return ph_evp.EVP_DigestUpdate(hash->other, bytes, size);
    default:
        return ph_evp.SHA512_Update(&hash->sha512, bytes, size);
    }
}

static bool is_extendable(const struct hash *hash)
{
    return hash->kind == KIND_OTHER &&
           ph_evp.EVP_MD_get_flags(ph_evp.EVP_MD_CTX_get0_md(hash->other)) & EVP_MD_FLAG_XOF;
}

/* Writes `hash->size` bytes. */
static bool finish(struct hash *hash, uint8_t *out)
{
    switch (hash->kind) {
    case KIND_SHA256:
        return ph_crypto.SHA256_Final(out, &hash->sha256);
    case KIND_MD5:
        return ph_evp.MD5_Final(out, &hash->md5);
    case KIND_SHA1:
        return ph_evp.SHA1_Final(out, &hash->sha1);
    case KIND_OTHER:
        return !hash->size ||
               (is_extendable(hash) ? ph_evp.EVP_DigestFinalXOF(hash->other, out, hash->size)
                                    : ph_evp.EVP_DigestFinal_ex(hash->other, out, NULL));
    default:
        return ph_evp.SHA512_Final(out, &hash->sha512);
    }
}

static void drop(struct hash *hash)
{
    if (hash->kind == KIND_OTHER)
        ph_evp.EVP_MD_CTX_free(hash->other);
    hash->kind = KIND_SHA256;
}

/* ---- A hash or an HMAC ---- */

struct hasher {
    struct hash inner, outer;
    bool keyed, finished;
};

static bool start_keyed(struct hash *hash, const char *name, const uint8_t *key, uint8_t mask)
{
    uint8_t masked[MAX_BLOCK];
    for (size_t i = 0; i < sizeof(masked); i++)
        masked[i] = key[i] ^ mask;
    drop(hash);
    return start(hash, name) && add(hash, masked, hash->block);
}

/* With a key, it is an HMAC. A negative `size` is the usual one. */
static bool hasher_start(struct hasher *hasher, const char *name, const uint8_t *key,
                         size_t key_size, int size)
{
    struct hash *inner = &hasher->inner;
    hasher->keyed = key != NULL;
    hasher->finished = false;
    hasher->outer.kind = KIND_SHA256;
    if (!start(inner, name))
        return false;
    if (!key) {
        if (size >= 0 && is_extendable(inner))
            inner->size = (size_t)size;
        return true;
    }
    uint8_t block[MAX_BLOCK] = {0};
    if (is_extendable(inner) || inner->block > sizeof(block))
        return false;
    if (key_size <= inner->block)
        memcpy(block, key, key_size);
    else if (!add(inner, key, key_size) || !finish(inner, block))
        return false;
    return start_keyed(inner, name, block, 0x36) && start_keyed(&hasher->outer, name, block, 0x5c);
}

static bool hasher_finish(struct hasher *hasher, uint8_t *out)
{
    hasher->finished = true;
    return finish(&hasher->inner, out) &&
           (!hasher->keyed ||
            (add(&hasher->outer, out, hasher->inner.size) && finish(&hasher->outer, out)));
}

static void hasher_drop(struct hasher *hasher)
{
    drop(&hasher->inner);
    drop(&hasher->outer);
}

bool ph_op_digest(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    struct hasher hasher;
    bool ok = hasher_start(&hasher, in[0].text, in[1].bytes, in[1].size, in[3].number) &&
              add(&hasher.inner, in[2].bytes, in[2].size);
    uint8_t *digest = ok ? (uint8_t *)ph_buffer_extend(&out->bytes, hasher.inner.size) : NULL;
    ok = digest && hasher_finish(&hasher, digest);
    hasher_drop(&hasher);
    return ok;
}

/* RFC 8018. OpenSSL's own allocates in every round, which costs more than the hashing. */
bool ph_op_pbkdf2(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    struct hasher keyed;
    bool ok = kind_of(in[0].text) != KIND_OTHER && in[4].number >= 0 &&
              hasher_start(&keyed, in[0].text, in[1].bytes, in[1].size, -1);
    for (uint32_t block = 1; ok && out->bytes.size < (size_t)in[4].number; block++) {
        uint8_t round[EVP_MAX_MD_SIZE] = {0}, sum[EVP_MAX_MD_SIZE] = {0};
        struct hasher hasher = keyed;
        ok = add(&hasher.inner, in[2].bytes, in[2].size) &&
             add(&hasher.inner, &(uint32_t){htobe32(block)}, sizeof(block));
        for (int i = 0; ok && i < in[3].number; i++) {
            ok = hasher_finish(&hasher, round);
            for (size_t at = 0; at < sizeof(sum); at++)
                sum[at] ^= round[at];
            hasher = keyed;
            ok = ok && add(&hasher.inner, round, keyed.inner.size);
        }
        size_t missing = (size_t)in[4].number - out->bytes.size;
        ph_buffer_add(&out->bytes, sum, missing < keyed.inner.size ? missing : keyed.inner.size);
        ok = ok && !out->bytes.failed;
    }
    return ok;
}

/* ---- The binding ---- */

/* In the order of ENCODINGS in codec.js. */
enum { HEX = 4, BASE64, BASE64URL };

static JSClassID hasher_class;

/* The bytes of a string or a typed array. Returns NULL if it threw. */
static const uint8_t *borrow(JSContext *ctx, JSValueConst data, size_t *size)
{
    return JS_IsString(data) ? (const uint8_t *)JS_ToCStringLen(ctx, size, data)
                             : ph_js_bytes(ctx, data, size);
}

static void give_back(JSContext *ctx, JSValueConst data, const uint8_t *bytes)
{
    if (JS_IsString(data))
        JS_FreeCString(ctx, (const char *)bytes);
}

static bool succeeded(JSContext *ctx, bool ok)
{
    if (!ok)
        ph_js_throw_openssl(ctx, "Digest method not supported");
    return ok;
}

static int size_of(JSValueConst value)
{
    return JS_VALUE_GET_TAG(value) == JS_TAG_INT ? JS_VALUE_GET_INT(value) : -1;
}

/* These three return false or an exception if they threw. */
static bool open_hasher(JSContext *ctx, struct hasher *hasher, JSValueConst algorithm,
                        JSValueConst secret, JSValueConst size)
{
    size_t key_size = 0;
    const uint8_t *key = NULL;
    hasher->inner.kind = hasher->outer.kind = KIND_SHA256;
    const char *name = JS_ToCString(ctx, algorithm);
    bool ok = name && ph_js_need_evp(ctx) &&
              (JS_IsUndefined(secret) || (key = borrow(ctx, secret, &key_size))) &&
              succeeded(ctx, hasher_start(hasher, name, key, key_size, size_of(size)));
    give_back(ctx, secret, key);
    JS_FreeCString(ctx, name);
    return ok;
}

static bool feed(JSContext *ctx, struct hasher *hasher, JSValueConst data)
{
    size_t size;
    const uint8_t *bytes = borrow(ctx, data, &size);
    bool ok = bytes && succeeded(ctx, add(&hasher->inner, bytes, size));
    give_back(ctx, data, bytes);
    return ok;
}

static JSValue result_of(JSContext *ctx, struct hasher *hasher, JSValueConst encoding)
{
    size_t size = hasher->inner.size;
    int form = size_of(encoding);
    if (form >= HEX && size <= EVP_MAX_MD_SIZE) {
        uint8_t digest[EVP_MAX_MD_SIZE];
        char text[PH_HEX_LENGTH(sizeof(digest))];
        if (!succeeded(ctx, hasher_finish(hasher, digest)))
            return JS_EXCEPTION;
        const char *end = (form == HEX      ? ph_hex_write
                           : form == BASE64 ? ph_base64_write
                                            : ph_base64url_write)(text, digest, size);
        return JS_NewStringLen(ctx, text, (size_t)(end - text));
    }
    uint8_t *digest = js_malloc(ctx, size + !size);
    if (digest && succeeded(ctx, hasher_finish(hasher, digest)))
        return ph_js_buffer_over(ctx, digest, size);
    js_free(ctx, digest);
    return JS_EXCEPTION;
}

JSValue ph_js_hash(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct hasher hasher;
    bool ok =
        open_hasher(ctx, &hasher, argv[0], JS_UNDEFINED, argv[3]) && feed(ctx, &hasher, argv[1]);
    JSValue result = ok ? result_of(ctx, &hasher, argv[2]) : JS_EXCEPTION;
    hasher_drop(&hasher);
    return result;
}

static void finalize(JSRuntime *rt, JSValue self)
{
    struct hasher *hasher = JS_GetOpaque(self, hasher_class);
    if (hasher)
        hasher_drop(hasher);
    js_free_rt(rt, hasher);
}

/* Sets `*hasher` to the new object's, which is not started, or to NULL if it threw. */
static JSValue new_object(JSContext *ctx, struct hasher **hasher)
{
    JSValue object = JS_NewObjectClass(ctx, (int)hasher_class);
    *hasher = JS_IsException(object) ? NULL : js_malloc(ctx, sizeof(**hasher));
    if (*hasher)
        JS_SetOpaque(object, *hasher);
    return object;
}

JSValue ph_js_hasher(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct hasher *hasher;
    JSValue object = new_object(ctx, &hasher);
    if (hasher && open_hasher(ctx, hasher, argv[0], argv[1], argv[2]))
        return object;
    JS_FreeValue(ctx, object);
    return JS_EXCEPTION;
}

/* Returns NULL if it threw. */
static struct hasher *running(JSContext *ctx, JSValueConst self)
{
    struct hasher *hasher = JS_GetOpaque2(ctx, self, hasher_class);
    if (!hasher || !hasher->finished)
        return hasher;
    JS_ThrowTypeError(ctx, "the hash has finished");
    return NULL;
}

static JSValue update(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct hasher *hasher = running(ctx, self);
    return hasher && feed(ctx, hasher, argv[0]) ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue digest(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct hasher *hasher = running(ctx, self);
    return hasher ? result_of(ctx, hasher, argv[0]) : JS_EXCEPTION;
}

static JSValue copy(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct hasher *from = running(ctx, self), *to = NULL;
    JSValue object = from ? new_object(ctx, &to) : JS_EXCEPTION;
    if (to) {
        *to = (struct hasher){.inner = from->inner};
        if (from->inner.kind != KIND_OTHER)
            return object;
        if (is_extendable(&from->inner) && size_of(argv[0]) >= 0)
            to->inner.size = (size_t)size_of(argv[0]);
        to->inner.other = ph_evp.EVP_MD_CTX_new();
        if (succeeded(ctx, to->inner.other &&
                               ph_evp.EVP_MD_CTX_copy_ex(to->inner.other, from->inner.other)))
            return object;
    }
    JS_FreeValue(ctx, object);
    return JS_EXCEPTION;
}

int ph_js_hasher_class(JSContext *ctx)
{
    static const JSClassDef definition = {"Hasher", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_DEF("update", 1, update),
        JS_CFUNC_DEF("digest", 1, digest),
        JS_CFUNC_DEF("copy", 1, copy),
    };
    return ph_js_class(ctx, &hasher_class, &definition, methods, PH_COUNT(methods));
}
