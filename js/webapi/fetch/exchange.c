#include "js/webapi/fetch/exchange.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "js/host/sweep.h"
#include "js/host/text.h"
#include "net/http/transport.h"

enum { FIRST_SWEEP = 128 };

enum wanted { NOTHING, RESPONSE, CHUNK, BYTES, TEXT };

struct exchange {
    struct ph_js_resource resource; /* held, with a reference to `self`, while a script waits */
    struct ph_js *js;
    JSValue self;
    JSValue on_value, on_error, on_drain;
    JSValue reason; /* why it was aborted */
    struct ph_http *http;
    struct ph_http_response *response;
    char *url; /* until there is a response */
    uint8_t *body;
    size_t size, capacity;
    enum wanted wanted;
    bool aborted, idle;
};

static JSClassID class_id;

/* Each holds a socket. */
static _Thread_local struct ph_js_sweep unread_bodies;

static void set_idle(struct exchange *exchange, bool idle)
{
    unread_bodies.count += (size_t)idle - exchange->idle;
    exchange->idle = idle;
}

static JSValue take(JSValue *slot)
{
    JSValue value = *slot;
    *slot = JS_UNDEFINED;
    return value;
}

static void stop(JSRuntime *rt, struct exchange *exchange)
{
    if (exchange->http)
        ph_http_cancel(exchange->http);
    js_free_rt(rt, exchange->body);
    exchange->http = NULL;
    exchange->body = NULL;
    exchange->size = exchange->capacity = 0;
    set_idle(exchange, false);
}

/* ---- Waiting ---- */

/* May free the exchange. */
static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct exchange *exchange = PH_CONTAINER(resource, struct exchange, resource);
    stop(js->rt, exchange);
    if (exchange->wanted == NOTHING)
        return;
    exchange->wanted = NOTHING;
    ph_js_unhold(resource);
    JS_FreeValue(js->ctx, take(&exchange->on_value));
    JS_FreeValue(js->ctx, take(&exchange->on_error));
    JS_FreeValue(js->ctx, exchange->self);
}

static void await(struct exchange *exchange, enum wanted wanted, JSValueConst callbacks[2])
{
    JSContext *ctx = exchange->js->ctx;
    exchange->wanted = wanted;
    exchange->on_value = JS_DupValue(ctx, callbacks[0]);
    exchange->on_error = JS_DupValue(ctx, callbacks[1]);
    JS_DupValue(ctx, exchange->self);
    ph_js_hold(exchange->js, &exchange->resource, release);
    set_idle(exchange, false);
    ph_http_resume(exchange->http);
}

/* Hands over `value`, or the pending exception. May free the exchange. */
static void settle(struct exchange *exchange, JSValue value)
{
    struct ph_js *js = exchange->js;
    bool failed = JS_IsException(value);
    if (failed) {
        value = JS_GetException(js->ctx);
        stop(js->rt, exchange);
    } else if (exchange->http) {
        ph_http_pause(exchange->http);
        set_idle(exchange, true);
    }
    JSValue on_drain = exchange->http ? JS_UNDEFINED : take(&exchange->on_drain);
    JSValue held[] = {take(&exchange->on_value), take(&exchange->on_error), on_drain, value,
                      exchange->self};
    exchange->wanted = NOTHING;
    ph_js_unhold(&exchange->resource);
    ph_js_call(js, held[failed], JS_UNDEFINED, 1, &value);
    if (!JS_IsUndefined(on_drain))
        ph_js_call(js, on_drain, JS_UNDEFINED, 1, (JSValueConst[]){JS_FALSE});
    for (size_t i = 0; i < PH_COUNT(held); i++)
        JS_FreeValue(js->ctx, held[i]);
}

static JSValue throw_failure(const struct exchange *exchange, int error, const char *reason)
{
    JSContext *ctx = exchange->js->ctx;
    const struct ph_http_response *response = exchange->response;
    JSValue args[] = {JS_NewInt32(ctx, error), JS_NewString(ctx, reason),
                      JS_NewString(ctx, response ? response->url : exchange->url),
                      JS_NewBool(ctx, response != NULL)};
    JSValue failure = JS_IsException(args[1]) || JS_IsException(args[2])
                          ? JS_EXCEPTION
                          : ph_js_call_builtin(ctx, "webapi/fetch/failure.js", "networkFailure",
                                               PH_COUNT(args), args);
    JS_FreeValue(ctx, args[1]);
    JS_FreeValue(ctx, args[2]);
    return JS_IsException(failure) ? failure : JS_Throw(ctx, failure);
}

/* ---- From the client ---- */

static void on_response(void *data, const struct ph_http_response *response)
{
    struct exchange *exchange = data;
    JSContext *ctx = exchange->js->ctx;
    exchange->response = ph_http_copy_response(response);
    settle(exchange,
           exchange->response ? JS_DupValue(ctx, exchange->self) : JS_ThrowOutOfMemory(ctx));
}

static size_t promised_size(const struct ph_http_response *response)
{
    for (size_t i = 0; i < response->header_count; i++)
        if (strcasecmp(response->headers[i].name, "content-length") == 0)
            return strtoull(response->headers[i].value, NULL, 10);
    return 0;
}

/* Returns false if it threw. */
static bool make_room(struct exchange *exchange, size_t needed)
{
    size_t promised = promised_size(exchange->response);
    if (needed > PH_JS_BODY_LIMIT || promised > PH_JS_BODY_LIMIT) {
        throw_failure(exchange, -EFBIG, "");
        return false;
    }
    size_t capacity = needed <= promised && promised / 8 <= needed ? promised : 2 * needed;
    if (capacity > PH_JS_BODY_LIMIT)
        capacity = PH_JS_BODY_LIMIT;
    uint8_t *grown = js_realloc(exchange->js->ctx, exchange->body, capacity);
    if (!grown)
        return false;
    exchange->body = grown;
    exchange->capacity = capacity;
    return true;
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct exchange *exchange = data;
    if (exchange->wanted == CHUNK) {
        settle(exchange, ph_js_new_bytes(exchange->js->ctx, bytes, size));
    } else if (exchange->size + size > exchange->capacity &&
               !make_room(exchange, exchange->size + size)) {
        settle(exchange, JS_EXCEPTION);
    } else {
        memcpy(exchange->body + exchange->size, bytes, size);
        exchange->size += size;
    }
}

/* The body's memory becomes the array's. */
static JSValue take_bytes(JSContext *ctx, struct exchange *exchange)
{
    if (!exchange->size)
        return ph_js_new_bytes(ctx, "", 0);
    uint8_t *fitted = js_realloc(ctx, exchange->body, exchange->size);
    if (!fitted)
        return JS_EXCEPTION;
    exchange->body = NULL;
    return ph_js_view_of(ctx, ph_js_buffer_over(ctx, fitted, exchange->size));
}

static JSValue text_of(JSContext *ctx, const struct exchange *exchange)
{
    if (!exchange->size)
        return JS_NewString(ctx, "");
    size_t mark = exchange->size >= 3 && memcmp(exchange->body, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return ph_js_new_utf8(ctx, exchange->body + mark, exchange->size - mark);
}

static void on_end(void *data, int error, const char *reason)
{
    struct exchange *exchange = data;
    JSContext *ctx = exchange->js->ctx;
    exchange->http = NULL;
    JSValue value = error                       ? throw_failure(exchange, error, reason)
                    : exchange->wanted == TEXT  ? text_of(ctx, exchange)
                    : exchange->wanted == BYTES ? take_bytes(ctx, exchange)
                    : exchange->wanted == CHUNK ? JS_UNDEFINED
                                                : throw_failure(exchange, -EBADMSG, "no response");
    stop(exchange->js->rt, exchange);
    settle(exchange, value);
}

static void on_drain(void *data)
{
    struct exchange *exchange = data;
    struct ph_js *js = exchange->js;
    JSValue callback = take(&exchange->on_drain);
    if (!JS_IsUndefined(callback))
        ph_js_call(js, callback, JS_UNDEFINED, 1, (JSValueConst[]){JS_TRUE});
    JS_FreeValue(js->ctx, callback);
}

/* ---- Methods ---- */

static JSValue await_body(JSContext *ctx, JSValueConst self, enum wanted wanted,
                          JSValueConst callbacks[2])
{
    struct exchange *exchange = JS_GetOpaque2(ctx, self, class_id);
    if (!exchange)
        return JS_EXCEPTION;
    if (exchange->aborted)
        return JS_Throw(ctx, JS_DupValue(ctx, exchange->reason));
    if (!exchange->http || exchange->wanted != NOTHING)
        return JS_ThrowTypeError(ctx, "Body is unusable: Body has already been read");
    await(exchange, wanted, callbacks);
    return JS_UNDEFINED;
}

static JSValue read_chunk(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    return await_body(ctx, self, CHUNK, argv);
}

static JSValue collect(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    return await_body(ctx, self, JS_ToBool(ctx, argv[0]) ? TEXT : BYTES, argv + 1);
}

static JSValue write_chunk(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct exchange *exchange = JS_GetOpaque2(ctx, self, class_id);
    size_t size = 0;
    const uint8_t *bytes = NULL;
    if (!exchange || (!JS_IsUndefined(argv[0]) && !(bytes = ph_js_bytes(ctx, argv[0], &size))))
        return JS_EXCEPTION;
    int error = exchange->http ? ph_http_write(exchange->http, bytes, size) : -EPIPE;
    if (error)
        return error == -ENOMEM ? JS_ThrowOutOfMemory(ctx) : JS_FALSE;
    JS_FreeValue(ctx, take(&exchange->on_drain));
    if (size)
        exchange->on_drain = JS_DupValue(ctx, argv[1]);
    return JS_TRUE;
}

static JSValue abort_exchange(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct exchange *exchange = JS_GetOpaque2(ctx, self, class_id);
    if (!exchange)
        return JS_EXCEPTION;
    if (exchange->aborted)
        return JS_UNDEFINED;
    exchange->aborted = true;
    exchange->reason = JS_DupValue(ctx, argv[0]);
    JSValue waiting[] = {take(&exchange->on_error), take(&exchange->on_drain)};
    release(exchange->js, &exchange->resource);

    JSValue result = JS_UNDEFINED;
    for (size_t i = 0; i < PH_COUNT(waiting); i++) {
        if (!JS_IsUndefined(waiting[i]) && !JS_IsException(result)) {
            JS_FreeValue(ctx, result);
            result =
                JS_Call(ctx, waiting[i], JS_UNDEFINED, 1, i ? (JSValueConst[]){JS_FALSE} : argv);
        }
        JS_FreeValue(ctx, waiting[i]);
    }
    return result;
}

/* Each byte of a header is one character. */
static JSValue new_latin1(JSContext *ctx, const char *text)
{
    return ph_js_new_latin1(ctx, text, strlen(text));
}

static JSValue raw_headers(JSContext *ctx, const struct ph_http_response *response)
{
    JSValue list = JS_NewArray(ctx);
    for (uint32_t i = 0; i < 2 * response->header_count && !JS_IsException(list); i++) {
        const struct ph_http_header *header = &response->headers[i / 2];
        for (char *at = (char *)header->name; i % 2 == 0 && *at; at++)
            *at += *at >= 'A' && *at <= 'Z' ? 'a' - 'A' : 0;
        JSValue text = new_latin1(ctx, i % 2 ? header->value : header->name);
        if (JS_IsException(text) ||
            JS_DefinePropertyValueUint32(ctx, list, i, text, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(ctx, list);
            list = JS_EXCEPTION;
        }
    }
    return list;
}

static JSValue find_header(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    const struct exchange *exchange = JS_GetOpaque2(ctx, self, class_id);
    const char *name = exchange ? JS_ToCString(ctx, argv[0]) : NULL;
    if (!name)
        return JS_EXCEPTION;
    const char *value = NULL;
    size_t matches = 0;
    for (size_t i = 0; exchange->response && i < exchange->response->header_count; i++) {
        if (strcasecmp(exchange->response->headers[i].name, name) == 0) {
            value = exchange->response->headers[i].value;
            matches++;
        }
    }
    JS_FreeCString(ctx, name);
    return !value ? JS_NULL : matches == 1 ? new_latin1(ctx, value) : JS_UNDEFINED;
}

enum field { STATUS, STATUS_TEXT, URL, REDIRECTED, RAW_HEADERS };

static JSValue get_field(JSContext *ctx, JSValueConst self, int field)
{
    const struct exchange *exchange = JS_GetOpaque2(ctx, self, class_id);
    const struct ph_http_response *response = exchange ? exchange->response : NULL;
    if (!response)
        return exchange ? JS_UNDEFINED : JS_EXCEPTION;
    switch (field) {
    case STATUS:
        return JS_NewInt32(ctx, response->status);
    case STATUS_TEXT:
        return ph_js_new_utf8(ctx, (const uint8_t *)response->status_text,
                              strlen(response->status_text));
    case URL:
        return JS_NewStringLen(ctx, response->url, strcspn(response->url, "#"));
    case REDIRECTED:
        return JS_NewBool(ctx, response->redirected);
    default:
        return raw_headers(ctx, response);
    }
}

/* ---- The class ---- */

static void mark(JSRuntime *rt, JSValueConst self, JS_MarkFunc *mark_value)
{
    const struct exchange *exchange = JS_GetOpaque(self, class_id);
    if (exchange) {
        JS_MarkValue(rt, exchange->on_drain, mark_value);
        JS_MarkValue(rt, exchange->reason, mark_value);
    }
}

static void finalize(JSRuntime *rt, JSValue self)
{
    struct exchange *exchange = JS_GetOpaque(self, class_id);
    if (!exchange)
        return;
    stop(rt, exchange);
    JS_FreeValueRT(rt, exchange->on_drain);
    JS_FreeValueRT(rt, exchange->reason);
    free(exchange->response);
    js_free_rt(rt, exchange);
}

int ph_js_exchange_class(JSContext *ctx)
{
    static const JSClassDef definition = {"Exchange", .finalizer = finalize, .gc_mark = mark};
    static const JSCFunctionListEntry members[] = {
        JS_CGETSET_MAGIC_DEF("status", get_field, NULL, STATUS),
        JS_CGETSET_MAGIC_DEF("statusText", get_field, NULL, STATUS_TEXT),
        JS_CGETSET_MAGIC_DEF("url", get_field, NULL, URL),
        JS_CGETSET_MAGIC_DEF("redirected", get_field, NULL, REDIRECTED),
        JS_CGETSET_MAGIC_DEF("rawHeaders", get_field, NULL, RAW_HEADERS),
        JS_CFUNC_DEF("header", 1, find_header),
        JS_CFUNC_DEF("read", 2, read_chunk),
        JS_CFUNC_DEF("collect", 3, collect),
        JS_CFUNC_DEF("write", 2, write_chunk),
        JS_CFUNC_DEF("abort", 1, abort_exchange),
    };
    return ph_js_class(ctx, &class_id, &definition, members, PH_COUNT(members));
}

JSValue ph_js_exchange_start(JSContext *ctx, struct ph_loop *loop,
                             const struct ph_http_request *request, JSValueConst callbacks[2])
{
    static const struct ph_http_callbacks steps = {on_response, on_data, on_end, on_drain};
    JSValue self = JS_NewObjectClass(ctx, (int)class_id);
    size_t url_size = strlen(request->url) + 1;
    struct exchange *exchange =
        JS_IsException(self) ? NULL : js_malloc(ctx, sizeof(*exchange) + url_size);
    if (!exchange) {
        JS_FreeValue(ctx, self);
        return JS_EXCEPTION;
    }
    *exchange = (struct exchange){.js = ph_js_of(ctx), .self = self};
    exchange->on_value = exchange->on_error = exchange->on_drain = exchange->reason = JS_UNDEFINED;
    exchange->url = memcpy(exchange + 1, request->url, url_size);
    JS_SetOpaque(self, exchange);

    int error = ph_http_start(loop, request, &steps, exchange, &exchange->http);
    if (error) {
        throw_failure(exchange, error, strerror(-error));
        JS_FreeValue(ctx, self);
        return JS_EXCEPTION;
    }
    await(exchange, RESPONSE, callbacks);
    ph_js_sweep(ctx, &unread_bodies, FIRST_SWEEP);
    return self;
}

void ph_js_exchange_stop(JSContext *ctx, JSValueConst self)
{
    struct exchange *exchange = JS_GetOpaque(self, class_id);
    if (exchange)
        release(ph_js_of(ctx), &exchange->resource);
}
