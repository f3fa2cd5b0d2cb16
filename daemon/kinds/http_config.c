#include "daemon/kinds/http_config.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "net/http/transport.h"

#define DEFAULT_TIMEOUT (30 * PH_SECOND)

enum {
    URL,
    METHOD,
    HEADERS,
    BODY,
    EXPECT,
    CONTAINS,
    TIMEOUT,
    RETRIES,
    CERT_VALID_FOR,
    REUSE_CONNECTION,
    JSON,
    MAX_TIME,
    TLS,
    KEYS
};
enum { MAX_RETRIES = 100 };

static const char *const keys[KEYS + 1] = {
    "url",     "method",         "headers",          "body", "expect",   "contains", "timeout",
    "retries", "cert_valid_for", "reuse_connection", "json", "max_time", "tls"};

static void expect_range(struct ph_http_spec *http, long first, long last)
{
    for (long status = first; status <= last; status++) {
        http->expected[status / 8] |= 1u << status % 8;
        http->expects_redirect |= status / 100 == 3 && status != 304;
    }
}

/* 200, 2xx or 200-204, or several with commas between. */
static bool read_statuses(struct ph_http_spec *http, const char *at)
{
    do {
        long first = strtol(at, (char **)&at, 10), last = first;
        if (first > 0 && first < 10 && strncasecmp(at, "xx", 2) == 0) {
            first *= 100;
            last = first + 99;
            at += 2;
        } else if (*at == '-') {
            last = strtol(at + 1, (char **)&at, 10);
        }
        if (first < 100 || first > last || last >= PH_STATUS_LIMIT)
            return false;
        expect_range(http, first, last);
    } while (*at == ',' && *++at);
    return !*at;
}

static void read_expect(struct ph_http_spec *http, const struct ph_field *field)
{
    unsigned count = ph_field_count(field);
    if (!count)
        expect_range(http, 200, 299);
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(field, i);
        const char *text = ph_field_filled(&item);
        if (text && !read_statuses(http, text))
            PH_FIELD_ERROR(&item,
                           "`%s` is not an HTTP status: write one like `200`, `2xx`, `200-204` "
                           "or `[200, 404]`",
                           text);
    }
}

static const char *complain_of_header(const char *name, const char *value)
{
    if (!ph_http_is_token(name))
        return "is no name for a header: use letters, digits and dashes";
    return strpbrk(value, "\r\n") ? "has a line break in its value: put it on one line" : NULL;
}

static const char *read_url(const struct ph_field *field)
{
    const char *url = ph_field_filled(field);
    if (!url || ph_http_check(&(struct ph_http_request){.url = url}) == 0)
        return url;
    PH_FIELD_ERROR(
        field,
        "`%s` is not an HTTP URL: write one like `https://example.com/health`, with no spaces",
        url);
    return NULL;
}

static const char *read_method(const struct ph_field *field, bool has_body)
{
    char *method = (char *)ph_field_filled(field);
    if (!method)
        return has_body ? "POST" : "GET";
    for (char *at = method; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    if (!ph_http_is_token(method))
        PH_FIELD_ERROR(field, "`%s` is not an HTTP method: write one like `GET` or `POST`", method);
    return method;
}

static const char *read_pem_path(const struct ph_field *field)
{
    const char *path = ph_field_path(field);
    if (path && access(path, R_OK) != 0)
        PH_FIELD_ERROR(field, "cannot read %s: %s", path, strerror(errno));
    return path;
}

static void read_tls(struct ph_http_spec *http, const struct ph_field *field)
{
    enum { CA, CERT, KEY, TLS_KEYS };
    struct ph_field fields[TLS_KEYS];
    if (!ph_field_is_map(field, "{ca: ca.pem}"))
        return;
    ph_field_split(field, (const char *const[]){"ca", "cert", "key", NULL}, fields);
    http->ca_file = read_pem_path(&fields[CA]);
    http->cert_file = read_pem_path(&fields[CERT]);
    http->key_file = read_pem_path(&fields[KEY]);
    if (!fields[CERT].value)
        ph_field_refuse(&fields[KEY], "needs its certificate: add `cert: FILE`");
}

const void *ph_http_job_parse(const struct ph_spec *spec, const struct ph_job_source *source)
{
    const struct ph_field *field = source->field;
    struct ph_http_spec *http = ph_arena_take(&spec->config->arena, sizeof(*http));
    struct ph_field fields[KEYS];
    ph_field_split(field, keys, fields);
    if (field->value->kind != PH_YAML_MAP)
        fields[URL] = *field;
    else if (!fields[URL].value)
        PH_FIELD_ERROR(field,
                       "`http` has no `url`: add one like `url: https://example.com/health`");

    http->url = read_url(&fields[URL]);
    http->body = ph_field_text(&fields[BODY]);
    http->method = read_method(&fields[METHOD], http->body != NULL);
    http->headers = ph_field_pairs(&fields[HEADERS], complain_of_header);
    read_expect(http, &fields[EXPECT]);
    http->contains = ph_field_filled(&fields[CONTAINS]);
    http->timeout = ph_field_limit(&fields[TIMEOUT], DEFAULT_TIMEOUT);
    http->retries = ph_field_number(&fields[RETRIES], 0, 0, MAX_RETRIES);
    http->reuse_connection = ph_field_flag(&fields[REUSE_CONNECTION]);
    http->cert_valid_for = ph_field_duration(&fields[CERT_VALID_FOR], 0);
    http->json = ph_json_conditions_read(&fields[JSON]);
    http->max_time = ph_field_duration(&fields[MAX_TIME], 0);
    read_tls(http, &fields[TLS]);
    if (http->url && strncasecmp(http->url, "https:", strlen("https:")) != 0)
        ph_field_refuse(&fields[CERT_VALID_FOR], "needs a certificate: give the `url` https://");
    return http;
}
