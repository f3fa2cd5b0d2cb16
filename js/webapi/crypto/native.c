/* native:crypto, as native.d.ts describes it: hashes from nettle, and randomness from the world. */
#include <nettle/base16.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <nettle/nettle-meta.h>
#include <string.h>

#include "js/host/host.h"

/* ---- Hashes ---- */

static const struct {
    const char *name;
    const struct nettle_hash *hash;
} known[] = {
    {"md5", &nettle_md5},
    {"ripemd160", &nettle_ripemd160},
    {"sha1", &nettle_sha1},
    {"sha224", &nettle_sha224},
    {"sha256", &nettle_sha256},
    {"sha3-224", &nettle_sha3_224},
    {"sha3-256", &nettle_sha3_256},
    {"sha3-384", &nettle_sha3_384},
    {"sha3-512", &nettle_sha3_512},
    {"sha384", &nettle_sha384},
    {"sha512", &nettle_sha512},
    {"sha512-224", &nettle_sha512_224},
    {"sha512-256", &nettle_sha512_256},
};

/* Nettle's contexts hold nothing wider than 64 bits, which is all that js_malloc() aligns to. */
struct hasher {
    const struct nettle_hash *hash;
    bool keyed;
    uint64_t contexts[]; /* the running one; if keyed, then HMAC's outer and inner */
};

static JSClassID hasher_class;

static size_t context_size(const struct nettle_hash *hash)
{
    return (hash->context_size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
}

static size_t hasher_size(const struct nettle_hash *hash, bool keyed)
{
    return sizeof(struct hasher) + (keyed ? 3 : 1) * context_size(hash);
}

static void *context(struct hasher *hasher, size_t index)
{
    return (char *)hasher->contexts + index * context_size(hasher->hash);
}

static void finalize(JSRuntime *rt, JSValue self)
{
    js_free_rt(rt, JS_GetOpaque(self, hasher_class));
}

/* Takes `hasher` over. It is NULL if its allocation threw. */
static JSValue wrap(JSContext *ctx, struct hasher *hasher)
{
    JSValue object = hasher ? JS_NewObjectClass(ctx, (int)hasher_class) : JS_EXCEPTION;
    if (JS_IsException(object))
        js_free(ctx, hasher);
    else
        JS_SetOpaque(object, hasher);
    return object;
}

static struct hasher *duplicate(JSContext *ctx, JSValueConst self)
{
    const struct hasher *hasher = JS_GetOpaque(self, hasher_class);
    size_t size = hasher_size(hasher->hash, hasher->keyed);
    struct hasher *copy = js_malloc(ctx, size);
    return copy ? memcpy(copy, hasher, size) : NULL;
}

static void set_key(struct hasher *hasher, const uint8_t *bytes, size_t size)
{
    hmac_set_key(context(hasher, 1), context(hasher, 2), context(hasher, 0), hasher->hash, size,
                 bytes);
}

static void add(struct hasher *hasher, const uint8_t *bytes, size_t size)
{
    hasher->hash->update(context(hasher, 0), size, bytes);
}

/* Hands the bytes of a string or typed array to `use`. Returns false if it threw. */
static bool feed(JSContext *ctx, struct hasher *hasher, JSValueConst data,
                 void (*use)(struct hasher *, const uint8_t *, size_t))
{
    size_t size;
    bool is_text = JS_IsString(data);
    const uint8_t *bytes = is_text ? (const uint8_t *)JS_ToCStringLen(ctx, &size, data)
                                   : ph_js_bytes(ctx, data, &size);
    if (!bytes)
        return false;
    use(hasher, bytes, size);
    if (is_text)
        JS_FreeCString(ctx, (const char *)bytes);
    return true;
}

static JSValue new_hasher(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const struct nettle_hash *hash = known[JS_VALUE_GET_INT(argv[0]) % PH_COUNT(known)].hash;
    bool keyed = !JS_IsUndefined(argv[1]);
    struct hasher *hasher = js_malloc(ctx, hasher_size(hash, keyed));
    if (hasher) {
        *hasher = (struct hasher){.hash = hash, .keyed = keyed};
        hash->init(context(hasher, 0));
        if (keyed && !feed(ctx, hasher, argv[1], set_key)) {
            js_free(ctx, hasher);
            return JS_EXCEPTION;
        }
    }
    return wrap(ctx, hasher);
}

static JSValue update(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    return feed(ctx, JS_GetOpaque(self, hasher_class), argv[0], add) ? JS_UNDEFINED : JS_EXCEPTION;
}

static JSValue digest(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    struct hasher *hasher = JS_GetOpaque(self, hasher_class);
    const struct nettle_hash *hash = hasher->hash;
    uint8_t bytes[SHA512_DIGEST_SIZE];
    if (hasher->keyed)
        hmac_digest(context(hasher, 1), context(hasher, 2), context(hasher, 0), hash,
                    hash->digest_size, bytes);
    else
        hash->digest(context(hasher, 0), hash->digest_size, bytes);
    return JS_NewArrayBufferCopy(ctx, bytes, hash->digest_size);
}

static JSValue copy(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    return wrap(ctx, duplicate(ctx, self));
}

static JSValue algorithms(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    JSValue blocks = JS_NewObjectProto(ctx, JS_NULL);
    for (size_t i = 0; !JS_IsException(blocks) && i < PH_COUNT(known); i++)
        JS_DefinePropertyValueStr(ctx, blocks, known[i].name,
                                  JS_NewUint32(ctx, known[i].hash->block_size), JS_PROP_C_W_E);
    return blocks;
}

/* ---- Randomness and comparison ---- */

static JSValue fill_random(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
    if (!bytes)
        return JS_EXCEPTION;
    const struct ph_world *world = ph_js_of(ctx)->loop->world;
    int error = world->random(world, bytes, size);
    return error ? ph_js_throw_errno(ctx, error, "getrandom", NULL) : JS_UNDEFINED;
}

static JSValue uuid(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
    if (!bytes)
        return JS_EXCEPTION;
    size_t offset = (uint32_t)JS_VALUE_GET_INT(argv[1]);
    if (offset + 16 > size)
        return JS_ThrowRangeError(ctx, "too few random bytes");
    bytes += offset;
    bytes[6] = (bytes[6] & 0x0F) | 0x40;
    bytes[8] = (bytes[8] & 0x3F) | 0x80;
    static const uint8_t groups[] = {4, 2, 2, 2, 6};
    char text[] = "........-....-....-....-............", *out = text;
    for (size_t i = 0; i < PH_COUNT(groups); i++) {
        base16_encode_update(out, groups[i], bytes);
        bytes += groups[i];
        out += BASE16_ENCODE_LENGTH(groups[i]) + 1;
    }
    return JS_NewStringLen(ctx, text, sizeof(text) - 1);
}

static JSValue equal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size, other_size;
    const uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
    const uint8_t *other = bytes ? ph_js_bytes(ctx, argv[1], &other_size) : NULL;
    return other ? JS_NewBool(ctx, size == other_size && memeql_sec(bytes, other, size))
                 : JS_EXCEPTION;
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_DEF("update", 1, update),
    JS_CFUNC_DEF("digest", 0, digest),
    JS_CFUNC_DEF("copy", 0, copy),
};

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("algorithms", 0, algorithms),
    JS_CFUNC_DEF("hasher", 2, new_hasher),
    JS_CFUNC_DEF("fillRandom", 1, fill_random),
    JS_CFUNC_DEF("uuid", 2, uuid),
    JS_CFUNC_DEF("equal", 2, equal),
};

PH_JS_NATIVE(crypto)
{
    static const JSClassDef definition = {"Hasher", .finalizer = finalize};
    return ph_js_class(ctx, &hasher_class, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
