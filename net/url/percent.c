/* Percent-encoding. */
#include "net/url/url.h"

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

void ph_url_escape(struct ph_buffer *buffer, struct ph_span text, enum ph_escape_set set)
{
    char *out = ph_buffer_reserve(buffer, 3 * text.size);
    if (!out)
        return;
    for (const char *at = text.at, *end = ph_span_end(text); at < end; at++) {
        if ((uint8_t)at[0] == 0xED && end - at > 2 && (uint8_t)at[1] >= 0xA0) {
            /* A lone surrogate. */
            out = mempcpy(out, "%EF%BF%BD", 9);
            at += 2;
        } else if (*at == ' ' && set == PH_ESCAPE_FORM) {
            *out++ = '+';
        } else if (is_escaped(*at, set)) {
            *out++ = '%';
            *out++ = "0123456789ABCDEF"[(uint8_t)*at >> 4];
            *out++ = "0123456789ABCDEF"[*at & 15];
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
    buffer->size = (size_t)(out - buffer->bytes);
}

/* Above 15 for what is no hex digit. */
static unsigned digit_value(char c)
{
    return ph_is_digit(c)    ? (unsigned)(c - '0')
           : ph_is_letter(c) ? (unsigned)((c | 0x20) - 'a' + 10)
                             : 16;
}

size_t ph_url_unescape(char *out, struct ph_span text)
{
    size_t size = 0;
    for (const char *at = text.at, *end = ph_span_end(text); at < end; at++) {
        if (*at == '%' && end - at > 2 && (digit_value(at[1]) | digit_value(at[2])) < 16) {
            out[size++] = (char)(digit_value(at[1]) << 4 | digit_value(at[2]));
            at += 2;
        } else {
            out[size++] = *at;
        }
    }
    return size;
}
