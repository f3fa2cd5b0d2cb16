/* From a URL's text to its parts: what the standard asks for around libcurl. */
#include "base/escape.h"
#include "js/webapi/url/url.h"

/* ---- Schemes ---- */

static const struct scheme {
    const char *name; /* NULL for one that is not special */
    const char *port;
} schemes[] = {{"file", ""}, {"https", "443"}, {"http", "80"}, {"wss", "443"},
               {"ws", "80"}, {"ftp", "21"},    {NULL, ""}};

static const struct scheme *const file_scheme = schemes;

static const struct scheme *scheme_named(struct ph_span name)
{
    const struct scheme *scheme = schemes;
    while (scheme->name && !ph_span_is(name, scheme->name))
        scheme++;
    return scheme;
}

/* Returns NULL if it threw. */
static const struct scheme *scheme_of(JSContext *ctx, JSValueConst name)
{
    struct ph_span text = ph_span_of(ctx, name);
    const struct scheme *scheme = text.at ? scheme_named(text) : NULL;
    JS_FreeCString(ctx, text.at);
    return scheme;
}

static bool is_slash(const struct scheme *scheme, char c)
{
    return c == '/' || (c == '\\' && scheme->name);
}

static const char *find_slash(const struct scheme *scheme, const char *at, const char *end)
{
    while (at < end && !is_slash(scheme, *at))
        at++;
    return at;
}

/* ---- Single parts. Each is undefined if it is invalid. ---- */

static JSValue normal_host(JSContext *ctx, const struct scheme *scheme, struct ph_span text)
{
    if (!text.size)
        return scheme->name && scheme != file_scheme ? JS_UNDEFINED : JS_NewString(ctx, "");
    JSValue host = ph_url_host(ctx, text, scheme->name);
    if (scheme != file_scheme || !JS_IsString(host))
        return host;
    text = ph_span_of(ctx, host);
    if (!text.at || ph_span_is(text, "localhost")) {
        JS_FreeValue(ctx, host);
        host = text.at ? JS_NewString(ctx, "") : JS_EXCEPTION;
    }
    JS_FreeCString(ctx, text.at);
    return host;
}

static JSValue normal_port(JSContext *ctx, const struct scheme *scheme, struct ph_span digits)
{
    static const char highest[] = "65535";
    while (digits.size > 1 && digits.at[0] == '0')
        digits = ph_span_between(digits.at + 1, ph_span_end(digits));
    if (digits.size > strlen(highest) ||
        (digits.size == strlen(highest) && memcmp(digits.at, highest, digits.size) > 0))
        return JS_UNDEFINED;
    return JS_NewStringLen(ctx, digits.at, ph_span_is(digits, scheme->port) ? 0 : digits.size);
}

static JSValue normal_query(JSContext *ctx, const struct scheme *scheme, struct ph_span text)
{
    return ph_url_escape(ctx, text, scheme->name ? PH_ESCAPE_SPECIAL_QUERY : PH_ESCAPE_QUERY);
}

/* ---- Paths ---- */

/* The standard reads "%2e" as the dot of a dot segment. */
static struct ph_span plain_segment(struct ph_span segment)
{
    char dots[sizeof("%2e%2e")];
    if (segment.size >= sizeof(dots))
        return segment;
    struct ph_span plain = {dots, ph_url_put_unescaped(dots, '%', segment)};
    return ph_span_is(plain, ".") || ph_span_is(plain, "..") ? (struct ph_span){"..", plain.size}
                                                             : segment;
}

/* `text`, after the folders of `base` unless it has a root. For js_free(); its `at` is NULL if it
 * threw. */
static struct ph_span join(JSContext *ctx, const struct scheme *scheme, struct ph_span base,
                           struct ph_span text)
{
    char *path = js_malloc(ctx, base.size + text.size + 1), *out = path;
    if (!path)
        return (struct ph_span){0};
    const char *at = text.at, *end = ph_span_end(text), *last = memrchr(base.at, '/', base.size);
    if (text.size && is_slash(scheme, *at))
        at++;
    else if (last)
        out = mempcpy(out, base.at, (size_t)(last - base.at));
    for (const char *stop; at <= end; at = stop + 1) {
        stop = find_slash(scheme, at, end);
        struct ph_span segment = plain_segment(ph_span_between(at, stop));
        *out++ = '/';
        out = mempcpy(out, segment.at, segment.size);
    }
    return ph_span_between(path, out);
}

/* Without libcurl, which would triple the start-up time of a module or a page. It works in place.
 */
static JSValue file_path(JSContext *ctx, struct ph_span path)
{
    char *start = (char *)path.at, *out = start;
    for (const char *at = start, *end = ph_span_end(path), *stop; at < end; at = stop) {
        stop = find_slash(file_scheme, at + 1, end);
        struct ph_span step = ph_span_between(at, stop);
        bool up = ph_span_is(step, "/..");
        if (up && out > start)
            out = memrchr(start, '/', (size_t)(out - start));
        if (up || ph_span_is(step, "/."))
            step.size = stop == end;
        out = (char *)memmove(out, step.at, step.size) + step.size;
    }
    return ph_url_escape(ctx, ph_span_between(start, out), PH_ESCAPE_PATH);
}

/* Returns the path, or null if it is too long. Unless it is a file's, `pieces` then has the
 * authority's. */
static JSValue resolve(JSContext *ctx, const struct scheme *scheme, struct ph_span authority,
                       struct ph_span base, struct ph_span text, struct ph_url_pieces *pieces)
{
    struct ph_span joined = join(ctx, scheme, base, text);
    JSValue path = !joined.at              ? JS_EXCEPTION
                   : scheme == file_scheme ? file_path(ctx, joined)
                                           : ph_url_split(ctx, authority, joined, pieces);
    js_free(ctx, (char *)joined.at);
    return JS_IsBool(path) ? ph_url_escape(ctx, pieces->of[PH_URL_PATH], PH_ESCAPE_PATH) : path;
}

static const struct ph_span nothing = {"", 0};

static JSValue normal_path(JSContext *ctx, const struct scheme *scheme, struct ph_span base,
                           struct ph_span text)
{
    struct ph_url_pieces pieces = {0};
    JSValue path = resolve(ctx, scheme, nothing, base, text, &pieces);
    ph_url_pieces_free(&pieces);
    return path;
}

/* The last space is escaped, as it could come to stand at the URL's end. */
static JSValue opaque_path(JSContext *ctx, struct ph_span text)
{
    if (!text.size || text.at[text.size - 1] != ' ')
        return ph_url_escape(ctx, text, PH_ESCAPE_CONTROL);
    char *copy = js_malloc(ctx, text.size + 2);
    if (!copy)
        return JS_EXCEPTION;
    char *end = ph_url_put_byte(mempcpy(copy, text.at, text.size - 1), '%', ' ');
    JSValue path = ph_url_escape(ctx, ph_span_between(copy, end), PH_ESCAPE_CONTROL);
    js_free(ctx, copy);
    return path;
}

/* ---- The whole ---- */

/* A field that is undefined makes the URL invalid, and a path of null makes it too long. */
struct parser {
    JSContext *ctx;
    const struct scheme *scheme;
    const JSValue *base; /* its fields, if the text is relative to it */
    JSValue fields[PH_URL_FIELD_COUNT];
};

static void set(struct parser *p, enum ph_url_field field, JSValue value)
{
    JS_FreeValue(p->ctx, p->fields[field]);
    p->fields[field] = value;
}

static void inherit(struct parser *p, enum ph_url_field first, enum ph_url_field last)
{
    for (enum ph_url_field field = first; p->base && field <= last; field++)
        set(p, field, JS_DupValue(p->ctx, p->base[field]));
}

static void parse_server(struct parser *p, struct ph_span authority, struct ph_span path)
{
    JSContext *ctx = p->ctx;
    struct ph_url_pieces pieces = {0};
    bool is_file = p->scheme == file_scheme;
    set(p, PH_URL_PATH, resolve(ctx, p->scheme, authority, nothing, path, &pieces));
    struct ph_span host = is_file ? authority : pieces.of[PH_URL_HOST];
    if (JS_IsString(p->fields[PH_URL_PATH])) {
        set(p, PH_URL_HOST,
            authority.size && !host.size ? JS_UNDEFINED : normal_host(ctx, p->scheme, host));
        if (!p->scheme->name && !path.size)
            set(p, PH_URL_PATH, JS_NewString(ctx, ""));
        if (pieces.of[PH_URL_USERNAME].size)
            set(p, PH_URL_USERNAME,
                ph_url_escape(ctx, pieces.of[PH_URL_USERNAME], PH_ESCAPE_USERINFO));
        if (pieces.of[PH_URL_PASSWORD].size)
            set(p, PH_URL_PASSWORD,
                ph_url_escape(ctx, pieces.of[PH_URL_PASSWORD], PH_ESCAPE_USERINFO));
        if (pieces.of[PH_URL_PORT].size)
            set(p, PH_URL_PORT, normal_port(ctx, p->scheme, pieces.of[PH_URL_PORT]));
    }
    ph_url_pieces_free(&pieces);
}

static void parse_path(struct parser *p, struct ph_span text)
{
    if (p->scheme == file_scheme)
        set(p, PH_URL_HOST, JS_NewString(p->ctx, ""));
    inherit(p, PH_URL_USERNAME, PH_URL_PATH);
    struct ph_span base = ph_span_of(p->ctx, p->fields[PH_URL_PATH]);
    set(p, PH_URL_PATH, base.at ? normal_path(p->ctx, p->scheme, base, text) : JS_EXCEPTION);
    JS_FreeCString(p->ctx, base.at);
}

/* What stands between the scheme and the query. The byte after it is no slash. */
static void parse_head(struct parser *p, struct ph_span head)
{
    const struct scheme *scheme = p->scheme;
    const char *at = head.at, *end = ph_span_end(head);
    bool relative = p->base, needs_host = scheme->name && scheme != file_scheme;
    if (relative && !head.size) {
        inherit(p, PH_URL_USERNAME, PH_URL_QUERY);
    } else if (!relative && !scheme->name && at[0] != '/') {
        set(p, PH_URL_OPAQUE, JS_TRUE);
        set(p, PH_URL_PATH, opaque_path(p->ctx, head));
    } else if ((is_slash(scheme, at[0]) && is_slash(scheme, at[1])) || (needs_host && !relative)) {
        at += needs_host ? strspn(at, "/\\") : 2;
        const char *path = find_slash(scheme, at, end);
        parse_server(p, ph_span_between(at, path), ph_span_between(path, end));
    } else {
        parse_path(p, head);
    }
}

/* Returns the text after the scheme, or NULL if the URL can go no further. */
static const char *parse_scheme(struct parser *p, char *text)
{
    size_t size = 0;
    while (ph_is_letter(text[size]) || (size && (ph_is_digit(text[size]) || text[size] == '+' ||
                                                 text[size] == '.' || text[size] == '-')))
        size++;
    bool named = size && text[size] == ':';
    inherit(p, PH_URL_SCHEME, PH_URL_SCHEME);
    if (p->base && !(p->scheme = scheme_of(p->ctx, p->fields[PH_URL_SCHEME]))) {
        set(p, PH_URL_SCHEME, JS_EXCEPTION);
        return NULL;
    }
    if (!named) {
        inherit(p, PH_URL_OPAQUE, PH_URL_OPAQUE);
        if (p->scheme && (!JS_ToBool(p->ctx, p->fields[PH_URL_OPAQUE]) || text[0] == '#'))
            return text;
        set(p, PH_URL_SCHEME, JS_UNDEFINED);
        return NULL;
    }
    for (size_t i = 0; i < size; i++)
        text[i] |= 0x20; /* all else that a scheme may hold has this bit */
    const struct scheme *scheme = scheme_named((struct ph_span){text, size});
    /* "http:path" is relative too. */
    if (scheme != p->scheme || !scheme->name)
        p->base = NULL;
    p->scheme = scheme;
    set(p, PH_URL_SCHEME, JS_NewStringLen(p->ctx, text, size));
    return text + size + 1;
}

static void parse_text(struct parser *p, char *text, const char *end)
{
    const char *head = parse_scheme(p, text);
    if (!head)
        return;
    const char *hash = ph_span_find(ph_span_between(head, end), '#');
    const char *mark = ph_span_find(ph_span_between(head, hash), '?');
    parse_head(p, ph_span_between(head, mark));
    if (mark < hash)
        set(p, PH_URL_QUERY, normal_query(p->ctx, p->scheme, ph_span_between(mark + 1, hash)));
    if (hash < end)
        set(p, PH_URL_FRAGMENT,
            ph_url_escape(p->ctx, ph_span_between(hash + 1, end), PH_ESCAPE_FRAGMENT));
}

static JSValue to_record(struct parser *p)
{
    JSValue record = JS_IsNull(p->fields[PH_URL_PATH]) ? JS_NULL : JS_TRUE;
    for (size_t i = 0; i < PH_URL_FIELD_COUNT && !JS_IsException(record); i++)
        if (JS_IsException(p->fields[i]) || JS_IsUndefined(p->fields[i]))
            record = p->fields[i];
    return JS_IsBool(record) ? ph_url_record_new(p->ctx, p->fields) : record;
}

/* Drops the spaces and controls around the text, and the tabs and line breaks in it. Returns the
 * end. */
static char *put_clean(char *start, struct ph_span text)
{
    char *out = start;
    for (const char *at = text.at; at < ph_span_end(text); at++)
        if ((uint8_t)*at > ' ' || (out > start && *at != '\t' && *at != '\n' && *at != '\r'))
            *out++ = *at;
    while (out > start && (uint8_t)out[-1] <= ' ')
        out--;
    *out = '\0';
    return out;
}

JSValue ph_url_parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_span input = ph_span_of(ctx, argv[0]);
    char *text = input.at ? js_malloc(ctx, input.size + 1) : NULL;
    JSValue record = JS_EXCEPTION;
    if (text) {
        JSValue empty = JS_NewString(ctx, "");
        struct parser parser = {ctx,
                                NULL,
                                ph_url_record_fields(argv[1]),
                                {
                                    [PH_URL_SCHEME] = JS_UNDEFINED,
                                    [PH_URL_USERNAME] = JS_DupValue(ctx, empty),
                                    [PH_URL_PASSWORD] = JS_DupValue(ctx, empty),
                                    [PH_URL_HOST] = JS_NULL,
                                    [PH_URL_PORT] = JS_DupValue(ctx, empty),
                                    [PH_URL_PATH] = empty,
                                    [PH_URL_QUERY] = JS_NULL,
                                    [PH_URL_FRAGMENT] = JS_NULL,
                                    [PH_URL_OPAQUE] = JS_FALSE,
                                }};
        parse_text(&parser, text, put_clean(text, input));
        record = to_record(&parser);
        for (size_t i = 0; i < PH_URL_FIELD_COUNT; i++)
            JS_FreeValue(ctx, parser.fields[i]);
    }
    js_free(ctx, text);
    JS_FreeCString(ctx, input.at);
    return record;
}

/* ---- For the setters ---- */

JSValue ph_url_default_port(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const struct scheme *scheme = scheme_of(ctx, argv[0]);
    return !scheme ? JS_EXCEPTION : scheme->name ? JS_NewString(ctx, scheme->port) : JS_UNDEFINED;
}

JSValue ph_url_normal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int part)
{
    (void)self, (void)argc;
    const struct scheme *scheme = scheme_of(ctx, argv[0]);
    struct ph_span text = scheme ? ph_span_of(ctx, argv[1]) : (struct ph_span){0};
    JSValue normal = !text.at                     ? JS_EXCEPTION
                     : part == PH_URL_NORMAL_HOST ? normal_host(ctx, scheme, text)
                     : part == PH_URL_NORMAL_PORT ? normal_port(ctx, scheme, text)
                     : part == PH_URL_NORMAL_PATH ? normal_path(ctx, scheme, nothing, text)
                                                  : normal_query(ctx, scheme, text);
    JS_FreeCString(ctx, text.at);
    return normal;
}
