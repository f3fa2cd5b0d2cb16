/* native:host, as host.d.ts describes it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "js/host/text.h"
#include "loop/files.h"
#include "phases/phases.h"

enum { BYTE_ORDER_MARK = 0xfeff };

static JSValue text_or_undefined(JSContext *ctx, const char *text)
{
    return text ? JS_NewString(ctx, text) : JS_UNDEFINED;
}

static JSValue text_array(JSContext *ctx, char *const *texts)
{
    JSValue array = JS_NewArray(ctx);
    for (uint32_t i = 0; texts && texts[i]; i++)
        JS_SetPropertyUint32(ctx, array, i, JS_NewString(ctx, texts[i]));
    return array;
}

static JSValue new_options(JSContext *ctx)
{
    const struct ph_js *js = ph_js_of(ctx);
    const struct ph_js_options *options = js->options;
    JSValue object = JS_NewObject(ctx);
    JS_SetPropertyStr(ctx, object, "mode", JS_NewString(ctx, ph_mode_name(js->loop->mode)));
    JS_SetPropertyStr(ctx, object, "file", text_or_undefined(ctx, options->file));
    JS_SetPropertyStr(ctx, object, "source", text_or_undefined(ctx, options->source));
    JS_SetPropertyStr(ctx, object, "args", text_array(ctx, options->args));
    JS_SetPropertyStr(ctx, object, "html", text_or_undefined(ctx, options->html));
    JS_SetPropertyStr(ctx, object, "clicks", text_array(ctx, options->clicks));
    JS_SetPropertyStr(ctx, object, "preloads", text_array(ctx, options->preloads));
    JS_SetPropertyStr(ctx, object, "polyfill", JS_NewBool(ctx, options->polyfill));
    JS_SetPropertyStr(ctx, object, "testGlobals", JS_NewBool(ctx, options->test_globals));
    JS_SetPropertyStr(ctx, object, "tracing", JS_NewBool(ctx, js->tracing));
    return object;
}

static JSValue host_write(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t fd;
    size_t size;
    if (JS_ToInt32(ctx, &fd, argv[0]) < 0)
        return JS_EXCEPTION;
    bool text = JS_IsString(argv[1]);
    const char *bytes = text ? JS_ToCStringLen(ctx, &size, argv[1])
                             : (const char *)ph_js_bytes(ctx, argv[1], &size);
    if (!bytes)
        return JS_EXCEPTION;
    int error = ph_js_write(ph_js_of(ctx), fd, bytes, size);
    if (text)
        JS_FreeCString(ctx, bytes);
    return JS_NewInt32(ctx, error);
}

static JSValue note(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int kind)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    if (js->inspector)
        js->inspector->note(js, (enum ph_js_note)kind, argv[0]);
    return JS_UNDEFINED;
}

static JSValue is_terminal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t fd;
    if (JS_ToInt32(ctx, &fd, argv[0]) < 0)
        return JS_EXCEPTION;
    return JS_NewBool(ctx, !ph_js_of(ctx)->options->write && isatty(fd));
}

static JSValue set_exit(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int now)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    int32_t code;
    if (JS_ToInt32(ctx, &code, argv[0]) < 0)
        return JS_EXCEPTION;
    if (now)
        return ph_js_exit(js, code);
    js->exit_code = code;
    return JS_UNDEFINED;
}

static JSValue host_now(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_js *js = ph_js_of(ctx);
    return JS_NewFloat64(ctx, (double)(ph_loop_now(js->loop) - js->started) / (double)PH_MS);
}

/* Another clock moves only while the loop waits. */
static JSValue idle_time(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    const struct ph_loop *loop = ph_js_of(ctx)->loop;
    return loop->clock == &loop->real_clock
               ? JS_NewFloat64(ctx, (double)loop->waited / (double)PH_MS)
               : host_now(ctx, self, argc, argv);
}

static JSValue checkpoint(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    ph_drain(ph_js_of(ctx)->loop);
    return JS_UNDEFINED;
}

static JSValue evaluate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *source = JS_ToCStringLen(ctx, &size, argv[0]);
    const char *file = source ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue result = file ? JS_Eval(ctx, source, size, file, JS_EVAL_TYPE_GLOBAL) : JS_EXCEPTION;
    JS_FreeCString(ctx, file);
    JS_FreeCString(ctx, source);
    return result;
}

/* Turns the bytes round in place, if they are not in this machine's order. */
static JSValue decode_utf16(JSContext *ctx, uint16_t *units, size_t count)
{
    for (size_t i = 1; units[0] != BYTE_ORDER_MARK && i < count; i++)
        units[i] = __builtin_bswap16(units[i]);
    return JS_NewStringUTF16(ctx, units + 1, count - 1);
}

/* UTF-8, unless a byte order mark says UTF-16. `bytes` is from malloc(), and ends with a NUL. */
static JSValue decode_file(JSContext *ctx, char *bytes, size_t size)
{
    static const char bom[] = "\xef\xbb\xbf";
    if (strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0)
        return decode_utf16(ctx, (uint16_t *)bytes, size / 2);
    size_t skip = strncmp(bytes, bom, strlen(bom)) == 0 ? strlen(bom) : 0;
    return ph_js_new_utf8(ctx, (const uint8_t *)bytes + skip, size - skip);
}

static JSValue read_file(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int text)
{
    (void)self, (void)argc;
    const char *path = JS_ToCString(ctx, argv[0]);
    if (!path)
        return JS_EXCEPTION;
    char *bytes = NULL;
    int64_t size = ph_file_read_all(ph_js_of(ctx)->loop->world, path, &bytes);
    JSValue content = size < 0 ? ph_js_throw_errno(ctx, (int)size, "open", path)
                      : text   ? decode_file(ctx, bytes, (size_t)size)
                               : ph_js_new_bytes(ctx, bytes, (size_t)size);
    free(bytes);
    JS_FreeCString(ctx, path);
    return content;
}

static JSValue size_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_file_op op = {.verb = PH_FILE_STAT, .path = JS_ToCString(ctx, argv[0])};
    if (!op.path)
        return JS_EXCEPTION;
    int64_t size = ph_file(ph_js_of(ctx)->loop->world, &op) < 0 ? 0 : op.stat.st_size;
    JS_FreeCString(ctx, op.path);
    return JS_NewInt64(ctx, size);
}

static JSValue describe_errno(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t error;
    if (JS_ToInt32(ctx, &error, argv[0]) < 0)
        return JS_EXCEPTION;
    const char *name = error < 0 && error > INT16_MIN ? strerrorname_np(-error) : NULL;
    char *texts[] = {(char *)name, name ? (char *)strerrordesc_np(-error) : NULL, NULL};
    return text_array(ctx, texts);
}

static JSValue promise_state(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return JS_NewInt32(ctx, (int)JS_PromiseState(ctx, argv[0]));
}

static JSValue promise_result(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return JS_PromiseResult(ctx, argv[0]);
}

static const JSCFunctionListEntry exports[] = {
    JS_PROP_STRING_DEF("version", PACKAGE_VERSION, 0),
    JS_CFUNC_DEF("write", 2, host_write),
    JS_CFUNC_MAGIC_DEF("notePaint", 1, note, PH_NOTE_PAINT),
    JS_CFUNC_MAGIC_DEF("notePage", 1, note, PH_NOTE_PAGE),
    JS_CFUNC_MAGIC_DEF("noteUncaught", 1, note, PH_NOTE_UNCAUGHT),
    JS_CFUNC_MAGIC_DEF("noteUnhandled", 1, note, PH_NOTE_UNHANDLED),
    JS_CFUNC_DEF("isTerminal", 1, is_terminal),
    JS_CFUNC_MAGIC_DEF("setExitCode", 1, set_exit, false),
    JS_CFUNC_MAGIC_DEF("exit", 1, set_exit, true),
    JS_CFUNC_DEF("now", 0, host_now),
    JS_CFUNC_DEF("idleTime", 0, idle_time),
    JS_CFUNC_DEF("queueMicrotask", 1, ph_js_queue_microtask),
    JS_CFUNC_DEF("checkpoint", 0, checkpoint),
    JS_CFUNC_DEF("takeRejections", 0, ph_js_take_rejections),
    JS_CFUNC_DEF("evaluate", 2, evaluate),
    JS_CFUNC_MAGIC_DEF("readText", 1, read_file, true),
    JS_CFUNC_MAGIC_DEF("readBytes", 1, read_file, false),
    JS_CFUNC_DEF("sizeOf", 1, size_of),
    JS_CFUNC_DEF("describeErrno", 1, describe_errno),
    JS_CFUNC_DEF("promiseState", 1, promise_state),
    JS_CFUNC_DEF("promiseResult", 1, promise_result),
};

PH_JS_NATIVE(host)
{
    JSValue host = ph_js_object(ctx, exports, PH_COUNT(exports));
    if (!JS_IsException(host))
        JS_SetPropertyStr(ctx, host, "options", new_options(ctx));
    return host;
}
