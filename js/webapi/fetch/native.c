/* native:fetch, as native.d.ts describes it. */
#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "js/webapi/fetch/exchange.h"
#include "net/http/transport.h"

#define IDLE_TIMEOUT (300 * PH_SECOND) /* as Node's */
#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"

/* ---- Sending ---- */

/* A copy with one byte for each character, for js_free(). NULL if it threw. */
static char *latin1_of(JSContext *ctx, JSValueConst list, uint32_t index)
{
    JSValue item = JS_GetPropertyUint32(ctx, list, index);
    const char *utf8 = JS_ToCString(ctx, item);
    char *text = utf8 ? js_strdup(ctx, utf8) : NULL;
    if (text) {
        char *out = text;
        for (const char *at = utf8; *at; at++) {
            bool wide = (at[0] & 0xfe) == 0xc2 && at[1];
            *out++ = (char)(wide ? (at[0] & 3) << 6 | (at[1] & 0x3f) : *at);
            at += wide;
        }
        *out = '\0';
    }
    JS_FreeCString(ctx, utf8);
    JS_FreeValue(ctx, item);
    return text;
}

/* Returns false if it threw. */
static bool read_headers(JSContext *ctx, JSValueConst list, struct ph_http_request *request)
{
    if (JS_IsUndefined(list))
        return true;
    uint32_t length;
    if (JS_ToUint32(ctx, &length, JS_GetPropertyStr(ctx, list, "length")) < 0)
        return false;
    struct ph_http_header *headers = js_mallocz(ctx, (length / 2 + 1) * sizeof(*headers));
    request->headers = headers;
    for (uint32_t i = 0; headers && i < length / 2; i++) {
        request->header_count++;
        if (!(headers[i].name = latin1_of(ctx, list, 2 * i)) ||
            !(headers[i].value = latin1_of(ctx, list, 2 * i + 1)))
            return false;
    }
    return headers != NULL;
}

/* `text` is set to what JS_FreeCString() must get. Returns false if it threw. */
static bool read_body(JSContext *ctx, JSValueConst body, struct ph_http_request *request,
                      const char **text)
{
    request->streams_body = JS_IsBool(body);
    if (JS_IsString(body))
        request->body = *text = JS_ToCStringLen(ctx, &request->body_size, body);
    else if (JS_IsObject(body))
        request->body = ph_js_bytes(ctx, body, &request->body_size);
    else
        return true;
    return request->body != NULL;
}

static JSValue send_on(JSContext *ctx, struct ph_loop *loop, JSValueConst *argv)
{
    struct ph_http_request request = {
        .redirect = JS_VALUE_GET_INT(argv[4]),
        .idle_timeout = IDLE_TIMEOUT,
    };
    const char *text = NULL;
    bool whole = (request.url = JS_ToCString(ctx, argv[0])) &&
                 (request.method = JS_ToCString(ctx, argv[1])) &&
                 read_headers(ctx, argv[2], &request) && read_body(ctx, argv[3], &request, &text);
    JSValue exchange = whole ? ph_js_exchange_start(ctx, loop, &request, argv + 5) : JS_EXCEPTION;

    for (size_t i = 0; i < request.header_count; i++) {
        js_free(ctx, (void *)request.headers[i].name);
        js_free(ctx, (void *)request.headers[i].value);
    }
    js_free(ctx, (void *)request.headers);
    JS_FreeCString(ctx, text);
    JS_FreeCString(ctx, request.method);
    JS_FreeCString(ctx, request.url);
    return exchange;
}

static JSValue send_request(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    return send_on(ctx, ph_js_of(ctx)->loop, argv);
}

/* On a loop of its own, in the same world. */
static JSValue send_and_wait(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_loop *loop;
    if (ph_loop_new(&ph_mode_node, &loop) < 0)
        return JS_ThrowOutOfMemory(ctx);
    struct ph_js *js = ph_js_of(ctx);
    loop->world = js->loop->world;
    JSValue exchange = send_on(ctx, loop, argv);
    while (!js->exiting && ph_loop_run(loop, PH_RUN_ONCE) > 0)
        continue;
    ph_js_exchange_stop(ctx, exchange);
    ph_loop_free(loop);
    return exchange;
}

/* ---- Text that needs no parsing ---- */

static bool is_plain_host(const char *start, size_t size)
{
    char host[256];
    if (!size || size >= sizeof(host))
        return false;
    *(char *)mempcpy(host, start, size) = '\0';
    const char *dot = strrchr(host, '.'), *last = dot ? dot + 1 : host;
    struct in_addr address;
    return *last >= 'a' ? !strstr(host, "xn--") : inet_pton(AF_INET, host, &address) == 1;
}

static bool is_plain_url(const char *url, const char *end)
{
    bool secure = strncmp(url, "https://", 8) == 0;
    if (!secure && strncmp(url, "http://", 7) != 0)
        return false;
    const char *host = url + 7 + secure, *at = host + strspn(host, LOWER DIGITS ".-");
    if (!is_plain_host(host, (size_t)(at - host)))
        return false;
    if (*at == ':') {
        size_t digits = strspn(++at, DIGITS);
        long port = digits && digits <= 5 && *at != '0' ? strtol(at, NULL, 10) : 0;
        if (!port || port > UINT16_MAX || port == (secure ? 443 : 80))
            return false;
        at += digits;
    }
    return *at == '/' && !strstr(at, "/.") && !strcasestr(at, "/%2e") &&
           at + strspn(at, LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS "!$%&()*+,-./:;=?@_~") == end;
}

static bool is_token(const char *text, const char *end)
{
    return ph_http_is_token(text) && text + strlen(text) == end;
}

static bool is_plain_value(const char *text, const char *end)
{
    for (const char *at = text; at < end; at++)
        if (*at < ' ' || *at > '~')
            return false;
    return text == end || (*text != ' ' && end[-1] != ' ');
}

static JSValue test_text(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int which)
{
    (void)self, (void)argc;
    static bool (*const tests[])(const char *, const char *) = {is_plain_url, is_token,
                                                                is_plain_value};
    size_t size;
    const char *text = JS_ToCStringLen(ctx, &size, argv[0]);
    JSValue result = text ? JS_NewBool(ctx, tests[which](text, text + size)) : JS_EXCEPTION;
    JS_FreeCString(ctx, text);
    return result;
}

static const JSCFunctionListEntry exports[] = {
    JS_PROP_INT32_DEF("BUFFER_LIMIT", PH_JS_BODY_LIMIT, 0),
    JS_CFUNC_DEF("send", 7, send_request),
    JS_CFUNC_DEF("sendAndWait", 7, send_and_wait),
    JS_CFUNC_MAGIC_DEF("isPlainUrl", 1, test_text, 0),
    JS_CFUNC_MAGIC_DEF("isToken", 1, test_text, 1),
    JS_CFUNC_MAGIC_DEF("isPlainValue", 1, test_text, 2),
};

PH_JS_NATIVE(fetch)
{
    return ph_js_exchange_class(ctx) < 0 ? JS_EXCEPTION
                                         : ph_js_object(ctx, exports, PH_COUNT(exports));
}
