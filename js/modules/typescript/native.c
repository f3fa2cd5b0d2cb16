/* native:esbuild, as native.d.ts describes it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "js/host/host.h"
#include "js/modules/typescript/esbuild.h"

static JSValue find(JSContext *ctx, const char *path)
{
    struct stat status;
    char *program = ph_esbuild_find(path);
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

static JSValue version(JSContext *ctx, const char *path)
{
    struct ph_buffer output = {0};
    int error = ph_esbuild_run((char *[]){(char *)path, "--version", NULL}, &output);
    JSValue text = error ? ph_js_throw_errno(ctx, error, "spawn", path)
                         : JS_NewStringLen(ctx, output.size ? output.bytes : "", output.size);
    ph_buffer_free(&output);
    return text;
}

static JSValue with_path(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int which)
{
    (void)self, (void)argc;
    static JSValue (*const calls[])(JSContext *, const char *) = {find, version};
    const char *path = JS_ToCString(ctx, argv[0]);
    JSValue result = path ? calls[which](ctx, path) : JS_EXCEPTION;
    JS_FreeCString(ctx, path);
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
    JS_CFUNC_MAGIC_DEF("find", 1, with_path, 0),
    JS_CFUNC_MAGIC_DEF("version", 1, with_path, 1),
    JS_CFUNC_DEF("ask", 3, ask),
};

PH_JS_NATIVE(esbuild)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
