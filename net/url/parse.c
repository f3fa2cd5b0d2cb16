/* From a URL's text to its parts, and back. */
#include <errno.h>
#include <stdlib.h>

#include "net/url/url.h"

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

const char *ph_url_default_port(struct ph_span scheme)
{
    const struct scheme *found = scheme_named(scheme);
    return found->name ? found->port : NULL;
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

/* ---- Single parts ---- */

static struct ph_span since(const struct ph_buffer *out, size_t start)
{
    return (struct ph_span){out->bytes ? out->bytes + start : "", out->size - start};
}

static int add_host(struct ph_buffer *out, const struct scheme *scheme, struct ph_span text)
{
    if (!text.size)
        return scheme->name && scheme != file_scheme ? -EINVAL : 0;
    size_t start = out->size;
    int error = ph_url_host(out, text, scheme->name);
    if (scheme == file_scheme && ph_span_is(since(out, start), "localhost"))
        ph_buffer_truncate(out, start);
    return error;
}

static int add_port(struct ph_buffer *out, const struct scheme *scheme, struct ph_span digits)
{
    while (digits.size > 1 && digits.at[0] == '0')
        digits = ph_span_between(digits.at + 1, ph_span_end(digits));
    unsigned port = 0;
    for (const char *at = digits.at; at < ph_span_end(digits); at++)
        if (!ph_is_digit(*at) || (port = 10 * port + (unsigned)(*at - '0')) > UINT16_MAX)
            return -EINVAL;
    if (!ph_span_is(digits, scheme->port))
        ph_buffer_add(out, digits.at, digits.size);
    return 0;
}

static void add_query(struct ph_buffer *out, const struct scheme *scheme, struct ph_span text)
{
    ph_url_escape(out, text, scheme->name ? PH_ESCAPE_SPECIAL_QUERY : PH_ESCAPE_QUERY);
}

/* ---- Paths ---- */

/* 1 for ".", 2 for "..", and else 0. The standard reads "%2e" as a dot here. */
static size_t count_dots(struct ph_span segment)
{
    char dots[sizeof("%2e%2e")];
    if (segment.size >= sizeof(dots))
        return 0;
    struct ph_span plain = {dots, ph_url_unescape(dots, segment)};
    return ph_span_is(plain, ".") || ph_span_is(plain, "..") ? plain.size : 0;
}

/* In a file: URL, a first segment such as "C:" or "C|" is a root of its own. */
static bool starts_with_drive(const struct scheme *scheme, struct ph_span text)
{
    return scheme == file_scheme && text.size >= 2 && ph_is_letter(text.at[0]) &&
           (text.at[1] == ':' || text.at[1] == '|') &&
           (text.size == 2 || is_slash(scheme, text.at[2]));
}

/* The drive of a path in its standard form, with the slash before it, or nothing. */
static struct ph_span drive_of(const struct scheme *scheme, struct ph_span path)
{
    bool has_drive =
        path.size && starts_with_drive(scheme, ph_span_between(path.at + 1, ph_span_end(path)));
    return (struct ph_span){path.at, has_drive ? strlen("/C:") : 0};
}

static struct ph_span folder_of(const struct scheme *scheme, struct ph_span path)
{
    if (drive_of(scheme, path).size == path.size)
        return path;
    return ph_span_between(path.at, memrchr(path.at, '/', path.size));
}

/* Adds `text`, after the folders of `base` unless it has a root. */
static void add_path(struct ph_buffer *out, const struct scheme *scheme, struct ph_span base,
                     struct ph_span text)
{
    size_t start = out->size;
    const char *end = ph_span_end(text);
    bool has_root = text.size && is_slash(scheme, text.at[0]);
    const char *at = text.at + has_root;
    if (!starts_with_drive(scheme, ph_span_between(at, end)))
        ph_buffer_add(out, base.at, (has_root ? drive_of : folder_of)(scheme, base).size);
    for (const char *stop; at <= end && !out->failed; at = stop + 1) {
        stop = find_slash(scheme, at, end);
        struct ph_span segment = ph_span_between(at, stop);
        size_t dots = count_dots(segment);
        if (dots == 2 && out->size > start)
            ph_buffer_truncate(out, start + folder_of(scheme, since(out, start)).size);
        if (out->size == start && starts_with_drive(scheme, segment)) {
            ph_buffer_format(out, "/%c:", *at);
        } else if (!dots || stop == end) {
            ph_buffer_add(out, "/", 1);
            ph_url_escape(out, (struct ph_span){at, dots ? 0 : segment.size}, PH_ESCAPE_PATH);
        }
    }
}

/* The last space is escaped, as it could come to stand at the URL's end. */
static void add_opaque_path(struct ph_buffer *out, struct ph_span text)
{
    bool ends_in_space = text.size && text.at[text.size - 1] == ' ';
    ph_url_escape(out, (struct ph_span){text.at, text.size - ends_in_space}, PH_ESCAPE_CONTROL);
    ph_buffer_text(out, ends_in_space ? "%20" : "");
}

static bool is_too_long(const struct scheme *scheme, size_t size)
{
    return scheme != file_scheme && size > PH_URL_MAX_HEAD;
}

static const struct ph_span nothing = {"", 0};

int ph_url_normalize(struct ph_buffer *out, struct ph_span name, enum ph_url_part part,
                     struct ph_span text)
{
    const struct scheme *scheme = scheme_named(name);
    if (part == PH_URL_HOST)
        return add_host(out, scheme, text);
    if (part == PH_URL_PORT)
        return add_port(out, scheme, text);
    if (part == PH_URL_QUERY)
        add_query(out, scheme, text);
    else if (is_too_long(scheme, text.size))
        return -E2BIG;
    else
        add_path(out, scheme, nothing, text);
    return 0;
}

/* ---- The whole ---- */

/* The parts go into `out` one after another, in their order. */
struct parser {
    const struct scheme *scheme;
    const struct ph_url *base; /* if the text is relative to it */
    struct ph_buffer out;
    size_t taken;       /* by the parts that have ended */
    struct ph_url *url; /* its parts have only their sizes, until `out` has stopped moving */
};

static void end_part(struct parser *p, enum ph_url_part part)
{
    p->url->parts[part] = (struct ph_span){"", p->out.size - p->taken};
    p->taken = p->out.size;
}

static void set_escaped(struct parser *p, enum ph_url_part part, struct ph_span text,
                        enum ph_escape_set set)
{
    ph_url_escape(&p->out, text, set);
    end_part(p, part);
}

static void inherit(struct parser *p, enum ph_url_part first, enum ph_url_part last)
{
    for (enum ph_url_part part = first; p->base && part <= last; part++) {
        ph_buffer_add(&p->out, p->base->parts[part].at, p->base->parts[part].size);
        if (p->base->parts[part].at)
            end_part(p, part);
    }
}

static int parse_authority(struct parser *p, struct ph_span text)
{
    const char *host = text.at, *end = ph_span_end(text), *colon = end;
    if (p->scheme != file_scheme) {
        const char *sign = memrchr(text.at, '@', text.size);
        if (sign) {
            const char *mark = ph_span_find(ph_span_between(text.at, sign), ':');
            set_escaped(p, PH_URL_USERNAME, ph_span_between(text.at, mark), PH_ESCAPE_USERINFO);
            set_escaped(p, PH_URL_PASSWORD, ph_span_between(mark + (mark < sign), sign),
                        PH_ESCAPE_USERINFO);
            host = sign + 1;
        }
        const char *after = *host == '[' ? ph_span_find(ph_span_between(host, end), ']') : host;
        colon = ph_span_find(ph_span_between(after, end), ':');
    }
    int error = text.size && host == colon
                    ? -EINVAL
                    : add_host(&p->out, p->scheme, ph_span_between(host, colon));
    end_part(p, PH_URL_HOST);
    if (!error && colon < end)
        error = add_port(&p->out, p->scheme, ph_span_between(colon + 1, end));
    end_part(p, PH_URL_PORT);
    return error;
}

/* What stands between the scheme and the query. The byte after it is no slash. */
static int parse_head(struct parser *p, struct ph_span head)
{
    const struct scheme *scheme = p->scheme;
    const char *at = head.at, *end = ph_span_end(head);
    bool relative = p->base, needs_host = scheme->name && scheme != file_scheme;
    if (relative && !head.size) {
        inherit(p, PH_URL_USERNAME, PH_URL_PATH);
        return 0;
    }
    int error = 0;
    if (!relative && !scheme->name && at[0] != '/') {
        p->url->opaque = true;
        add_opaque_path(&p->out, head);
    } else if ((is_slash(scheme, at[0]) && is_slash(scheme, at[1])) || (needs_host && !relative)) {
        at += needs_host ? strspn(at, "/\\") : 2;
        if (is_too_long(scheme, (size_t)(end - at)))
            return -E2BIG;
        const char *path =
            starts_with_drive(scheme, ph_span_between(at, end)) ? at : find_slash(scheme, at, end);
        error = parse_authority(p, ph_span_between(at, path));
        if (scheme->name || path < end)
            add_path(&p->out, scheme, nothing, ph_span_between(path, end));
    } else {
        if (scheme == file_scheme)
            end_part(p, PH_URL_HOST);
        inherit(p, PH_URL_USERNAME, PH_URL_PORT);
        add_path(&p->out, scheme, relative ? p->base->parts[PH_URL_PATH] : nothing, head);
        error = is_too_long(scheme, p->out.size - p->taken) ? -E2BIG : 0;
    }
    end_part(p, PH_URL_PATH);
    return error;
}

/* Returns the text after the scheme, or NULL if the URL can go no further. */
static const char *parse_scheme(struct parser *p, char *text)
{
    size_t size = 0;
    while (ph_is_letter(text[size]) || (size && (ph_is_digit(text[size]) || text[size] == '+' ||
                                                 text[size] == '.' || text[size] == '-')))
        size++;
    if (p->base)
        p->scheme = scheme_named(p->base->parts[PH_URL_SCHEME]);
    if (!size || text[size] != ':') {
        inherit(p, PH_URL_SCHEME, PH_URL_SCHEME);
        p->url->opaque = p->base && p->base->opaque;
        return p->base && (!p->url->opaque || text[0] == '#') ? text : NULL;
    }
    for (size_t i = 0; i < size; i++)
        text[i] |= 0x20; /* all else that a scheme may hold has this bit */
    const struct scheme *scheme = scheme_named((struct ph_span){text, size});
    /* "http:path" is relative too. */
    if (scheme != p->scheme || !scheme->name)
        p->base = NULL;
    p->scheme = scheme;
    ph_buffer_add(&p->out, text, size);
    end_part(p, PH_URL_SCHEME);
    return text + size + 1;
}

static int parse_text(struct parser *p, char *text, const char *end)
{
    const char *head = parse_scheme(p, text);
    if (!head)
        return -EINVAL;
    const char *hash = ph_span_find(ph_span_between(head, end), '#');
    const char *mark = ph_span_find(ph_span_between(head, hash), '?');
    int error = parse_head(p, ph_span_between(head, mark));
    if (mark < hash) {
        add_query(&p->out, p->scheme, ph_span_between(mark + 1, hash));
        end_part(p, PH_URL_QUERY);
    } else if (head == mark) {
        inherit(p, PH_URL_QUERY, PH_URL_QUERY);
    }
    if (hash < end)
        set_escaped(p, PH_URL_FRAGMENT, ph_span_between(hash + 1, end), PH_ESCAPE_FRAGMENT);
    return error;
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

int ph_url_parse(struct ph_url *url, struct ph_span text, const struct ph_url *base)
{
    *url = (struct ph_url){
        .parts = {
            [PH_URL_USERNAME] = nothing, [PH_URL_PASSWORD] = nothing, [PH_URL_PORT] = nothing}};
    struct parser parser = {.base = base, .url = url};
    char *clean = calloc(1, text.size + 1);
    int error = clean ? parse_text(&parser, clean, put_clean(clean, text)) : -ENOMEM;
    free(clean);
    if (error || parser.out.failed) {
        free(parser.out.bytes);
        *url = (struct ph_url){0};
        return parser.out.failed ? -ENOMEM : error;
    }
    const char *at = url->memory = parser.out.bytes;
    for (struct ph_span *part = url->parts; part < url->parts + PH_URL_PART_COUNT; part++) {
        part->at = part->at ? at : NULL;
        at += part->size;
    }
    return 0;
}

static void add_part(struct ph_buffer *out, const char *before, struct ph_span part)
{
    size_t size = strlen(before);
    char *at = part.at ? ph_buffer_extend(out, size + part.size) : NULL;
    if (at)
        memcpy(mempcpy(at, before, size), part.at, part.size);
}

void ph_url_serialize(struct ph_buffer *out, const struct ph_url *url)
{
    const struct ph_span *parts = url->parts, path = parts[PH_URL_PATH];
    add_part(out, "", parts[PH_URL_SCHEME]);
    if (parts[PH_URL_HOST].at) {
        add_part(out, "://", parts[PH_URL_USERNAME]);
        if (parts[PH_URL_PASSWORD].size)
            add_part(out, ":", parts[PH_URL_PASSWORD]);
        bool credentials = parts[PH_URL_USERNAME].size || parts[PH_URL_PASSWORD].size;
        add_part(out, credentials ? "@" : "", parts[PH_URL_HOST]);
        if (parts[PH_URL_PORT].size)
            add_part(out, ":", parts[PH_URL_PORT]);
        add_part(out, "", path);
    } else {
        bool reads_as_host = path.size > 1 && memcmp(path.at, "//", 2) == 0;
        add_part(out, reads_as_host ? ":/." : ":", path);
    }
    add_part(out, "?", parts[PH_URL_QUERY]);
    add_part(out, "#", parts[PH_URL_FRAGMENT]);
}
