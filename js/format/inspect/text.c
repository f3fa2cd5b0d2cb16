/* Quoting, and widths. */
#include "js/format/inspect/text.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <wchar.h>

static char quote_for(const char *string, size_t size)
{
    if (!memchr(string, '\'', size))
        return '\'';
    if (!memchr(string, '"', size))
        return '"';
    return memchr(string, '`', size) || memmem(string, size, "${", 2) ? '\'' : '`';
}

static void add_escape(struct ph_buffer *text, unsigned unit)
{
    static const char named[] = "\b\t\n\f\r\\'", names[] = "btnfr\\'";
    const char *found = unit && unit < 0x80 ? strchr(named, (int)unit) : NULL;
    if (found)
        ph_buffer_add(text, (char[]){'\\', names[found - named]}, 2);
    else
        ph_buffer_format(text, unit > 0xff ? "\\u%x" : "\\x%02X", unit);
}

void ph_text_escape(struct ph_buffer *text, const char *string, size_t size, char quote)
{
    const uint8_t *at = (const uint8_t *)string, *kept = at, *end = at + size;
    while (at < end) {
        unsigned unit = *at;
        size_t length = 1;
        if (unit == 0xc2 && at[1] < 0xa0) { /* a control character */
            unit = at[1];
            length = 2;
        } else if (unit == 0xed && at[1] >= 0xa0) { /* a lone surrogate */
            unit = 0xd000 | (at[1] & 0x3f) << 6 | (at[2] & 0x3f);
            length = 3;
        } else if (unit >= ' ' && unit != 0x7f && unit != '\\' && unit != (uint8_t)quote) {
            at++;
            continue;
        }
        ph_buffer_add(text, kept, (size_t)(at - kept));
        add_escape(text, unit);
        kept = at += length;
    }
    ph_buffer_add(text, kept, (size_t)(end - kept));
}

void ph_text_quote(struct ph_buffer *text, const char *string, size_t size)
{
    char quote = quote_for(string, size);
    ph_buffer_add(text, &quote, 1);
    ph_text_escape(text, string, size, quote);
    ph_buffer_add(text, &quote, 1);
}

static locale_t unicode;

static void open_unicode(void)
{
    unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* Of the character past ASCII at `*at`, which it steps over. */
static size_t wide_width(const uint8_t **at)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    unsigned lead = *(*at)++;
    int more = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    unsigned code = lead & (0x3fU >> more);
    while (more--)
        code = code << 6 | (*(*at)++ & 0x3f);

    pthread_once(&once, open_unicode);
    locale_t before = uselocale(unicode);
    int width = wcwidth((wchar_t)code);
    uselocale(before);
    return width >= 0 ? (size_t)width : code >= 0xa0;
}

size_t ph_text_width(const char *string, size_t size)
{
    size_t width = 0;
    for (const uint8_t *at = (const uint8_t *)string, *end = at + size; at < end;) {
        if (*at >= 0x80) {
            width += wide_width(&at);
        } else if (*at == '\x1b' && end - at > 2 && at[1] == '[') {
            for (at += 2; at < end && *at >= '0' && *at <= ';';)
                at++;
            at += at < end && *at < 0x80;
        } else {
            width += *at >= ' ' && *at != 0x7f;
            at++;
        }
    }
    return width;
}
