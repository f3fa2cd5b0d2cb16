/* native:path, as normal.d.ts describes it. */
#include <string.h>

#include "js/host/host.h"

/* Returns the end of what it wrote, which is no longer than the path. */
static char *put_steps(char *start, const char *path, const char *end)
{
    bool absolute = *path == '/';
    char *out = start, *fixed = start; /* no `..` takes back what lies before `fixed` */
    for (const char *next; path < end; path = next + 1) {
        next = memchr(path, '/', (size_t)(end - path));
        next = next ? next : end;
        size_t size = (size_t)(next - path);
        bool up = size == 2 && memcmp(path, "..", 2) == 0;
        if (up && out > fixed) {
            out = memrchr(start, '/', (size_t)(out - start));
            out = out ? out : start;
        } else if (up ? !absolute : size > 1 || (size && *path != '.')) {
            if (out > start)
                *out++ = '/';
            out = mempcpy(out, path, size);
            fixed = up ? out : fixed;
        }
    }
    return out;
}

static JSValue steps(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *path = JS_ToCStringLen(ctx, &size, argv[0]);
    char *kept = path ? js_malloc(ctx, size + 1) : NULL;
    JSValue result =
        kept ? JS_NewStringLen(ctx, kept, (size_t)(put_steps(kept, path, path + size) - kept))
             : JS_EXCEPTION;
    js_free(ctx, kept);
    JS_FreeCString(ctx, path);
    return result;
}

PH_JS_NATIVE(path)
{
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("stepsOf", 1, steps)};
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
