/* native:compression, as native.d.ts describes it. */
#include <errno.h>
#include <stdlib.h>

#include "js/host/sweep.h"
#include "js/webapi/compression/job.h"

struct handle {
    struct ph_codec_job job; /* its codec is NULL once that is closed */
    char *input;             /* a copy, since a script can detach its buffer meanwhile */
    int level, strategy;     /* these three take effect before the next turn */
    bool resets;

    struct ph_work work;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue object, callback; /* only while it is busy */
    bool busy, closed;
};

static JSClassID class_id;

/* A stream that is dropped unfinished still holds its codec. */
enum { FIRST_SWEEP = 64 };
static _Thread_local struct ph_js_sweep open_codecs;

static void close_codec(struct handle *handle)
{
    open_codecs.count -= handle->job.codec != NULL;
    ph_codec_free(handle->job.codec);
    ph_buffer_free(&handle->job.output);
    free(handle->input);
    handle->job.codec = NULL;
    handle->input = NULL;
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    struct handle *handle = JS_GetOpaque(object, class_id);
    if (handle)
        close_codec(handle);
    js_free_rt(rt, handle);
}

/* Converts nothing, so that no script runs. */
static int64_t integer_of(JSContext *ctx, JSValueConst value)
{
    int64_t number = 0;
    if (JS_IsNumber(value) || JS_IsBool(value))
        JS_ToInt64(ctx, &number, value);
    return number;
}

/* ---- Turns ---- */

static JSValue take_output(JSContext *ctx, struct ph_buffer *output)
{
    void *block = output->failed ? NULL : realloc(output->bytes, output->size + 1);
    size_t size = output->size;
    if (!block) {
        ph_buffer_free(output);
        return JS_ThrowOutOfMemory(ctx);
    }
    *output = (struct ph_buffer){0};
    return ph_engine_adopt_buffer(ctx, block, size);
}

static JSValue failure_of(JSContext *ctx, const struct ph_codec_failure *failure)
{
    return JS_NewArrayFrom(ctx, 3,
                           (JSValue[]){JS_NewInt32(ctx, failure->number),
                                       JS_NewString(ctx, failure->message),
                                       JS_NewBool(ctx, failure->is_truncation)});
}

static JSValue outcome_of(JSContext *ctx, struct handle *handle)
{
    struct ph_codec_job *job = &handle->job;
    bool more = job->output.size == job->limit && !job->failed &&
                (!job->codec->ended || (job->flow.left && !job->in_padding));
    if (!more) {
        free(handle->input);
        handle->input = NULL;
    }
    JSValue output = take_output(ctx, &job->output);
    JSValue failure = job->failed ? failure_of(ctx, &job->codec->failure) : JS_UNDEFINED;
    if (JS_IsException(output) || JS_IsException(failure)) {
        JS_FreeValue(ctx, output);
        JS_FreeValue(ctx, failure);
        return JS_EXCEPTION;
    }
    return JS_NewArrayFrom(ctx, 5,
                           (JSValue[]){output, JS_NewInt64(ctx, (int64_t)job->flow.left),
                                       JS_NewBool(ctx, more), JS_NewBool(ctx, job->codec->ended),
                                       failure});
}

/* Reads the arguments of a turn. Returns NULL if it threw. */
static struct handle *begin(JSContext *ctx, JSValueConst self, JSValueConst *argv)
{
    struct handle *handle = JS_GetOpaque2(ctx, self, class_id);
    if (!handle)
        return NULL;
    if (handle->closed || handle->busy) {
        JS_ThrowPlainError(ctx,
                           handle->closed ? "zlib binding closed" : "write already in progress");
        return NULL;
    }
    struct ph_codec_job *job = &handle->job;
    if (!JS_IsUndefined(argv[0]) || !handle->input) {
        free(handle->input);
        handle->input = NULL;
        if (!(job->flow.in = ph_js_bytes(ctx, argv[0], &job->flow.left)))
            return NULL;
    }
    int64_t limit = integer_of(ctx, argv[2]);
    job->flush = (int)integer_of(ctx, argv[1]);
    job->limit = limit > 0 && limit < INT32_MAX ? (size_t)limit : INT32_MAX;
    job->codec->settings.level = handle->level;
    job->codec->settings.strategy = handle->strategy;
    if (handle->resets && !ph_codec_reset(job->codec)) {
        JS_ThrowOutOfMemory(ctx);
        return NULL;
    }
    job->in_padding &= !handle->resets;
    handle->resets = false;
    return handle;
}

static JSValue run_now(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct handle *handle = begin(ctx, self, argv);
    if (!handle)
        return JS_EXCEPTION;
    ph_codec_job_run(&handle->job);
    return outcome_of(ctx, handle);
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct handle *handle = PH_CONTAINER(resource, struct handle, resource);
    ph_cancel(js->loop, &handle->work.task);
    JS_FreeValue(js->ctx, handle->callback);
    JS_FreeValue(js->ctx, handle->object);
}

static void work(void *data)
{
    ph_codec_job_run(&((struct handle *)data)->job);
}

static void on_worked(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct handle *handle = data;
    struct ph_js *js = handle->js;
    JSValue object = handle->object, callback = handle->callback;
    JSValue outcome = outcome_of(js->ctx, handle);
    ph_js_unhold(&handle->resource);
    handle->busy = false;
    if (handle->closed)
        close_codec(handle);
    if (JS_IsException(outcome))
        ph_js_report(js);
    else
        ph_js_call(js, callback, JS_UNDEFINED, 1, &outcome);
    JS_FreeValue(js->ctx, outcome);
    JS_FreeValue(js->ctx, callback);
    JS_FreeValue(js->ctx, object);
}

static JSValue start(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct handle *handle = begin(ctx, self, argv);
    if (!handle)
        return JS_EXCEPTION;
    struct ph_flow *flow = &handle->job.flow;
    if (!handle->input) {
        if (!(handle->input = malloc(flow->left + 1)))
            return JS_ThrowOutOfMemory(ctx);
        flow->in = memcpy(handle->input, flow->in, flow->left);
    }
    const char *name = handle->job.codec->settings.encodes ? "compress" : "decompress";
    int error =
        ph_work_submit_named(handle->js->loop, &handle->work, name, work, on_worked, handle);
    if (error)
        return ph_js_throw_errno(ctx, error, name, NULL);
    handle->busy = true;
    handle->object = JS_DupValue(ctx, self);
    handle->callback = ph_js_in_context(ctx, argv[3]);
    ph_js_hold(handle->js, &handle->resource, release);
    return JS_UNDEFINED;
}

/* ---- Settings ---- */

enum method { SET, TUNE, RESET, CLOSE };

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct handle *handle = JS_GetOpaque(self, class_id);
    if (!handle || handle->closed)
        return JS_FALSE;
    if (method == SET)
        return JS_NewBool(ctx, !handle->busy && !handle->job.codec->started &&
                                   ph_codec_set(handle->job.codec, (int)integer_of(ctx, argv[0]),
                                                integer_of(ctx, argv[1])));
    if (method == TUNE) {
        handle->level = (int)integer_of(ctx, argv[0]);
        handle->strategy = (int)integer_of(ctx, argv[1]);
    }
    handle->resets |= method == RESET;
    if ((handle->closed = method == CLOSE) && !handle->busy)
        close_codec(handle);
    return JS_TRUE;
}

static JSValue open_codec(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    ph_js_sweep(ctx, &open_codecs, FIRST_SWEEP);
    struct ph_codec_settings settings = {
        .format = (enum ph_format)integer_of(ctx, argv[0]),
        .encodes = integer_of(ctx, argv[1]),
        .level = (int)integer_of(ctx, argv[3]),
        .window_bits = (int)integer_of(ctx, argv[4]),
        .memory_level = (int)integer_of(ctx, argv[5]),
        .strategy = (int)integer_of(ctx, argv[6]),
    };
    if (!JS_IsUndefined(argv[7]) &&
        !(settings.dictionary = ph_js_bytes(ctx, argv[7], &settings.dictionary_size)))
        return JS_EXCEPTION;
    struct ph_codec *codec;
    int error = ph_codec_new(&settings, &codec);
    if (error)
        return JS_NewInt32(ctx, error);
    JSValue object = JS_NewObjectClass(ctx, (int)class_id);
    struct handle *handle = JS_IsException(object) ? NULL : js_malloc(ctx, sizeof(*handle));
    if (!handle) {
        ph_codec_free(codec);
        JS_FreeValue(ctx, object);
        return JS_EXCEPTION;
    }
    *handle = (struct handle){.job = {.codec = codec, .single = integer_of(ctx, argv[2])},
                              .level = settings.level,
                              .strategy = settings.strategy,
                              .js = ph_js_of(ctx)};
    JS_SetOpaque(object, handle);
    open_codecs.count++;
    return object;
}

static JSValue checksum(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t sum = (uint32_t)integer_of(ctx, argv[1]);
    size_t size;
    const uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
    if (!bytes)
        return JS_EXCEPTION;
    return ph_crc32(&sum, bytes, size) ? JS_NewUint32(ctx, sum)
                                       : JS_ThrowPlainError(ctx, "crc32 needs libdeflate.so.0");
}

#define FORMAT(name) JS_PROP_INT32_DEF(#name, PH_FORMAT_##name, 0)

PH_JS_NATIVE(compression)
{
    static const JSClassDef definition = {.class_name = "Codec", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_DEF("run", 3, run_now),
        JS_CFUNC_DEF("start", 4, start),
        JS_CFUNC_MAGIC_DEF("set", 2, call_method, SET),
        JS_CFUNC_MAGIC_DEF("params", 2, call_method, TUNE),
        JS_CFUNC_MAGIC_DEF("reset", 0, call_method, RESET),
        JS_CFUNC_MAGIC_DEF("close", 0, call_method, CLOSE),
    };
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("open", 8, open_codec),
        JS_CFUNC_DEF("crc32", 2, checksum),
        JS_PROP_INT32_DEF("PLEDGED_SIZE", PH_CODEC_PLEDGED_SIZE, 0),
        FORMAT(ZLIB),
        FORMAT(GZIP),
        FORMAT(RAW),
        FORMAT(EITHER),
        FORMAT(BROTLI),
        FORMAT(ZSTD),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
