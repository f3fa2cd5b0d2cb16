/* native:websocket, as native.d.ts describes it. */
#include "js/host/host.h"

enum { KEY_SIZE = 4 };

static JSValue mask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t start;
    size_t size;
    uint8_t *bytes = JS_ToUint32(ctx, &start, argv[1]) ? NULL : ph_js_bytes(ctx, argv[0], &size);
    if (!bytes)
        return JS_EXCEPTION;
    if (start < KEY_SIZE || start > size)
        return JS_ThrowRangeError(ctx, "The frame has no key there");
    uint8_t key[4 * KEY_SIZE];
    for (size_t i = 0; i < sizeof(key); i++)
        key[i] = bytes[start - KEY_SIZE + i % KEY_SIZE];
    size_t at = start;
    for (; at + sizeof(key) <= size; at += sizeof(key))
        for (size_t i = 0; i < sizeof(key); i++)
            bytes[at + i] ^= key[i];
    for (size_t i = 0; at + i < size; i++)
        bytes[at + i] ^= key[i];
    return JS_UNDEFINED;
}

PH_JS_NATIVE(websocket)
{
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("mask", 2, mask)};
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
