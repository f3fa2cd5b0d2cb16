#include "daemon/kinds/http_search.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "base/charset.h"
#include "base/utf8.h"

enum { DECLARED_WITHIN = 16 << 10, MAX_LABEL = 32 };

/* ---- Which charset ---- */

/* The charset that follows `key=` before `end`, named as in ph_http_search. */
static const char *charset_after(const char *key, const char *at, const char *end)
{
    while (at < end && strncasecmp(at, key, strlen(key)) != 0)
        at++;
    if (at >= end)
        return NULL;
    at += strlen(key);
    at += strspn(at, " \t\r\n=\"'");
    char label[MAX_LABEL] = "";
    for (size_t i = 0; i < MAX_LABEL - 1 && !strchr(" \t\r\n;,\"'/>", at[i]); i++)
        label[i] = (char)tolower((unsigned char)at[i]);
    if (strncmp(label, "utf-16", strlen("utf-16")) == 0)
        return strcmp(label, "utf-16be") == 0 ? "UTF-16BE" : "UTF-16LE";
    const struct ph_charset *legacy = ph_charset_find(label);
    return legacy ? legacy->iconv_name : strncmp(label, "utf", strlen("utf")) == 0 ? "" : NULL;
}

static const char *charset_in_markup(const char *markup)
{
    for (const char *at = markup, *end; (at = strchr(at, '<')); at = end) {
        bool is_comment = strncmp(at, "<!--", strlen("<!--")) == 0;
        if (!(end = strstr(at, is_comment ? "-->" : ">")))
            break;
        const char *key = strncasecmp(at, "<meta", strlen("<meta")) == 0 ? "charset"
                          : strncmp(at, "<?xml", strlen("<?xml")) == 0   ? "encoding"
                                                                         : NULL;
        const char *charset = key ? charset_after(key, at, end) : NULL;
        /* Markup that could be read this far is not UTF-16, whatever it says. */
        if (charset)
            return strncmp(charset, "UTF-16", strlen("UTF-16")) == 0 ? "" : charset;
    }
    return NULL;
}

/* A byte order mark comes first, then the Content-Type, then the markup. */
static void settle_charset(struct ph_http_search *search)
{
    const struct ph_buffer *start = &search->unread;
    if (start->size < 2)
        return;
    if (memcmp(start->bytes, "\xff\xfe", 2) == 0)
        search->charset = "UTF-16LE";
    else if (memcmp(start->bytes, "\xfe\xff", 2) == 0)
        search->charset = "UTF-16BE";
    else if (!search->charset)
        search->charset = charset_in_markup(start->bytes);
    search->settled = search->charset || start->size >= DECLARED_WITHIN;
    if (search->charset && *search->charset) {
        iconv_t converter = iconv_open("UTF-8", search->charset);
        search->converter = (intptr_t)converter == -1 ? NULL : converter;
    }
}

/* ---- Searching ---- */

void ph_http_search_start(struct ph_http_search *search, const char *wanted,
                          const struct ph_http_response *response)
{
    search->wanted = wanted;
    for (size_t i = 0; i < response->header_count; i++) {
        const char *value = response->headers[i].value;
        if (strcasecmp(response->headers[i].name, "content-type") == 0)
            search->charset = charset_after("charset", value, strchr(value, '\0'));
    }
}

static bool look(struct ph_buffer *window, const char *wanted, const char *bytes, size_t size)
{
    size_t length = strlen(wanted);
    ph_buffer_add(window, bytes, size);
    bool found = memmem(window->bytes, window->size, wanted, length) != NULL;
    ph_buffer_drop(window, window->size - MIN(window->size, length - 1));
    return found;
}

static bool look_converted(struct ph_http_search *search)
{
    char *in = search->unread.bytes, text[4096];
    size_t left = search->unread.size;
    size_t unit = strncmp(search->charset, "UTF-16", strlen("UTF-16")) == 0 ? 2 : 1;
    bool found = false;
    for (int error = 0; left && error != EINVAL && !found;) {
        char *out = text;
        size_t room = sizeof(text) - PH_UTF8_REPLACEMENT_SIZE;
        error = iconv(search->converter, &in, &left, &out, &room) == (size_t)-1 ? errno : 0;
        if (error == EILSEQ) {
            out = mempcpy(out, PH_UTF8_REPLACEMENT, PH_UTF8_REPLACEMENT_SIZE);
            in += MIN(unit, left);
            left -= MIN(unit, left);
        }
        found = look(&search->converted, search->wanted, text, (size_t)(out - text));
    }
    ph_buffer_drop(&search->unread, search->unread.size - left);
    return found;
}

bool ph_http_search_add(struct ph_http_search *search, const char *bytes, size_t size)
{
    /* Many a server names a charset by default, and sends UTF-8. */
    if (look(&search->raw, search->wanted, bytes, size))
        return true;
    if (!search->settled || search->converter)
        ph_buffer_add(&search->unread, bytes, size);
    if (!search->settled)
        settle_charset(search);
    return search->converter && look_converted(search);
}

void ph_http_search_free(struct ph_http_search *search)
{
    if (search->converter)
        iconv_close(search->converter);
    ph_buffer_free(&search->unread);
    ph_buffer_free(&search->raw);
    ph_buffer_free(&search->converted);
    *search = (struct ph_http_search){0};
}
