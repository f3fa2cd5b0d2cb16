/* native:ip, as ip.d.ts describes it. */
#include <arpa/inet.h>
#include <string.h>

#include "js/host/host.h"

enum form { CANONICAL, HEXADECIMAL };

static JSValue convert(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int form)
{
    (void)self, (void)argc;
    size_t size;
    const char *given = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!given)
        return JS_EXCEPTION;
    int family = strchr(given, ':') ? AF_INET6 : AF_INET;
    char text[INET6_ADDRSTRLEN];
    size_t length = family == AF_INET6 ? strcspn(given, "%") : size;
    bool fits = strlen(given) == size && length < sizeof(text);
    if (fits)
        *(char *)mempcpy(text, given, length) = '\0';
    JS_FreeCString(ctx, given);

    uint8_t bytes[16] = {[10] = 0xff, [11] = 0xff};
    uint8_t *own = family == AF_INET ? bytes + 12 : bytes;
    if (!fits || inet_pton(family, text, own) != 1)
        return JS_UNDEFINED;
    if (form == CANONICAL)
        return JS_NewString(ctx, inet_ntop(family, own, text, sizeof(text)));
    for (size_t i = 0; i < 2 * sizeof(bytes); i++)
        text[i] = "0123456789abcdef"[bytes[i / 2] >> (i % 2 ? 0 : 4) & 15];
    return JS_NewStringLen(ctx, text, 2 * sizeof(bytes));
}

PH_JS_NATIVE(ip)
{
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_MAGIC_DEF("canonical", 1, convert, CANONICAL),
        JS_CFUNC_MAGIC_DEF("hexadecimal", 1, convert, HEXADECIMAL),
    };
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
