/* native:message_pipe, as native.d.ts describes it. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/buffer.h"
#include "js/host/host.h"
#include "net/stream/transport.h"

enum { PREFIX_SIZE = 4, KEPT_CAPACITY = 256 << 10 };

struct pipe {
    struct ph_tcp tcp;
    struct ph_transport transport;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue object, received, written;
    bool binary;
    struct ph_buffer partial; /* the start of a message */
    struct ph_link writes;
    int outgoing, incoming; /* descriptors, or -1; the protocol has one on its way at a time */
};

struct write {
    struct ph_write request;
    struct ph_link link;
    struct pipe *pipe;
    char bytes[];
};

static JSClassID class_id;

/* ---- A socket that carries descriptors too ---- */

union rights {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

static void replace(int *slot, int fd)
{
    if (*slot >= 0)
        close(*slot);
    *slot = fd;
}

static ptrdiff_t receive(struct ph_transport *self, int fd, void *bytes, size_t size)
{
    union rights rights;
    struct msghdr message = {.msg_iov = &(struct iovec){bytes, size},
                             .msg_iovlen = 1,
                             .msg_control = &rights,
                             .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t count = recvmsg(fd, &message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (count < 0)
        return -errno;
    if (message.msg_controllen >= CMSG_LEN(sizeof(int)) && rights.header.cmsg_type == SCM_RIGHTS) {
        int passed;
        memcpy(&passed, CMSG_DATA(&rights.header), sizeof(passed));
        replace(&PH_CONTAINER(self, struct pipe, transport)->incoming, passed);
    }
    return count;
}

static ptrdiff_t transmit(struct ph_transport *self, int fd, const void *bytes, size_t size)
{
    struct pipe *pipe = PH_CONTAINER(self, struct pipe, transport);
    union rights rights = {.bytes = {0}};
    struct msghdr message = {.msg_iov = &(struct iovec){(void *)bytes, size}, .msg_iovlen = 1};
    if (pipe->outgoing >= 0) {
        rights.header = (struct cmsghdr){
            .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        memcpy(CMSG_DATA(&rights.header), &pipe->outgoing, sizeof(int));
        message.msg_control = &rights;
        message.msg_controllen = sizeof(rights);
    }
    ssize_t count = sendmsg(fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0)
        return -errno;
    replace(&pipe->outgoing, -1);
    return count;
}

/* ---- Receiving ---- */

static void tell(struct pipe *pipe, JSValueConst listener, JSValue value)
{
    if (JS_IsException(value))
        ph_js_report(pipe->js);
    else
        ph_js_call(pipe->js, listener, JS_UNDEFINED, 1, &value);
    JS_FreeValue(pipe->js->ctx, value);
}

static void on_end(void *data, int error)
{
    struct pipe *pipe = data;
    ph_tcp_pause(&pipe->tcp);
    tell(pipe, pipe->received, JS_NewInt32(pipe->js->ctx, error));
}

/* The end of the message that starts at `at`, or NULL. No line ends before `fresh`. */
static const char *end_of_message(bool binary, const char *at, const char *fresh, const char *end)
{
    if (!binary) {
        at = at > fresh ? at : fresh;
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        return newline ? newline + 1 : NULL;
    }
    uint32_t size;
    if (end - at < PREFIX_SIZE)
        return NULL;
    memcpy(&size, at, PREFIX_SIZE);
    return (size_t)(end - at - PREFIX_SIZE) < be32toh(size) ? NULL
                                                            : at + PREFIX_SIZE + be32toh(size);
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct pipe *pipe = data;
    JSContext *ctx = pipe->js->ctx;
    pipe->partial.max_size = INT32_MAX;
    ph_buffer_add(&pipe->partial, bytes, size);
    if (pipe->partial.failed) {
        on_end(pipe, -ENOBUFS);
        return;
    }
    const char *at = pipe->partial.bytes, *end = at + pipe->partial.size;
    JSValue messages = JS_NewArray(ctx);
    for (uint32_t count = 0; !JS_IsException(messages); count++) {
        const char *next = end_of_message(pipe->binary, at, end - size, end);
        if (!next)
            break;
        JSValue message = pipe->binary ? JS_NewArrayBufferCopy(ctx, (uint8_t *)at + PREFIX_SIZE,
                                                               (size_t)(next - at - PREFIX_SIZE))
                                       : JS_NewStringLen(ctx, at, (size_t)(next - at - 1));
        at = next;
        if (JS_IsException(message) ||
            JS_DefinePropertyValueUint32(ctx, messages, count, message, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(ctx, messages);
            messages = JS_EXCEPTION;
        }
    }
    if (at == end && pipe->partial.capacity > KEPT_CAPACITY)
        ph_buffer_free(&pipe->partial);
    else if (at > pipe->partial.bytes)
        ph_buffer_drop(&pipe->partial, (size_t)(at - pipe->partial.bytes));
    tell(pipe, pipe->received, messages);
}

/* ---- Sending ---- */

static void on_written(void *data, int error)
{
    struct write *write = data;
    struct pipe *pipe = write->pipe;
    ph_unlink(&write->link);
    free(write);
    tell(pipe, pipe->written, JS_NewInt32(pipe->js->ctx, error));
}

static int send_bytes(struct pipe *pipe, const char *bytes, size_t size)
{
    ptrdiff_t sent = ph_tcp_try_write(&pipe->tcp, bytes, size);
    if (sent < 0 || (size_t)sent == size)
        return sent < 0 ? (int)sent : 0;
    size -= (size_t)sent;
    struct write *write = malloc(sizeof(*write) + size);
    if (!write)
        return -ENOMEM;
    write->pipe = pipe;
    memcpy(write->bytes, bytes + sent, size);
    ph_list_append(&pipe->writes, &write->link);
    ph_tcp_write(&pipe->tcp, &write->request, write->bytes, size, on_written, write);
    return 1;
}

static int send_counted(struct pipe *pipe, const char *bytes, size_t size)
{
    struct ph_buffer frame = {0};
    ph_buffer_add(&frame, &(uint32_t){htobe32((uint32_t)size)}, PREFIX_SIZE);
    ph_buffer_add(&frame, bytes, size);
    int status = frame.failed ? -ENOMEM : send_bytes(pipe, frame.bytes, frame.size);
    ph_buffer_free(&frame);
    return status;
}

static JSValue send_message(JSContext *ctx, struct pipe *pipe, JSValueConst message,
                            JSValueConst fd)
{
    if (JS_VALUE_GET_TAG(fd) == JS_TAG_INT) {
        replace(&pipe->outgoing, fcntl(JS_VALUE_GET_INT(fd), F_DUPFD_CLOEXEC, 0));
        if (pipe->outgoing < 0)
            return JS_NewInt32(ctx, -errno);
    }
    size_t size;
    bool is_text = JS_IsString(message);
    const char *bytes =
        is_text ? JS_ToCStringLen(ctx, &size, message) : (char *)ph_js_bytes(ctx, message, &size);
    if (!bytes)
        return JS_EXCEPTION;
    int status = is_text ? send_bytes(pipe, bytes, size) : send_counted(pipe, bytes, size);
    if (is_text)
        JS_FreeCString(ctx, bytes);
    return JS_NewInt32(ctx, status);
}

/* ---- The handle ---- */

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct pipe *pipe = PH_CONTAINER(resource, struct pipe, resource);
    ph_js_unhold(resource);
    ph_tcp_drop(&pipe->tcp);
    for (struct ph_link *link; (link = ph_list_shift(&pipe->writes));)
        free(PH_CONTAINER(link, struct write, link));
    replace(&pipe->outgoing, -1);
    replace(&pipe->incoming, -1);
    ph_buffer_free(&pipe->partial);
    JS_SetOpaque(pipe->object, NULL);
    JS_FreeValue(js->ctx, pipe->object);
    JS_FreeValue(js->ctx, pipe->received);
    JS_FreeValue(js->ctx, pipe->written);
    js_free(js->ctx, pipe);
}

static void on_close(void *data)
{
    struct pipe *pipe = data;
    release(pipe->js, &pipe->resource);
}

enum method { SEND, TAKE_DESCRIPTOR, QUEUED, REF, CLOSE };

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct pipe *pipe = JS_GetOpaque(self, class_id);
    if (!pipe)
        return JS_NewInt32(ctx, -EBADF);
    int64_t result = 0;
    if (method == SEND)
        return send_message(ctx, pipe, argv[0], argv[1]);
    if (method == TAKE_DESCRIPTOR)
        result = pipe->incoming, pipe->incoming = -1;
    else if (method == QUEUED)
        result = (int64_t)pipe->tcp.queued;
    else if (method == REF)
        ph_tcp_ref(&pipe->tcp, JS_ToBool(ctx, argv[0]));
    else
        ph_tcp_close(&pipe->tcp);
    return JS_NewInt64(ctx, result);
}

static JSValue open_pipe(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    static const struct ph_tcp_callbacks callbacks = {
        .on_data = on_data, .on_end = on_end, .on_close = on_close};
    int fd = JS_VALUE_GET_TAG(argv[0]) == JS_TAG_INT ? JS_VALUE_GET_INT(argv[0]) : -1, type;
    if (getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof(type)}) < 0)
        return JS_UNDEFINED;
    JSValue object = JS_NewObjectClass(ctx, (int)class_id);
    struct pipe *pipe = JS_IsException(object) ? NULL : js_malloc(ctx, sizeof(*pipe));
    if (!pipe) {
        JS_FreeValue(ctx, object);
        return JS_EXCEPTION;
    }
    *pipe = (struct pipe){
        .transport = {.read = receive, .write = transmit},
        .js = ph_js_of(ctx),
        .object = JS_DupValue(ctx, object),
        .received = ph_js_in_context(ctx, argv[2]),
        .written = ph_js_in_context(ctx, argv[3]),
        .binary = JS_ToBool(ctx, argv[1]),
        .outgoing = -1,
        .incoming = -1,
    };
    ph_list_init(&pipe->writes);
    ph_tcp_open(pipe->js->loop, &pipe->tcp, fd, &callbacks, pipe);
    pipe->tcp.transport = &pipe->transport;
    ph_tcp_resume(&pipe->tcp);
    ph_js_hold(pipe->js, &pipe->resource, release);
    JS_SetOpaque(object, pipe);
    return object;
}

PH_JS_NATIVE(message_pipe)
{
    static const JSClassDef definition = {.class_name = "MessagePipe"};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("send", 2, call_method, SEND),
        JS_CFUNC_MAGIC_DEF("takeDescriptor", 0, call_method, TAKE_DESCRIPTOR),
        JS_CFUNC_MAGIC_DEF("queued", 0, call_method, QUEUED),
        JS_CFUNC_MAGIC_DEF("ref", 1, call_method, REF),
        JS_CFUNC_MAGIC_DEF("close", 0, call_method, CLOSE),
    };
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("open", 4, open_pipe)};
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
