/* native:bytes, as native.d.ts describes it. */
#include <string.h>

#include "js/host/host.h"

struct byte_pair {
    uint8_t *a, *b;
    size_t a_size, b_size;
    int64_t numbers[3];
};

/* Two views and then `count` numbers, which are read first because that may run JavaScript. */
static bool read_pair(JSContext *ctx, JSValueConst *argv, int count, struct byte_pair *pair)
{
    for (int i = 0; i < count; i++)
        if (JS_ToInt64(ctx, &pair->numbers[i], argv[2 + i]) < 0)
            return false;
    pair->a = ph_js_bytes(ctx, argv[0], &pair->a_size);
    pair->b = pair->a ? ph_js_bytes(ctx, argv[1], &pair->b_size) : NULL;
    return pair->b != NULL;
}

static size_t within(int64_t offset, size_t size)
{
    return offset < 0 ? 0 : (uint64_t)offset < size ? (size_t)offset : size;
}

static JSValue compare(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct byte_pair pair;
    if (!read_pair(ctx, argv, 0, &pair))
        return JS_EXCEPTION;
    int64_t order = memcmp(pair.a, pair.b, within(pair.a_size, pair.b_size));
    if (!order)
        order = (int64_t)pair.a_size - (int64_t)pair.b_size;
    return JS_NewInt32(ctx, (order > 0) - (order < 0));
}

static JSValue copy(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct byte_pair pair;
    if (!read_pair(ctx, argv, 3, &pair))
        return JS_EXCEPTION;
    size_t to = within(pair.numbers[0], pair.b_size);
    size_t end = within(pair.numbers[2], pair.a_size), start = within(pair.numbers[1], end);
    size_t size = within(end - start, pair.b_size - to);
    memmove(pair.b + to, pair.a + start, size);
    return JS_NewInt64(ctx, size);
}

/* The needle is not empty, and fits at `from`. */
static const uint8_t *nearest(const struct byte_pair *pair, size_t from, bool forward)
{
    if (forward)
        return memmem(pair->a + from, pair->a_size - from, pair->b, pair->b_size);
    const uint8_t *at = pair->a + from + 1;
    do
        at = memrchr(pair->a, pair->b[0], (size_t)(at - pair->a));
    while (at && memcmp(at, pair->b, pair->b_size) != 0);
    return at;
}

static JSValue search(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct byte_pair pair;
    if (!read_pair(ctx, argv, 2, &pair))
        return JS_EXCEPTION;
    int64_t from = pair.numbers[0], step = pair.numbers[1];
    int64_t last = (int64_t)pair.a_size - (int64_t)pair.b_size;
    if (step < 0 && from > last)
        from = last;
    while (step && pair.b_size && from >= 0 && from <= last) {
        const uint8_t *found = nearest(&pair, (size_t)from, step > 0);
        if (!found)
            break;
        from = found - pair.a;
        if (from % step == 0)
            return JS_NewInt64(ctx, from);
        from += step > 0 ? 1 : -1;
    }
    return JS_NewInt32(ctx, -1);
}

static JSValue swap(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t width;
    size_t size;
    uint8_t *bytes =
        JS_ToUint32(ctx, &width, argv[1]) < 0 ? NULL : ph_js_bytes(ctx, argv[0], &size);
    if (!bytes)
        return JS_EXCEPTION;
    for (; width && size >= width; size -= width, bytes += width)
        for (uint8_t *low = bytes, *high = bytes + width - 1; low < high; low++, high--) {
            uint8_t byte = *low;
            *low = *high;
            *high = byte;
        }
    return JS_UNDEFINED;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("compare", 2, compare),
    JS_CFUNC_DEF("copy", 5, copy),
    JS_CFUNC_DEF("search", 4, search),
    JS_CFUNC_DEF("swap", 2, swap),
};

PH_JS_NATIVE(bytes)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
