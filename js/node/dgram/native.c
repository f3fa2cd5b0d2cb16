/* native:dgram, as native.d.ts describes it. */
#include <errno.h>
#include <stdlib.h>

#include "js/node/net/values.h"
#include "net/stream/datagrams.h"

struct handle {
    struct ph_watch watch;
    struct ph_task closing;
    struct ph_js_resource resource;
    struct ph_js *js;
    const struct ph_datagrams *table;
    int fd; /* -1 once it is closed */
    JSValue object, callback;
};

enum method { BIND, CONNECT, ADDRESS, SEND, RECEIVE, OPTION, MULTICAST, WATCH, AGAIN, REF, CLOSE };

static JSClassID class_id;

static void close_socket(struct handle *handle)
{
    if (handle->fd < 0)
        return;
    ph_watch_stop(handle->js->loop, &handle->watch);
    handle->table->close(handle->fd);
    handle->fd = -1;
    JS_SetOpaque(handle->object, NULL);
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct handle *handle = PH_CONTAINER(resource, struct handle, resource);
    ph_js_unhold(resource);
    close_socket(handle);
    ph_cancel(js->loop, &handle->closing);
    JS_FreeValue(js->ctx, handle->object);
    JS_FreeValue(js->ctx, handle->callback);
    free(handle);
}

static void on_ready(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct handle *handle = data;
    /* It may name another while it runs. */
    JSValue callback = JS_DupValue(handle->js->ctx, handle->callback);
    ph_js_call(handle->js, callback, JS_UNDEFINED, 0, NULL);
    JS_FreeValue(handle->js->ctx, callback);
}

static void on_closed(struct ph_loop *loop, void *data)
{
    struct handle *handle = data;
    on_ready(loop, handle);
    release(handle->js, &handle->resource);
}

static JSValue receive(JSContext *ctx, const struct handle *handle)
{
    uint8_t bytes[PH_DATAGRAM_MAX];
    struct ph_address from;
    int size = handle->table->receive(handle->fd, bytes, &from);
    if (size < 0)
        return JS_NewInt32(ctx, size);
    JSValue pair[] = {JS_NewArrayBufferCopy(ctx, bytes, (size_t)size),
                      ph_js_address_value(ctx, &from)};
    if (!JS_IsException(pair[0]) && !JS_IsException(pair[1]))
        return JS_NewArrayFrom(ctx, PH_COUNT(pair), pair);
    JS_FreeValue(ctx, pair[0]);
    JS_FreeValue(ctx, pair[1]);
    return JS_EXCEPTION;
}

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    /* The addresses come first, since reading one may run a script that closes the handle. */
    struct ph_address rooms[4], *addresses[4] = {0};
    for (int i = method == SEND; i < argc && i < (int)PH_COUNT(rooms); i++)
        if (JS_IsArray(argv[i]) && ph_js_read_address(ctx, argv[i], addresses[i] = &rooms[i]) < 0)
            return JS_NewInt32(ctx, -EINVAL);
    struct handle *handle = JS_GetOpaque(self, class_id);
    if (!handle)
        return JS_NewInt32(ctx, -EBADF);
    const struct ph_datagrams *table = handle->table;
    struct ph_loop *loop = handle->js->loop;
    int fd = handle->fd, number = argc ? ph_js_int_of(argv[0]) : 0, result = 0;
    size_t size;
    const uint8_t *bytes;
    switch (method) {
    case BIND:
        result = addresses[0] ? table->bind(fd, addresses[0]) : -EINVAL;
        break;
    case CONNECT:
        result = table->connect(fd, addresses[0]);
        break;
    case ADDRESS:
        if ((result = table->address(fd, number ? PH_PEER : PH_LOCAL, rooms)) == 0)
            return ph_js_address_value(ctx, rooms);
        break;
    case SEND:
        if (!(bytes = ph_js_bytes(ctx, argv[0], &size)))
            return JS_EXCEPTION;
        result = table->send(fd, bytes, size, addresses[1]);
        break;
    case RECEIVE:
        return receive(ctx, handle);
    case OPTION:
        result = number < 0 || number >= PH_UDP_OPTION_COUNT
                     ? -EINVAL
                     : table->option(fd, (enum ph_udp_option)number, ph_js_int_of(argv[1]));
        break;
    case MULTICAST:
        result = table->multicast(fd, (enum ph_multicast)number, addresses[1], addresses[2],
                                  addresses[3]);
        break;
    case WATCH:
        result = ph_watch_start(loop, &handle->watch, PH_READABLE | (number ? PH_WRITABLE : 0));
        break;
    case AGAIN:
        if (ph_task_active(&handle->watch.task))
            ph_poll_again(loop, &handle->watch.task);
        break;
    case REF:
        (number ? ph_ref : ph_unref)(loop, &handle->watch.task);
        break;
    default:
        if (ph_js_keep_callback(ctx, &handle->callback, argv[0]) < 0)
            return JS_EXCEPTION;
        close_socket(handle);
        ph_close(loop, &handle->closing);
    }
    return JS_NewInt32(ctx, result);
}

static JSValue open_handle(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    const struct ph_datagrams *table = ph_datagrams_of(js->loop->world);
    struct handle *handle = malloc(sizeof(*handle));
    int fd = handle ? table->open(ph_js_int_of(argv[0]) == PH_IPV6 ? PH_IPV6 : PH_IPV4) : -ENOMEM;
    if (fd < 0) {
        free(handle);
        return JS_NewInt32(ctx, fd);
    }
    *handle = (struct handle){.js = js, .table = table, .fd = fd, .callback = JS_UNDEFINED};
    handle->object = JS_NewObjectClass(ctx, (int)class_id);
    ph_watch_init(&handle->watch, fd, on_ready, handle);
    ph_task_init(&handle->closing, on_closed, handle);
    ph_js_hold(js, &handle->resource, release);
    if (JS_IsException(handle->object) ||
        ph_js_keep_callback(ctx, &handle->callback, argv[1]) < 0) {
        release(js, &handle->resource);
        return JS_EXCEPTION;
    }
    JS_SetOpaque(handle->object, handle);
    return JS_DupValue(ctx, handle->object);
}

#define UDP(name) JS_PROP_INT32_DEF(#name, PH_UDP_##name, 0)
#define ACTION(name) JS_PROP_INT32_DEF(#name, PH_MULTICAST_##name, 0)

PH_JS_NATIVE(dgram)
{
    static const JSClassDef definition = {.class_name = "DatagramHandle"};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("bind", 1, call_method, BIND),
        JS_CFUNC_MAGIC_DEF("connect", 1, call_method, CONNECT),
        JS_CFUNC_MAGIC_DEF("address", 1, call_method, ADDRESS),
        JS_CFUNC_MAGIC_DEF("send", 2, call_method, SEND),
        JS_CFUNC_MAGIC_DEF("receive", 0, call_method, RECEIVE),
        JS_CFUNC_MAGIC_DEF("option", 2, call_method, OPTION),
        JS_CFUNC_MAGIC_DEF("multicast", 4, call_method, MULTICAST),
        JS_CFUNC_MAGIC_DEF("watch", 1, call_method, WATCH),
        JS_CFUNC_MAGIC_DEF("again", 0, call_method, AGAIN),
        JS_CFUNC_MAGIC_DEF("ref", 1, call_method, REF),
        JS_CFUNC_MAGIC_DEF("close", 1, call_method, CLOSE),
    };
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("open", 2, open_handle),
        UDP(REUSE_ADDRESS),
        UDP(REUSE_PORT),
        UDP(IPV6_ONLY),
        UDP(BROADCAST),
        UDP(RECEIVE_BUFFER),
        UDP(SEND_BUFFER),
        UDP(TTL),
        UDP(MULTICAST_TTL),
        UDP(MULTICAST_LOOP),
        ACTION(JOIN),
        ACTION(LEAVE),
        ACTION(INTERFACE),
    };
    if (ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0)
        return JS_EXCEPTION;
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
