/* Hosts: domains, addresses, and the plain text that a scheme has if it is not special. */
#include <arpa/inet.h>
#include <stdio.h>

#include "base/escape.h"
#include "js/host/utf8.h"
#include "js/webapi/url/url.h"

static bool has_forbidden(struct ph_span text, bool is_domain)
{
    for (const char *at = text.at; at < ph_span_end(text); at++) {
        if (ph_is_letter(*at))
            continue;
        /* The search finds a NUL too. */
        if (strchr("\t\n\r #/:<>?@[\\]^|", *at) ||
            (is_domain && ((uint8_t)*at < ' ' || *at == '%' || *at == 0x7f)))
            return true;
    }
    return false;
}

/* inet_ntop() would write some with a dotted end, which the standard never does. */
static JSValue format_ipv6(JSContext *ctx, const uint16_t pieces[8])
{
    int gap = -1, gap_size = 1;
    for (int i = 0, zeros = 0; i < 8; i++) {
        zeros = pieces[i] ? 0 : zeros + 1;
        if (zeros > gap_size) {
            gap_size = zeros;
            gap = i + 1 - zeros;
        }
    }
    char text[INET6_ADDRSTRLEN] = "[", *out = text + 1;
    for (int i = 0; i < 8; i += i == gap ? gap_size : 1) {
        if (i == gap)
            out = stpcpy(out, i ? ":" : "::");
        else
            out += sprintf(out, i < 7 ? "%x:" : "%x", ntohs(pieces[i]));
    }
    stpcpy(out, "]");
    return JS_NewString(ctx, text);
}

static JSValue parse_ipv6(JSContext *ctx, struct ph_span text)
{
    char inner[INET6_ADDRSTRLEN] = "";
    uint16_t pieces[8];
    if (text.size < 2 || text.size > sizeof(inner) + 1 || text.at[text.size - 1] != ']')
        return JS_UNDEFINED;
    memcpy(inner, text.at + 1, text.size - 2);
    return strlen(inner) == text.size - 2 && inet_pton(AF_INET6, inner, pieces) == 1
               ? format_ipv6(ctx, pieces)
               : JS_UNDEFINED;
}

/* `name` is in lower case. A final dot does not count. */
static bool ends_in_number(const char *name, size_t size)
{
    size -= name[size - 1] == '.';
    const char *dot = memrchr(name, '.', size), *label = dot ? dot + 1 : name;
    if (!ph_is_digit(*label))
        return false;
    size_t digits = strncmp(label, "0x", 2) == 0 ? 2 + strspn(label + 2, "0123456789abcdef")
                                                 : strspn(label, "0123456789");
    return label + digits == name + size;
}

/* inet_aton() reads the standard's forms, but for a final dot and a bare "0x". */
static JSValue parse_ipv4(JSContext *ctx, char *name, size_t size)
{
    name[size - (name[size - 1] == '.')] = '\0';
    for (char *at = name; (at = strstr(at, "0x")); at += 2)
        if ((at == name || at[-1] == '.') && (!at[2] || at[2] == '.'))
            at[1] = '0';
    struct in_addr address;
    char text[INET_ADDRSTRLEN];
    return inet_aton(name, &address) && inet_ntop(AF_INET, &address, text, sizeof(text))
               ? JS_NewString(ctx, text)
               : JS_UNDEFINED;
}

static JSValue parse_domain(JSContext *ctx, struct ph_span text, bool converted);

static JSValue parse_international(JSContext *ctx, struct ph_span name)
{
    JSValue ascii = ph_url_to_ascii(ctx, name);
    if (!JS_IsString(ascii))
        return ascii;
    struct ph_span text = ph_span_of(ctx, ascii);
    JSValue host = text.at ? parse_domain(ctx, text, true) : JS_EXCEPTION;
    JS_FreeCString(ctx, text.at);
    JS_FreeValue(ctx, ascii);
    return host;
}

/* `converted` says that it has been decoded and put into ASCII already. */
static JSValue parse_domain(JSContext *ctx, struct ph_span text, bool converted)
{
    char *name = js_malloc(ctx, text.size + 1);
    if (!name)
        return JS_EXCEPTION;
    size_t size = ph_url_put_unescaped(name, converted ? '\0' : '%', text);
    name[size] = '\0';
    for (size_t i = 0; i < size; i++)
        name[i] |= ph_is_letter(name[i]) ? 0x20 : 0;

    JSValue host;
    if (!size || has_forbidden((struct ph_span){name, size}, true))
        host = JS_UNDEFINED;
    else if (ph_ascii_span((uint8_t *)name, size) < size)
        host = converted ? JS_UNDEFINED : parse_international(ctx, (struct ph_span){name, size});
    else
        host = ends_in_number(name, size) ? parse_ipv4(ctx, name, size)
                                          : JS_NewStringLen(ctx, name, size);
    js_free(ctx, name);
    return host;
}

JSValue ph_url_host(JSContext *ctx, struct ph_span text, bool special)
{
    if (text.at[0] == '[')
        return parse_ipv6(ctx, text);
    if (special)
        return parse_domain(ctx, text, false);
    return has_forbidden(text, false) ? JS_UNDEFINED : ph_url_escape(ctx, text, PH_ESCAPE_CONTROL);
}
