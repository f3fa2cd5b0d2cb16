/* native:dns, as native.d.ts describes it. */
#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <netdb.h>
#include <stdlib.h>
#include <string.h>

#include "js/host/sweep.h"
#include "js/host/text.h"
#include "net/dns/records.h"
#include "net/dns/resolver.h"

static JSClassID class_id;

/* c-ares takes about 70 KB for each. */
enum { FIRST_SWEEP = 64 };
static _Thread_local struct ph_js_sweep open_channels;

struct question {
    struct ph_js_resource resource;
    struct ph_task task;
    struct ph_js *js;
    struct ph_resolver *resolver;
    JSValue channel, callback;
    JSValue found, record; /* `record` is the last of those found */
    uint32_t count;
    int type;
    bool answered;
};

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct question *question = PH_CONTAINER(resource, struct question, resource);
    if (!question->answered)
        ph_ares.cancel(question->resolver->channel);
    ph_cancel(js->loop, &question->task);
    JS_FreeValue(js->ctx, question->found);
    JS_FreeValue(js->ctx, question->record);
    JS_FreeValue(js->ctx, question->callback);
    JS_FreeValue(js->ctx, question->channel);
    free(question);
}

static void report(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct question *question = data;
    ph_js_unhold(&question->resource);
    ph_js_call(question->js, question->callback, JS_UNDEFINED, 1, &question->found);
    release(question->js, &question->resource);
}

/* No script may run inside c-ares. */
static void conclude(struct question *question, int status)
{
    if (status != ARES_SUCCESS) {
        JS_FreeValue(question->js->ctx, question->found);
        question->found = JS_NewInt32(question->js->ctx, status);
    }
    question->answered = true;
    ph_immediate(question->js->loop, &question->task);
}

static void put(JSContext *ctx, JSValueConst list, uint32_t index, JSValue value)
{
    JS_DefinePropertyValueUint32(ctx, list, index, value, JS_PROP_C_W_E);
}

static void add_field(void *data, const struct ph_dns_field *field)
{
    struct question *question = data;
    JSContext *ctx = question->js->ctx;
    if (field->index == 0) {
        JS_FreeValue(ctx, question->record);
        question->record = JS_NewArrayFrom(
            ctx, 2, (JSValue[]){JS_NewInt32(ctx, field->type), JS_NewUint32(ctx, field->ttl)});
        put(ctx, question->found, question->count++, JS_DupValue(ctx, question->record));
    }
    put(ctx, question->record, 2 + field->index,
        field->text ? ph_js_new_latin1(ctx, field->text, field->size)
                    : JS_NewUint32(ctx, field->number));
}

static void on_answer(void *data, int status, int timeouts, unsigned char *answer, int size)
{
    (void)timeouts;
    struct question *question = data;
    if (status == ARES_SUCCESS)
        status = ph_dns_read(answer, (size_t)size, question->type, add_field, question);
    conclude(question, status);
}

/* From DNS, all the names are among the aliases. From the hosts file, the first is not. */
static void on_host(void *data, int status, int timeouts, struct hostent *host)
{
    (void)timeouts;
    struct question *question = data;
    JSContext *ctx = question->js->ctx;
    if (status == ARES_SUCCESS) {
        char **aliases = host->h_aliases;
        while (*aliases && strcmp(*aliases, host->h_name) != 0)
            aliases++;
        if (!*aliases)
            put(ctx, question->found, question->count++, JS_NewString(ctx, host->h_name));
        for (aliases = host->h_aliases; *aliases; aliases++)
            put(ctx, question->found, question->count++, JS_NewString(ctx, *aliases));
    }
    conclude(question, status);
}

enum method { ASK, REVERSE, CANCEL, SERVERS, SET_SERVERS, SET_LOCAL };

static JSValue ask(JSContext *ctx, JSValueConst channel, enum method method, JSValueConst *argv)
{
    int type = 0;
    size_t size;
    if (method == ASK && JS_ToInt32(ctx, &type, argv[1]) < 0)
        return JS_EXCEPTION;
    const char *name = JS_ToCStringLen(ctx, &size, argv[0]);
    struct question *question = name ? malloc(sizeof(*question)) : NULL;
    if (!question) {
        JS_FreeCString(ctx, name);
        return name ? JS_ThrowOutOfMemory(ctx) : JS_EXCEPTION;
    }
    struct ph_resolver *resolver = JS_GetOpaque(channel, class_id);
    *question = (struct question){.js = ph_js_of(ctx),
                                  .resolver = resolver,
                                  .channel = JS_DupValue(ctx, channel),
                                  .callback = ph_js_in_context(ctx, argv[method == ASK ? 2 : 1]),
                                  .found = JS_NewArray(ctx),
                                  .record = JS_UNDEFINED,
                                  .type = type};
    ph_task_init(&question->task, report, question);
    ph_js_hold(question->js, &question->resource, release);

    struct in6_addr address;
    int family = strchr(name, ':') ? AF_INET6 : AF_INET;
    resolver->subject = name;
    if (strlen(name) != size || (method == REVERSE && inet_pton(family, name, &address) != 1))
        conclude(question, ARES_EBADNAME);
    else if (method == ASK)
        ph_ares.query(resolver->channel, name, ns_c_in, type, on_answer, question);
    else
        ph_ares.gethostbyaddr(resolver->channel, &address,
                              family == AF_INET ? NS_INADDRSZ : NS_IN6ADDRSZ, family, on_host,
                              question);
    resolver->subject = NULL;
    ph_resolver_await(resolver);
    JS_FreeCString(ctx, name);
    return JS_UNDEFINED;
}

static JSValue set_servers(JSContext *ctx, struct ph_resolver *resolver, JSValueConst list)
{
    const char *text = JS_ToCString(ctx, list);
    if (!text)
        return JS_EXCEPTION;
    int status = ph_resolver_set_servers(resolver, text);
    JS_FreeCString(ctx, text);
    return status == ARES_SUCCESS ? JS_UNDEFINED : JS_NewString(ctx, ph_resolver_error(status));
}

static JSValue set_local(JSContext *ctx, const struct ph_resolver *resolver, JSValueConst *argv)
{
    struct in_addr v4 = {0};
    struct in6_addr v6 = {0};
    for (int i = 0; i < 2; i++) {
        const char *text = JS_ToCString(ctx, argv[i]);
        if (!text)
            return JS_EXCEPTION;
        inet_pton(i ? AF_INET6 : AF_INET, text, i ? (void *)&v6 : &v4);
        JS_FreeCString(ctx, text);
    }
    ph_ares.set_local_ip4(resolver->channel, ntohl(v4.s_addr));
    ph_ares.set_local_ip6(resolver->channel, v6.s6_addr);
    return JS_UNDEFINED;
}

static JSValue call_method(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                           int method)
{
    (void)argc;
    struct ph_resolver *resolver = JS_GetOpaque2(ctx, self, class_id);
    if (!resolver)
        return JS_EXCEPTION;
    switch (method) {
    case CANCEL:
        ph_ares.cancel(resolver->channel);
        ph_resolver_await(resolver);
        return JS_UNDEFINED;
    case SERVERS: {
        struct ph_buffer list = {0};
        ph_resolver_list_servers(resolver, " ", &list);
        JSValue text = JS_NewString(ctx, list.size ? list.bytes : "");
        ph_buffer_free(&list);
        return text;
    }
    case SET_SERVERS:
        return set_servers(ctx, resolver, argv[0]);
    case SET_LOCAL:
        return set_local(ctx, resolver, argv);
    default:
        return ask(ctx, self, (enum method)method, argv);
    }
}

static void finalize(JSRuntime *rt, JSValueConst object)
{
    (void)rt;
    struct ph_resolver *resolver = JS_GetOpaque(object, class_id);
    open_channels.count -= resolver != NULL;
    if (resolver)
        ph_resolver_close(resolver);
    free(resolver);
}

static JSValue open_channel(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int timeout, tries;
    if (JS_ToInt32(ctx, &timeout, argv[0]) < 0 || JS_ToInt32(ctx, &tries, argv[1]) < 0)
        return JS_EXCEPTION;
    ph_js_sweep(ctx, &open_channels, FIRST_SWEEP);
    JSValue object = JS_NewObjectClass(ctx, class_id);
    if (JS_IsException(object))
        return object;
    struct ph_resolver *resolver = calloc(1, sizeof(*resolver));
    JS_SetOpaque(object, resolver);
    open_channels.count += resolver != NULL;
    /* Without the flag, c-ares reports a SERVFAIL or a refusal as a server that it cannot reach. */
    const char *problem = resolver ? ph_resolver_open(resolver, ph_js_of(ctx)->loop,
                                                      ARES_FLAG_NOCHECKRESP, timeout, tries)
                                   : "out of memory";
    if (!problem)
        return object;
    JS_FreeValue(ctx, object);
    return JS_ThrowPlainError(ctx, "%s", problem);
}

static JSValue name_service(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int port;
    if (JS_ToInt32(ctx, &port, argv[0]) < 0)
        return JS_EXCEPTION;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    char name[NI_MAXSERV] = "";
    getnameinfo((struct sockaddr *)&address, sizeof(address), NULL, 0, name, sizeof(name), 0);
    return JS_NewString(ctx, name);
}

PH_JS_NATIVE(dns)
{
    static const JSClassDef definition = {.class_name = "DnsChannel", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("query", 3, call_method, ASK),
        JS_CFUNC_MAGIC_DEF("reverse", 2, call_method, REVERSE),
        JS_CFUNC_MAGIC_DEF("cancel", 0, call_method, CANCEL),
        JS_CFUNC_MAGIC_DEF("servers", 0, call_method, SERVERS),
        JS_CFUNC_MAGIC_DEF("setServers", 1, call_method, SET_SERVERS),
        JS_CFUNC_MAGIC_DEF("setLocalAddress", 2, call_method, SET_LOCAL),
    };
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("channel", 2, open_channel),
        JS_CFUNC_DEF("service", 1, name_service),
    };
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
