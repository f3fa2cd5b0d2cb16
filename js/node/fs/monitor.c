/* native:monitor, as monitor.d.ts describes it. */
#include "loop/monitor.h"

#include <stdlib.h>
#include <string.h>

#include "js/host/host.h"

struct handle {
    struct ph_monitor monitor;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue object, callback;
};

enum method { DESCRIPTOR, READ, REMOVE, REF, AGAIN, CLOSE };

static JSClassID class_id;

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct handle *handle = PH_CONTAINER(resource, struct handle, resource);
    ph_js_unhold(resource);
    ph_monitor_close(&handle->monitor);
    JS_SetOpaque(handle->object, NULL);
    JS_FreeValue(js->ctx, handle->object);
    JS_FreeValue(js->ctx, handle->callback);
    free(handle);
}

static void on_events(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_js *js = ((struct handle *)data)->js;
    /* It may close the handle. */
    JSValue callback = JS_DupValue(js->ctx, ((struct handle *)data)->callback);
    ph_js_call(js, callback, JS_UNDEFINED, 0, NULL);
    JS_FreeValue(js->ctx, callback);
}

static JSValue event_value(JSContext *ctx, const struct inotify_event *event)
{
    JSValue name =
        JS_NewArrayBufferCopy(ctx, (const uint8_t *)event->name, strnlen(event->name, event->len));
    if (JS_IsException(name))
        return name;
    /* As in Node, whatever happens to a folder is a rename. */
    bool renames = event->mask & ~(uint32_t)(IN_ATTRIB | IN_MODIFY);
    return JS_NewArrayFrom(
        ctx, 3, (JSValue[]){JS_NewInt32(ctx, event->wd), JS_NewBool(ctx, renames), name});
}

static JSValue read_events(JSContext *ctx, struct ph_monitor *monitor)
{
    _Alignas(struct inotify_event) char bytes[4096];
    size_t size = ph_monitor_read(monitor, bytes, sizeof(bytes));
    JSValue events = JS_NewArray(ctx);
    uint32_t count = 0;
    for (size_t at = 0; at < size && !JS_IsException(events);) {
        const struct inotify_event *event = (const void *)(bytes + at);
        at += sizeof(*event) + event->len;
        JSValue value = event_value(ctx, event);
        if (JS_IsException(value) ||
            JS_DefinePropertyValueUint32(ctx, events, count++, value, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(ctx, events);
            return JS_EXCEPTION;
        }
    }
    return events;
}

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct handle *handle = JS_GetOpaque2(ctx, self, class_id);
    if (!handle)
        return JS_EXCEPTION;
    struct ph_monitor *monitor = &handle->monitor;
    switch (method) {
    case DESCRIPTOR:
        return JS_NewInt32(ctx, monitor->fd);
    case READ:
        return read_events(ctx, monitor);
    case REMOVE:
        if (JS_VALUE_GET_TAG(argv[0]) == JS_TAG_INT)
            ph_monitor_remove(monitor, JS_VALUE_GET_INT(argv[0]));
        break;
    case REF:
        (JS_ToBool(ctx, argv[0]) ? ph_ref : ph_unref)(monitor->loop, &monitor->watch.task);
        break;
    case AGAIN:
        ph_poll_again(monitor->loop, &monitor->watch.task);
        break;
    default:
        release(handle->js, &handle->resource);
    }
    return JS_UNDEFINED;
}

static JSValue open_monitor(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct handle *handle = calloc(1, sizeof(*handle));
    if (!handle)
        return JS_ThrowOutOfMemory(ctx);
    handle->js = ph_js_of(ctx);
    int error = ph_monitor_open(handle->js->loop, &handle->monitor, on_events, handle);
    if (error) {
        free(handle);
        return JS_NewInt32(ctx, error);
    }
    handle->callback = JS_DupValue(ctx, argv[0]);
    handle->object = JS_NewObjectClass(ctx, (int)class_id);
    ph_js_hold(handle->js, &handle->resource, release);
    if (JS_IsException(handle->object)) {
        release(handle->js, &handle->resource);
        return JS_EXCEPTION;
    }
    JS_SetOpaque(handle->object, handle);
    return JS_DupValue(ctx, handle->object);
}

PH_JS_NATIVE(monitor)
{
    static const JSClassDef definition = {.class_name = "FileMonitor"};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("descriptor", 0, call_method, DESCRIPTOR),
        JS_CFUNC_MAGIC_DEF("read", 0, call_method, READ),
        JS_CFUNC_MAGIC_DEF("remove", 1, call_method, REMOVE),
        JS_CFUNC_MAGIC_DEF("ref", 1, call_method, REF),
        JS_CFUNC_MAGIC_DEF("again", 0, call_method, AGAIN),
        JS_CFUNC_MAGIC_DEF("close", 0, call_method, CLOSE),
    };
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("open", 1, open_monitor)};
    if (ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0)
        return JS_EXCEPTION;
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
