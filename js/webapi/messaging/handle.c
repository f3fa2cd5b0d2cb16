/* native:ports, as native.d.ts describes it: a port as an object. */
#include "js/webapi/messaging/handle.h"

#include "js/webapi/messaging/delivery.h"

static JSClassID handle_class;

/* ---- Life ---- */

/* Leaves the loop. The caller sees to the port. */
static struct ph_port *detach(struct ph_handle *handle)
{
    struct ph_port *port = handle->port;
    if (port) {
        handle->port = NULL;
        ph_port_own(port, NULL);
        ph_delivery_stop(handle);
    }
    return port;
}

static void let_go(struct ph_handle *handle)
{
    if (ph_linked(&handle->resource.link)) {
        ph_js_unhold(&handle->resource);
        JS_FreeValue(handle->js->ctx, handle->self);
    }
}

static void close_port(struct ph_handle *handle)
{
    struct ph_port *port = detach(handle);
    if (port)
        ph_port_close(port);
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct ph_handle *handle = PH_CONTAINER(resource, struct ph_handle, resource);
    close_port(handle);
    JS_FreeValue(js->ctx, handle->self);
}

static void finalize(JSRuntime *rt, JSValue self)
{
    struct ph_handle *handle = JS_GetOpaque(self, handle_class);
    close_port(handle);
    JS_FreeValueRT(rt, handle->callback);
    js_free_rt(rt, handle);
}

static void mark(JSRuntime *rt, JSValueConst self, JS_MarkFunc *marker)
{
    const struct ph_handle *handle = JS_GetOpaque(self, handle_class);
    JS_MarkValue(rt, handle->callback, marker);
}

struct ph_port *ph_handle_port(JSContext *ctx, JSValueConst self)
{
    struct ph_handle *handle = JS_GetOpaque2(ctx, self, handle_class);
    if (handle && !handle->port)
        JS_ThrowTypeError(ctx, "the port is closed");
    return handle ? handle->port : NULL;
}

struct ph_port *ph_handle_detach(JSContext *ctx, JSValueConst self)
{
    struct ph_port *port = ph_handle_port(ctx, self);
    if (port) {
        detach(JS_GetOpaque(self, handle_class));
        let_go(JS_GetOpaque(self, handle_class));
    }
    return port;
}

/* ---- Methods ---- */

enum action { LISTEN, HOLD, START, STOP, REF, UNREF, HAS_REF, IS_OPEN, QUIT, CLOSE };

static JSValue act(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int action)
{
    (void)argc;
    struct ph_handle *handle = JS_GetOpaque2(ctx, self, handle_class);
    if (!handle)
        return JS_EXCEPTION;
    struct ph_loop *loop = handle->js->loop;
    if (!handle->port)
        return JS_FALSE;
    switch ((enum action)action) {
    case LISTEN:
        if (ph_js_keep_callback(ctx, &handle->callback, argv[0]) < 0)
            return JS_EXCEPTION;
        ph_port_own(handle->port, &handle->owner);
        break;
    case HOLD:
        if (!ph_linked(&handle->resource.link)) {
            JS_DupValue(ctx, self);
            ph_js_hold(handle->js, &handle->resource, release);
        }
        break;
    case START:
        handle->started = true;
        ph_port_own(handle->port, &handle->owner);
        break;
    case STOP:
        handle->started = false;
        break;
    case REF:
        ph_ref(loop, &handle->wake.task);
        break;
    case UNREF:
        ph_unref(loop, &handle->wake.task);
        break;
    case HAS_REF:
        return JS_NewBool(ctx, ph_has_ref(&handle->wake.task));
    case IS_OPEN:
        return JS_NewBool(ctx, !handle->quitting);
    case QUIT:
        handle->quitting = true;
        break;
    case CLOSE:
        close_port(handle);
        let_go(handle);
        break;
    }
    return JS_TRUE;
}

static JSValue post(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    const struct ph_handle *handle = JS_GetOpaque2(ctx, self, handle_class);
    if (!handle)
        return JS_EXCEPTION;
    struct ph_message *message = ph_message_write(ctx, argv[0], argv[1]);
    if (!message)
        return JS_EXCEPTION;
    ph_choose(handle->js->loop, PH_CHOICE_SENDER_SLOW, 2);
    if (!handle->port || handle->quitting || handle->js->exiting)
        ph_message_free(message);
    else if (!ph_port_post(handle->port, message))
        return JS_ThrowOutOfMemory(ctx);
    return JS_UNDEFINED;
}

static JSValue receive(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    struct ph_handle *handle = JS_GetOpaque2(ctx, self, handle_class);
    if (!handle)
        return JS_EXCEPTION;
    struct ph_port_news news;
    struct ph_message *message = handle->port ? ph_port_take(handle->port, true, &news) : NULL;
    if (!message)
        return JS_UNDEFINED;
    if (news.ended && !JS_IsUndefined(handle->callback))
        ph_port_own(handle->port, &handle->owner);
    JSValue transferred;
    JSValue value = ph_message_read(ctx, message, &transferred);
    ph_message_free(message);
    JS_FreeValue(ctx, transferred);
    JSValue result = JS_IsException(value) ? value : JS_NewObject(ctx);
    if (JS_IsException(result))
        JS_FreeValue(ctx, value);
    else
        JS_DefinePropertyValueStr(ctx, result, "message", value, JS_PROP_C_W_E);
    return result;
}

static const JSCFunctionListEntry methods[] = {
    JS_CFUNC_MAGIC_DEF("listen", 1, act, LISTEN),
    JS_CFUNC_MAGIC_DEF("hold", 0, act, HOLD),
    JS_CFUNC_MAGIC_DEF("start", 0, act, START),
    JS_CFUNC_MAGIC_DEF("stop", 0, act, STOP),
    JS_CFUNC_MAGIC_DEF("ref", 0, act, REF),
    JS_CFUNC_MAGIC_DEF("unref", 0, act, UNREF),
    JS_CFUNC_MAGIC_DEF("hasRef", 0, act, HAS_REF),
    JS_CFUNC_MAGIC_DEF("isOpen", 0, act, IS_OPEN),
    JS_CFUNC_MAGIC_DEF("quit", 0, act, QUIT),
    JS_CFUNC_MAGIC_DEF("close", 0, act, CLOSE),
    JS_CFUNC_DEF("post", 2, post),
    JS_CFUNC_DEF("receive", 0, receive),
};

JSValue ph_handle_new(JSContext *ctx, struct ph_port *port)
{
    static const JSClassDef definition = {"Port", .finalizer = finalize, .gc_mark = mark};
    struct ph_handle *handle = js_mallocz(ctx, sizeof(*handle));
    JSValue self =
        !handle || ph_js_class(ctx, &handle_class, &definition, methods, PH_COUNT(methods)) < 0
            ? JS_EXCEPTION
            : JS_NewObjectClass(ctx, (int)handle_class);
    if (JS_IsException(self)) {
        js_free(ctx, handle);
        ph_port_close(port);
        return self;
    }
    *handle = (struct ph_handle){
        .js = ph_js_of(ctx), .port = port, .self = self, .callback = JS_UNDEFINED};
    JS_SetOpaque(self, handle);
    ph_delivery_start(handle);
    return self;
}

/* ---- Transfers ---- */

static JSValue open_port(JSContext *ctx, struct ph_clone_attachment *attachment)
{
    JSValue handle = ph_handle_new(ctx, attachment->data);
    attachment->data = NULL;
    if (JS_IsException(handle))
        return handle;
    JSValue port = ph_js_call_builtin(ctx, "webapi/clone/transfer.js", "portFor", 1, &handle);
    JS_FreeValue(ctx, handle);
    return port;
}

static void drop_port(void *port)
{
    ph_port_close(port);
}

int ph_clone_move_port(JSContext *ctx, JSValueConst handle, struct ph_clone_attachment *attachment)
{
    static const struct ph_clone_attachment_type type = {open_port, drop_port};
    attachment->type = &type;
    attachment->data = ph_handle_detach(ctx, handle);
    return attachment->data ? 0 : -1;
}

/* ---- The module ---- */

static JSValue pair(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_port *ports[2];
    if (!ph_port_pair(ports))
        return JS_ThrowOutOfMemory(ctx);
    JSValue first = ph_handle_new(ctx, ports[0]), second = ph_handle_new(ctx, ports[1]);
    JSValue both =
        JS_IsException(first) || JS_IsException(second) ? JS_EXCEPTION : JS_NewArray(ctx);
    if (JS_IsException(both)) {
        JS_FreeValue(ctx, first);
        JS_FreeValue(ctx, second);
    } else {
        JS_DefinePropertyValueUint32(ctx, both, 0, first, JS_PROP_C_W_E);
        JS_DefinePropertyValueUint32(ctx, both, 1, second, JS_PROP_C_W_E);
    }
    return both;
}

static JSValue broadcaster(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *name = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    struct ph_port *port = ph_port_broadcast(name, size);
    JS_FreeCString(ctx, name);
    return port ? ph_handle_new(ctx, port) : JS_ThrowOutOfMemory(ctx);
}

#define KIND(name) JS_PROP_INT32_DEF(#name, PH_MESSAGE_##name, 0)

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("pair", 0, pair),
    JS_CFUNC_DEF("broadcaster", 1, broadcaster),
    KIND(VALUE),
    KIND(FAILURE),
    KIND(ONLINE),
    KIND(STDOUT),
    KIND(STDERR),
    KIND(EXIT),
    KIND(CLOSE),
    KIND(UNREADABLE),
};

PH_JS_NATIVE(ports)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
