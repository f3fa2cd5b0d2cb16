/* Percent-encoding. */
#include "base/escape.h"
#include "js/host/utf8.h"
#include "js/webapi/url/url.h"

#define IN_QUERY " \"#<>"
#define IN_PATH IN_QUERY "?^`{}"
#define IN_USERINFO IN_PATH "/:;=@[\\]|"

/* Beyond the controls and all that is not ASCII. */
static const char *const escaped_in[PH_ESCAPE_COUNT] = {
    [PH_ESCAPE_CONTROL] = "",           [PH_ESCAPE_FRAGMENT] = " \"<>`",
    [PH_ESCAPE_QUERY] = IN_QUERY,       [PH_ESCAPE_SPECIAL_QUERY] = IN_QUERY "'",
    [PH_ESCAPE_PATH] = IN_PATH,         [PH_ESCAPE_FILE_NAME] = IN_PATH "%[\\]|~",
    [PH_ESCAPE_USERINFO] = IN_USERINFO, [PH_ESCAPE_FORM] = IN_USERINFO "$%&+,!'()~",
};

static bool is_escaped(char c, enum ph_escape_set set)
{
    return !ph_is_letter(c) && !ph_is_digit(c) &&
           ((uint8_t)c < ' ' || (uint8_t)c > '~' || strchr(escaped_in[set], c));
}

char *ph_url_put_byte(char *out, char sign, uint8_t byte)
{
    *out++ = sign;
    *out++ = "0123456789ABCDEF"[byte >> 4];
    *out++ = "0123456789ABCDEF"[byte & 15];
    return out;
}

static char *put_escaped(char *out, struct ph_span text, enum ph_escape_set set)
{
    for (const char *at = text.at; at < ph_span_end(text); at++) {
        if ((uint8_t)at[0] == 0xED && (uint8_t)at[1] >= 0xA0) {
            /* A lone surrogate. */
            out = mempcpy(out, "%EF%BF%BD", 9);
            at += 2;
        } else if (*at == ' ' && set == PH_ESCAPE_FORM) {
            *out++ = '+';
        } else if (is_escaped(*at, set)) {
            out = ph_url_put_byte(out, '%', (uint8_t)*at);
        } else {
            *out++ = *at;
        }
    }
    return out;
}

JSValue ph_url_escape(JSContext *ctx, struct ph_span text, enum ph_escape_set set)
{
    char *out = js_malloc(ctx, 3 * text.size + 1);
    if (!out)
        return JS_EXCEPTION;
    JSValue escaped = JS_NewStringLen(ctx, out, (size_t)(put_escaped(out, text, set) - out));
    js_free(ctx, out);
    return escaped;
}

/* Above 15 for what is no hex digit. */
static unsigned digit_value(char c)
{
    return ph_is_digit(c)    ? (unsigned)(c - '0')
           : ph_is_letter(c) ? (unsigned)((c | 0x20) - 'a' + 10)
                             : 16;
}

size_t ph_url_put_unescaped(char *out, char sign, struct ph_span text)
{
    size_t size = 0;
    for (const char *at = text.at, *end = ph_span_end(text); at < end; at++) {
        if (*at == sign && end - at > 2 && (digit_value(at[1]) | digit_value(at[2])) < 16) {
            out[size++] = (char)(digit_value(at[1]) << 4 | digit_value(at[2]));
            at += 2;
        } else {
            out[size++] = *at;
        }
    }
    return size;
}

JSValue ph_url_decode(JSContext *ctx, struct ph_span text, bool plus_is_space)
{
    char *out = js_malloc(ctx, text.size + 1);
    if (!out)
        return JS_EXCEPTION;
    for (size_t i = 0; i < text.size; i++)
        out[i] = (char)(plus_is_space && text.at[i] == '+' ? ' ' : text.at[i]);
    ph_utf8_mend_surrogates((uint8_t *)out, text.size);
    size_t size = ph_url_put_unescaped(out, '%', (struct ph_span){out, text.size});
    JSValue decoded = ph_js_new_utf8(ctx, (uint8_t *)out, size);
    js_free(ctx, out);
    return decoded;
}
