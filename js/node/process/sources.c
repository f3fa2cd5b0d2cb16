/* native:process_sources, as native.d.ts describes it. */
#include <errno.h>
#include <unistd.h>

#include "js/host/host.h"
#include "loop/files.h"

enum { CHUNK = 64 << 10 };

struct source {
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue object, callback;
    struct ph_task *task; /* that of the one in use below */
    struct ph_signal signal;
    struct ph_watch input;
};

static JSClassID source_class;

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct source *source = PH_CONTAINER(resource, struct source, resource);
    if (source->task == &source->input.task)
        ph_watch_stop(js->loop, &source->input);
    else
        ph_signal_stop(js->loop, &source->signal);
    ph_js_unhold(resource);
    JS_SetOpaque(source->object, NULL);
    JS_FreeValue(js->ctx, source->object);
    JS_FreeValue(js->ctx, source->callback);
    js_free(js->ctx, source);
}

static struct source *new_source(JSContext *ctx, JSValueConst callback)
{
    JSValue object = JS_NewObjectClass(ctx, (int)source_class);
    struct source *source = JS_IsException(object) ? NULL : js_mallocz(ctx, sizeof(*source));
    if (!source) {
        JS_FreeValue(ctx, object);
        return NULL;
    }
    JS_SetOpaque(object, source);
    source->js = ph_js_of(ctx);
    source->object = object;
    source->callback = JS_DupValue(ctx, callback);
    ph_js_hold(source->js, &source->resource, release);
    return source;
}

static JSValue started(JSContext *ctx, struct source *source, int error, const char *syscall)
{
    if (!error)
        return JS_DupValue(ctx, source->object);
    release(source->js, &source->resource);
    return ph_js_throw_errno(ctx, error, syscall, NULL);
}

static void deliver_signal(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct source *source = data;
    ph_js_call(source->js, source->callback, JS_UNDEFINED, 0, NULL);
}

static JSValue on_signal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t number;
    struct source *source = JS_ToInt32(ctx, &number, argv[0]) < 0 ? NULL : new_source(ctx, argv[1]);
    if (!source)
        return JS_EXCEPTION;
    source->task = &source->signal.wake.task;
    int error = ph_signal_start(source->js->loop, &source->signal, number, deliver_signal, source);
    return started(ctx, source, error, "uv_signal_start");
}

static void deliver_input(struct ph_loop *loop, void *data)
{
    const struct source *source = data;
    struct ph_js *js = source->js;
    char bytes[CHUNK];
    struct ph_file_op op = {
        .verb = PH_FILE_READ, .fd = STDIN_FILENO, .bytes = bytes, .size = CHUNK, .offset = -1};
    int64_t count = ph_file(loop->world, &op);
    if (count == -EAGAIN)
        return;
    JSValue read =
        count < 0 ? JS_NewInt64(js->ctx, count) : ph_js_new_bytes(js->ctx, bytes, (size_t)count);
    if (JS_IsException(read))
        ph_js_report(js);
    else
        ph_js_call(js, source->callback, JS_UNDEFINED, 1, &read);
    JS_FreeValue(js->ctx, read);
}

static JSValue on_input(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct source *source = new_source(ctx, argv[0]);
    if (!source)
        return JS_EXCEPTION;
    source->task = &source->input.task;
    ph_watch_init(&source->input, STDIN_FILENO, deliver_input, source);
    return started(ctx, source, ph_watch_start(source->js->loop, &source->input, PH_READABLE),
                   "read");
}

enum verb { REF, UNREF, CLOSE };

static JSValue control(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int verb)
{
    (void)argc, (void)argv;
    struct source *source = JS_GetOpaque(self, source_class);
    if (source && verb == CLOSE)
        release(source->js, &source->resource);
    else if (source)
        (verb == REF ? ph_ref : ph_unref)(source->js->loop, source->task);
    return JS_DupValue(ctx, self);
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("ref", 0, control, REF),
    JS_CFUNC_MAGIC_DEF("unref", 0, control, UNREF),
    JS_CFUNC_MAGIC_DEF("close", 0, control, CLOSE),
};

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("onSignal", 2, on_signal),
    JS_CFUNC_DEF("onInput", 1, on_input),
};

PH_JS_NATIVE(process_sources)
{
    static const JSClassDef definition = {.class_name = "Source"};
    return ph_js_class(ctx, &source_class, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
