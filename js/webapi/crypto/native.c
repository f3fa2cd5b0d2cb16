/* native:crypto, as native.d.ts describes it. */
#include "base/digits.h"
#include "js/webapi/crypto/hash.h"
#include "js/webapi/crypto/library.h"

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
        out = ph_hex_write(out, bytes, groups[i]) + 1;
        bytes += groups[i];
    }
    return JS_NewStringLen(ctx, text, sizeof(text) - 1);
}

static JSValue equal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size, other_size;
    const uint8_t *bytes = ph_js_need_evp(ctx) ? ph_js_bytes(ctx, argv[0], &size) : NULL;
    const uint8_t *other = bytes ? ph_js_bytes(ctx, argv[1], &other_size) : NULL;
    if (!other)
        return JS_EXCEPTION;
    return JS_NewBool(ctx, size == other_size && !ph_crypto.CRYPTO_memcmp(bytes, other, size));
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("hash", 4, ph_js_hash),
    JS_CFUNC_DEF("hasher", 3, ph_js_hasher),
    JS_CFUNC_DEF("fillRandom", 1, fill_random),
    JS_CFUNC_DEF("uuid", 2, uuid),
    JS_CFUNC_DEF("equal", 2, equal),
};

PH_JS_NATIVE(crypto)
{
    return ph_js_hasher_class(ctx) < 0 ? JS_EXCEPTION
                                       : ph_js_object(ctx, exports, PH_COUNT(exports));
}
