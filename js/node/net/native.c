/* native:net, as native.d.ts describes it. */
#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "js/node/net/values.h"
#include "net/stream/sockets.h"
#include "net/stream/transport.h"

enum event { CONNECTION, CONNECTED, DATA, END, WRITTEN, SHUT, CLOSED };

struct handle {
    struct ph_tcp tcp;
    struct ph_listener *listener; /* NULL unless it listens */
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue object, report;
    struct ph_write write;
    char *unsent; /* what `write` sends; a stream has one write at a time */
};

static JSClassID class_id;

static void tell(struct handle *handle, enum event event, JSValue value)
{
    struct ph_js *js = handle->js;
    if (JS_IsException(value)) {
        ph_js_report(js);
        return;
    }
    /* The listener may name another while it runs. */
    JSValue report = JS_DupValue(js->ctx, handle->report);
    if (!JS_IsUndefined(report))
        ph_js_call(js, report, JS_UNDEFINED, 2,
                   (JSValueConst[]){JS_NewInt32(js->ctx, event), value});
    JS_FreeValue(js->ctx, report);
    JS_FreeValue(js->ctx, value);
}

static void tell_status(void *data, enum event event, int error)
{
    struct handle *handle = data;
    tell(handle, event, JS_NewInt32(handle->js->ctx, error));
}

static void stop_listening(struct handle *handle)
{
    if (handle->listener)
        ph_listener_stop(handle->listener);
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct handle *handle = PH_CONTAINER(resource, struct handle, resource);
    stop_listening(handle);
    ph_tcp_drop(&handle->tcp);
    JS_SetOpaque(handle->object, NULL);
    JS_FreeValue(js->ctx, handle->object);
    JS_FreeValue(js->ctx, handle->report);
    free(handle->listener);
    free(handle->unsent);
    free(handle);
}

static void on_connect(void *data, int error)
{
    tell_status(data, CONNECTED, error);
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct handle *handle = data;
    tell(handle, DATA, JS_NewArrayBufferCopy(handle->js->ctx, (const uint8_t *)bytes, size));
}

static void on_end(void *data, int error)
{
    tell_status(data, END, error);
}

static void on_written(void *data, int error)
{
    struct handle *handle = data;
    free(handle->unsent);
    handle->unsent = NULL;
    tell_status(data, WRITTEN, error);
}

static void on_shutdown(void *data, int error)
{
    tell_status(data, SHUT, error);
}

static void on_close(void *data)
{
    struct handle *handle = data;
    ph_js_unhold(&handle->resource);
    tell_status(data, CLOSED, 0);
    release(handle->js, &handle->resource);
}

/* Takes over `fd`, which may be -1. */
static JSValue new_handle(JSContext *ctx, int fd)
{
    static const struct ph_tcp_callbacks callbacks = {on_connect, on_data, on_end, on_shutdown,
                                                      on_close};
    struct handle *handle = malloc(sizeof(*handle));
    JSValue object = handle ? JS_NewObjectClass(ctx, (int)class_id) : JS_ThrowOutOfMemory(ctx);
    if (!handle || JS_IsException(object)) {
        free(handle);
        if (fd >= 0)
            close(fd);
        return object;
    }
    *handle = (struct handle){
        .js = ph_js_of(ctx), .object = JS_DupValue(ctx, object), .report = JS_UNDEFINED};
    ph_tcp_open(handle->js->loop, &handle->tcp, fd, &callbacks, handle);
    ph_js_hold(handle->js, &handle->resource, release);
    JS_SetOpaque(object, handle);
    return object;
}

static void on_connection(void *data, int fd)
{
    struct handle *handle = data;
    if (fd < 0)
        tell_status(handle, CONNECTION, fd);
    else
        tell(handle, CONNECTION, new_handle(handle->js->ctx, fd));
}

/* ---- Methods ---- */

static int start_listening(JSContext *ctx, struct handle *handle, JSValueConst *argv)
{
    struct ph_address address;
    int error = handle->listener ? -EALREADY : ph_js_read_address(ctx, argv[0], &address);
    if (error)
        return error;
    struct ph_listener *listener = malloc(sizeof(*listener));
    error = listener
                ? ph_listener_start(handle->js->loop, listener, &address, ph_js_int_of(argv[1]),
                                    (unsigned)ph_js_int_of(argv[2]), on_connection, handle)
                : -ENOMEM;
    if (error)
        free(listener);
    else
        handle->listener = listener;
    return error;
}

static int start_connecting(JSContext *ctx, struct handle *handle, JSValueConst *argv)
{
    struct ph_address to, from;
    bool binds = JS_IsObject(argv[1]);
    if (ph_js_read_address(ctx, argv[0], &to) || (binds && ph_js_read_address(ctx, argv[1], &from)))
        return -EINVAL;
    return ph_tcp_connect(&handle->tcp, &to, binds ? &from : NULL);
}

/* What has to wait is copied, since a script can detach its buffer meanwhile. */
static int write_bytes(struct handle *handle, const uint8_t *bytes, size_t size)
{
    ptrdiff_t sent = handle->unsent ? -EBUSY : ph_tcp_try_write(&handle->tcp, bytes, size);
    if (sent < 0 || (size_t)sent == size)
        return sent < 0 ? (int)sent : 0;
    size -= (size_t)sent;
    if (!(handle->unsent = malloc(size)))
        return -ENOMEM;
    memcpy(handle->unsent, bytes + sent, size);
    int error =
        ph_tcp_write(&handle->tcp, &handle->write, handle->unsent, size, on_written, handle);
    return error ? error : 1;
}

static JSValue write_text(JSContext *ctx, struct handle *handle, JSValueConst text)
{
    /* Anything else could run a script, which could close the handle. */
    if (!JS_IsString(text))
        return JS_NewInt32(ctx, -EINVAL);
    size_t size;
    const char *bytes = JS_ToCStringLen(ctx, &size, text);
    if (!bytes)
        return JS_EXCEPTION;
    int status = write_bytes(handle, (const uint8_t *)bytes, size);
    JS_FreeCString(ctx, bytes);
    return JS_NewInt64(ctx, status < 0 ? status : status + 2 * (int64_t)size);
}

static JSValue own_address(JSContext *ctx, const struct handle *handle, enum ph_end end)
{
    if (handle->listener)
        return ph_js_address_value(ctx, &handle->listener->address);
    struct ph_address address;
    int error = ph_tcp_address(&handle->tcp, end, &address);
    return error ? JS_NewInt32(ctx, error) : ph_js_address_value(ctx, &address);
}

enum method {
    REPORT,
    LISTEN,
    CONNECT,
    RESUME,
    PAUSE,
    WRITE,
    WRITE_TEXT,
    SHUTDOWN,
    CLOSE,
    REF,
    SET,
    ADDRESS,
    DESCRIPTOR,
    QUEUED
};

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct handle *handle = JS_GetOpaque(self, class_id);
    if (!handle)
        return JS_NewInt32(ctx, -EBADF);
    struct ph_tcp *tcp = &handle->tcp;
    switch ((enum method)method) {
    case REPORT:
        return ph_js_keep_callback(ctx, &handle->report, argv[0]) < 0 ? JS_EXCEPTION : JS_UNDEFINED;
    case LISTEN:
        return JS_NewInt32(ctx, start_listening(ctx, handle, argv));
    case CONNECT:
        return JS_NewInt32(ctx, start_connecting(ctx, handle, argv));
    case RESUME:
        return JS_NewInt32(ctx, ph_tcp_resume(tcp));
    case PAUSE:
        ph_tcp_pause(tcp);
        break;
    case WRITE: {
        size_t size;
        const uint8_t *bytes = ph_js_bytes(ctx, argv[0], &size);
        return bytes ? JS_NewInt32(ctx, write_bytes(handle, bytes, size)) : JS_EXCEPTION;
    }
    case WRITE_TEXT:
        return write_text(ctx, handle, argv[0]);
    case SHUTDOWN:
        return JS_NewInt32(ctx, ph_tcp_shutdown(tcp));
    case CLOSE:
        stop_listening(handle);
        ph_tcp_close(tcp);
        break;
    case REF:
        ph_tcp_ref(tcp, ph_js_int_of(argv[0]));
        if (handle->listener)
            ph_listener_ref(handle->listener, ph_js_int_of(argv[0]));
        break;
    case SET:
        return JS_NewInt32(ctx, ph_tcp_set(tcp, ph_js_int_of(argv[0]), ph_js_int_of(argv[1])));
    case ADDRESS:
        return own_address(ctx, handle, ph_js_int_of(argv[0]) ? PH_PEER : PH_LOCAL);
    case DESCRIPTOR:
        return JS_NewInt32(ctx, handle->listener ? handle->listener->fd : tcp->fd);
    case QUEUED:
        return JS_NewInt64(ctx, (int64_t)tcp->queued);
    }
    return JS_NewInt32(ctx, 0);
}

/* ---- Names ---- */

struct lookup {
    struct ph_lookup request;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue callback;
};

static void release_lookup(struct ph_js *js, struct ph_js_resource *resource)
{
    struct lookup *lookup = PH_CONTAINER(resource, struct lookup, resource);
    ph_cancel(js->loop, &lookup->request.work.task);
    JS_FreeValue(js->ctx, lookup->callback);
    free(lookup);
}

static void on_lookup(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct lookup *lookup = data;
    JSContext *ctx = lookup->js->ctx;
    int count = lookup->request.count;
    ph_js_unhold(&lookup->resource);
    JSValue found = count < 0 ? JS_NewInt32(ctx, count) : JS_NewArray(ctx);
    if (JS_IsException(found)) {
        ph_js_report(lookup->js);
    } else {
        for (int i = 0; i < count; i++)
            JS_DefinePropertyValueUint32(ctx, found, (uint32_t)i,
                                         ph_js_address_value(ctx, &lookup->request.addresses[i]),
                                         JS_PROP_C_W_E);
        ph_js_call(lookup->js, lookup->callback, JS_UNDEFINED, 1, &found);
    }
    JS_FreeValue(ctx, found);
    release_lookup(lookup->js, &lookup->resource);
}

static JSValue look_up(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *name = JS_ToCString(ctx, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    struct ph_js *js = ph_js_of(ctx);
    struct lookup *lookup = malloc(sizeof(*lookup));
    int error = lookup ? ph_lookup_start(js->loop, &lookup->request, name, ph_js_int_of(argv[1]),
                                         on_lookup, lookup)
                       : -ENOMEM;
    JS_FreeCString(ctx, name);
    if (error) {
        free(lookup);
    } else {
        lookup->js = js;
        lookup->callback = JS_DupValue(ctx, argv[2]);
        ph_js_hold(js, &lookup->resource, release_lookup);
    }
    return JS_NewInt32(ctx, error);
}

static JSValue family_of(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!text)
        return JS_EXCEPTION;
    struct in6_addr bytes;
    enum ph_family family = strlen(text) != size                     ? PH_ANY_FAMILY
                            : inet_pton(AF_INET, text, &bytes) == 1  ? PH_IPV4
                            : inet_pton(AF_INET6, text, &bytes) == 1 ? PH_IPV6
                                                                     : PH_ANY_FAMILY;
    JS_FreeCString(ctx, text);
    return JS_NewInt32(ctx, family);
}

static JSValue relays_http(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const struct ph_world *world = ph_js_of(ctx)->loop->world;
    const struct ph_sockets *sockets = ph_sockets_of(world);
    if (!sockets->relays_http)
        return JS_FALSE;
    const char *host = JS_ToCString(ctx, argv[0]);
    bool relays = host && sockets->relays_http(world, host, (unsigned)ph_js_int_of(argv[1]));
    JS_FreeCString(ctx, host);
    return host ? JS_NewBool(ctx, relays) : JS_EXCEPTION;
}

static JSValue open_handle(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return new_handle(ctx, -1);
}

static int socket_option(int fd, int name)
{
    int value = 0;
    getsockopt(fd, SOL_SOCKET, name, &value, &(socklen_t){sizeof(value)});
    return value;
}

static JSValue adopt_listener(JSContext *ctx, int fd)
{
    JSValue object = new_handle(ctx, -1);
    struct handle *handle = JS_GetOpaque(object, class_id);
    if (!handle)
        return object;
    struct ph_address address = {.family = socket_option(fd, SO_DOMAIN) == AF_UNIX ? PH_UNIX
                                                                                   : PH_ANY_FAMILY};
    struct ph_listener *listener = malloc(sizeof(*listener));
    int error = listener ? ph_listener_adopt(handle->js->loop, listener, fd, &address,
                                             on_connection, handle)
                         : -ENOMEM;
    if (!error) {
        handle->listener = listener;
        return object;
    }
    free(listener);
    ph_tcp_close(&handle->tcp);
    JS_FreeValue(ctx, object);
    return JS_NewInt32(ctx, error);
}

static JSValue adopt(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int fd = JS_VALUE_GET_TAG(argv[0]) == JS_TAG_INT ? ph_js_int_of(argv[0]) : -1;
    bool listens = ph_js_int_of(argv[1]);
    struct stat info;
    if (fstat(fd, &info) < 0)
        return JS_NewInt32(ctx, -errno);
    bool is_pipe = S_ISFIFO(info.st_mode);
    if ((!is_pipe && socket_option(fd, SO_TYPE) != SOCK_STREAM) ||
        listens != socket_option(fd, SO_ACCEPTCONN))
        return JS_NewInt32(ctx, -EINVAL);
    /* The standard three stay open, or the next file would be taken for one of them. */
    if (fd <= STDERR_FILENO && (fd = fcntl(fd, F_DUPFD_CLOEXEC, 0)) < 0)
        return JS_NewInt32(ctx, -errno);
    if (is_pipe || listens)
        fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
    if (listens)
        return adopt_listener(ctx, fd);
    JSValue object = new_handle(ctx, fd);
    struct handle *handle = JS_GetOpaque(object, class_id);
    if (handle && is_pipe)
        handle->tcp.transport = &ph_transport_pipe;
    return object;
}

#define CONSTANT(prefix, name) JS_PROP_INT32_DEF(#name, prefix##name, 0)

PH_JS_NATIVE(net)
{
    static const JSClassDef definition = {.class_name = "NetHandle"};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("report", 1, call_method, REPORT),
        JS_CFUNC_MAGIC_DEF("listen", 3, call_method, LISTEN),
        JS_CFUNC_MAGIC_DEF("connect", 2, call_method, CONNECT),
        JS_CFUNC_MAGIC_DEF("resume", 0, call_method, RESUME),
        JS_CFUNC_MAGIC_DEF("pause", 0, call_method, PAUSE),
        JS_CFUNC_MAGIC_DEF("write", 1, call_method, WRITE),
        JS_CFUNC_MAGIC_DEF("writeText", 1, call_method, WRITE_TEXT),
        JS_CFUNC_MAGIC_DEF("shutdown", 0, call_method, SHUTDOWN),
        JS_CFUNC_MAGIC_DEF("close", 0, call_method, CLOSE),
        JS_CFUNC_MAGIC_DEF("ref", 1, call_method, REF),
        JS_CFUNC_MAGIC_DEF("set", 2, call_method, SET),
        JS_CFUNC_MAGIC_DEF("address", 1, call_method, ADDRESS),
        JS_CFUNC_MAGIC_DEF("descriptor", 0, call_method, DESCRIPTOR),
        JS_CFUNC_MAGIC_DEF("queued", 0, call_method, QUEUED),
    };
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("open", 0, open_handle),
        JS_CFUNC_DEF("adopt", 2, adopt),
        JS_CFUNC_DEF("familyOf", 1, family_of),
        JS_CFUNC_DEF("relaysHttp", 2, relays_http),
        JS_CFUNC_DEF("lookup", 3, look_up),
        CONSTANT(, CONNECTION),
        CONSTANT(, CONNECTED),
        CONSTANT(, DATA),
        CONSTANT(, END),
        CONSTANT(, WRITTEN),
        CONSTANT(, SHUT),
        CONSTANT(, CLOSED),
        CONSTANT(PH_TCP_, NO_DELAY),
        CONSTANT(PH_TCP_, KEEP_ALIVE),
        CONSTANT(PH_TCP_, RESET_ON_CLOSE),
        CONSTANT(PH_LISTEN_, IPV6_ONLY),
        CONSTANT(PH_LISTEN_, REUSE_PORT),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
