/* native:esbuild, as native.d.ts describes it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "js/host/host.h"
#include "js/modules/typescript/cache.h"
#include "js/modules/typescript/esbuild.h"

enum { MOST_TEXTS = 3 };

static JSValue find(JSContext *ctx, const struct ph_cached *texts)
{
    struct stat status;
    char *program = ph_esbuild_find(texts[0].bytes);
    JSValue found = JS_UNDEFINED;
    if (program && stat(program, &status) == 0) {
        JSValue parts[] = {JS_NewString(ctx, program), JS_NewInt64(ctx, status.st_size),
                           JS_NewInt64(ctx, status.st_ctim.tv_sec),
                           JS_NewInt64(ctx, status.st_ctim.tv_nsec)};
        found = JS_IsException(parts[0]) ? parts[0] : JS_NewArrayFrom(ctx, PH_COUNT(parts), parts);
    }
    free(program);
    return found;
}

static JSValue version(JSContext *ctx, const struct ph_cached *texts)
{
    struct ph_buffer output = {0};
    int error = ph_esbuild_run((char *[]){(char *)texts[0].bytes, "--version", NULL}, &output);
    JSValue text = error ? ph_js_throw_errno(ctx, error, "spawn", texts[0].bytes)
                         : JS_NewStringLen(ctx, output.size ? output.bytes : "", output.size);
    ph_buffer_free(&output);
    return text;
}

static JSValue load(JSContext *ctx, const struct ph_cached *texts)
{
    struct ph_cached value;
    void *block = ph_cache_load(texts[0].bytes, texts[1], &value);
    JSValue text = block ? JS_NewStringLen(ctx, value.bytes, value.size) : JS_UNDEFINED;
    free(block);
    return text;
}

static JSValue store(JSContext *ctx, const struct ph_cached *texts)
{
    (void)ctx;
    ph_cache_store(texts[0].bytes, texts[1], texts[2]);
    return JS_UNDEFINED;
}

static JSValue with_texts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                          int which)
{
    (void)self;
    static JSValue (*const calls[])(JSContext *, const struct ph_cached *) = {find, version, load,
                                                                              store};
    struct ph_cached texts[MOST_TEXTS] = {0};
    int count = 0;
    while (count < MOST_TEXTS &&
           (texts[count].bytes = JS_ToCStringLen(ctx, &texts[count].size,
                                                 count < argc ? argv[count] : JS_UNDEFINED)))
        count++;
    JSValue result = count == MOST_TEXTS ? calls[which](ctx, texts) : JS_EXCEPTION;
    while (count--)
        JS_FreeCString(ctx, texts[count].bytes);
    return result;
}

static JSValue ask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *program = JS_ToCString(ctx, argv[0]);
    const char *number = program ? JS_ToCString(ctx, argv[1]) : NULL;
    const uint8_t *request = number ? ph_js_bytes(ctx, argv[2], &size) : NULL;
    struct ph_buffer answer = {0};
    int error = request ? ph_esbuild_ask(program, number, request, size, &answer) : 0;
    JSValue result = !request ? JS_EXCEPTION
                     : error  ? ph_js_throw_errno(ctx, error, "spawn", program)
                              : ph_js_new_bytes(ctx, answer.bytes, answer.size);
    ph_buffer_free(&answer);
    JS_FreeCString(ctx, number);
    JS_FreeCString(ctx, program);
    return result;
}

static const JSCFunctionListEntry exports[] = {
    JS_PROP_STRING_DEF("MISSING", PH_ESBUILD_MISSING, 0),
    JS_CFUNC_MAGIC_DEF("find", 1, with_texts, 0),
    JS_CFUNC_MAGIC_DEF("version", 1, with_texts, 1),
    JS_CFUNC_MAGIC_DEF("load", 2, with_texts, 2),
    JS_CFUNC_MAGIC_DEF("store", 3, with_texts, 3),
    JS_CFUNC_DEF("ask", 3, ask),
};

PH_JS_NATIVE(esbuild)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
