#include "net/http/route.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "loop/list.h"
#include "net/http/decoder.h"
#include "net/url/url.h"

enum { MAX_HOPS = 20 };

static bool is_idempotent(const char *method)
{
    static const char *const methods[] = {"GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE"};
    for (size_t i = 0; i < PH_COUNT(methods); i++)
        if (*method == *methods[i] && strcmp(method, methods[i]) == 0)
            return true;
    return false;
}

static int set_url(struct ph_http_route *route, const char *text)
{
    CURLUcode code = ph_curl.url_set(route->url, CURLUPART_URL, text, 0);
    return code == CURLUE_OK ? 0 : code == CURLUE_OUT_OF_MEMORY ? -ENOMEM : -EINVAL;
}

static int move_to(struct ph_http_route *route, const struct ph_url *url)
{
    struct ph_buffer text = {0};
    ph_url_serialize(&text, url);
    free(route->moved_to);
    route->moved_to = text.bytes;
    return text.failed ? -ENOMEM : set_url(route, text.bytes);
}

static int parse(struct ph_url *url, const char *text, const struct ph_url *base)
{
    int error = ph_url_parse(url, ph_span_text(text), base);
    return error && error != -ENOMEM ? -EINVAL : error;
}

int ph_http_route_open(struct ph_http_route *route, const struct ph_http_request *request)
{
    *route = (struct ph_http_route){
        .request = request,
        .url = ph_curl.url(),
        .method = request->method,
        .sends_once = request->streams_body || !is_idempotent(request->method),
    };
    if (!route->url)
        return -ENOMEM;
    size_t size = strlen(request->url);
    if (ph_ascii_span((const uint8_t *)request->url, size) == size)
        return set_url(route, request->url);
    struct ph_url url;
    int error = parse(&url, request->url, NULL);
    if (!error)
        error = move_to(route, &url);
    free(url.memory);
    return error;
}

void ph_http_route_close(struct ph_http_route *route)
{
    ph_curl.url_cleanup(route->url);
    free(route->moved_to);
}

const char *ph_http_route_url(const struct ph_http_route *route)
{
    return route->moved_to ? route->moved_to : route->request->url;
}

bool ph_http_route_is_secure(const struct ph_http_route *route)
{
    return strncasecmp(ph_http_route_url(route), "https:", 6) == 0;
}

static char *part_of(const struct ph_http_route *route, CURLUPart part)
{
    char *text = NULL;
    ph_curl.url_get(route->url, part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    return text;
}

static bool is_loopback(const char *host)
{
    struct in_addr address;
    if (inet_pton(AF_INET, host, &address) == 1)
        return ntohl(address.s_addr) >> 24 == 127 || !address.s_addr;
    return strcasecmp(host, "localhost") == 0 || strcmp(host, "[::1]") == 0 ||
           fnmatch("*.localhost", host, FNM_CASEFOLD) == 0;
}

bool ph_http_route_is_loopback(const struct ph_http_route *route)
{
    char *host = part_of(route, CURLUPART_HOST);
    if (!host)
        return false;
    bool loopback = is_loopback(host);
    ph_curl.free(host);
    return loopback;
}

bool ph_http_routes_meet(const struct ph_http_route *a, const struct ph_http_route *b)
{
    const char *url = ph_http_route_url(a), *other = ph_http_route_url(b);
    size_t size = strcspn(url, "/");
    size += strspn(url + size, "/");
    size += strcspn(url + size, "/?#");
    return strncasecmp(url, other, size) == 0 && strchr("/?#", other[size]);
}

char *ph_http_route_bare_query(const struct ph_http_route *route)
{
    const char *url = ph_http_route_url(route), *mark = url + strcspn(url, "?#");
    char *path = *mark == '?' && strchr("#", mark[1]) ? part_of(route, CURLUPART_PATH) : NULL;
    char *target = path ? malloc(strlen(path) + sizeof("?")) : NULL;
    if (target)
        stpcpy(stpcpy(target, path), "?");
    ph_curl.free(path);
    return target;
}

bool ph_http_route_has_body(const struct ph_http_route *route)
{
    return !route->dropped_body &&
           (route->request->body_size || route->request->streams_body ||
            strcmp(route->method, "POST") == 0 || strcmp(route->method, "PUT") == 0 ||
            strcmp(route->method, "PATCH") == 0);
}

/* ---- Headers ---- */

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcasecmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

static bool is_carried(const struct ph_http_route *route, const char *name)
{
    static const char *const of_origin[] = {"authorization", "cookie", "proxy-authorization",
                                            "host", NULL};
    static const char *const of_body[] = {"content-encoding", "content-language",
                                          "content-location", "content-type",
                                          "content-length",   NULL};
    static const char *const harmless[] = {
        "accept", "accept-encoding", "accept-language", "cache-control",
        "pragma", "range",           "user-agent",      NULL};
    if (route->left_site && route->request->redirect == PH_HTTP_FOLLOW_GUARDED &&
        !is_among(name, harmless) && !is_among(name, of_body))
        return false;
    return !(route->left_origin && is_among(name, of_origin)) &&
           !(route->dropped_body && is_among(name, of_body));
}

void ph_http_route_cookies(const struct ph_http_route *route, struct ph_buffer *out)
{
    for (size_t i = 0; i < route->request->header_count; i++) {
        const struct ph_http_header *header = &route->request->headers[i];
        if (strcasecmp(header->name, "cookie") == 0 && is_carried(route, header->name))
            PH_BUFFER_TEXTS(out, out->size ? "; " : "", header->value);
    }
}

struct curl_slist *ph_http_route_headers(const struct ph_http_route *route)
{
    /* To libcurl, "Name:" removes a header of its own, and "Name;" sends an empty one. */
    static char no_expect[] = "Expect:", no_type[] = "Content-Type:";
    static char codings[] = "Accept-Encoding: " PH_HTTP_CODINGS;
    const struct ph_http_request *request = route->request;
    size_t max_count = request->header_count + 3, size = max_count * sizeof(struct curl_slist);
    for (size_t i = 0; i < request->header_count; i++)
        size += strlen(request->headers[i].name) + strlen(request->headers[i].value) + 3;
    struct curl_slist *list = malloc(size), *last = list;
    if (!list)
        return NULL;

    char *at = (char *)(list + max_count);
    bool names_codings = false;
    for (size_t i = 0; i < request->header_count; i++) {
        const struct ph_http_header *header = &request->headers[i];
        if (!is_carried(route, header->name) ||
            (request->keep_cookies && strcasecmp(header->name, "cookie") == 0))
            continue;
        names_codings |= strcasecmp(header->name, "accept-encoding") == 0;
        const char *value = header->value + strspn(header->value, " \t");
        *last = (struct curl_slist){at, last + 1};
        last++;
        at = stpcpy(stpcpy(stpcpy(at, header->name), *value ? ": " : ";"), value) + 1;
    }
    last[0] = (struct curl_slist){no_expect, last + 1};
    last[1] = (struct curl_slist){no_type, names_codings ? NULL : last + 2};
    last[2] = (struct curl_slist){codings, NULL};
    return list;
}

/* ---- Redirects ---- */

bool ph_http_is_redirect(int status)
{
    return (status >= 301 && status <= 303) || status == 307 || status == 308;
}

static bool same_part(const struct ph_url *a, const struct ph_url *b, enum ph_url_part part)
{
    return a->parts[part].size == b->parts[part].size &&
           memcmp(a->parts[part].at, b->parts[part].at, a->parts[part].size) == 0;
}

static int move_between(struct ph_http_route *route, const struct ph_url *from,
                        const struct ph_url *to)
{
    bool secure = ph_span_is(to->parts[PH_URL_SCHEME], "https");
    if (!secure && !ph_span_is(to->parts[PH_URL_SCHEME], "http"))
        return -EPROTONOSUPPORT;
    bool same_server = from && same_part(from, to, PH_URL_HOST) && same_part(from, to, PH_URL_PORT);
    bool same_origin = same_server && same_part(from, to, PH_URL_SCHEME);
    route->left_origin |= !same_origin;
    route->left_site |= !same_origin && !(same_server && secure);
    return move_to(route, to);
}

static int move(struct ph_http_route *route, const char *location, const char **reason)
{
    struct ph_url from, to = {0};
    /* libcurl takes a few first URLs that the standard does not. Those can be no base. */
    int error = parse(&from, ph_http_route_url(route), NULL);
    const struct ph_url *base = error ? NULL : &from;
    if (error != -ENOMEM && !(error = parse(&to, location, base)))
        error = move_between(route, base, &to);
    free(from.memory);
    free(to.memory);
    *reason = error == -EINVAL            ? "a redirect's location is not a valid URL"
              : error == -EPROTONOSUPPORT ? "a redirect's URL scheme must be http or https"
                                          : NULL;
    return error;
}

int ph_http_route_follow(struct ph_http_route *route, int status, const char *location,
                         const char **reason)
{
    if (++route->hops > MAX_HOPS) {
        *reason = "more than 20 redirects";
        return -ELOOP;
    }
    if (status != 303 && route->request->streams_body && !route->dropped_body) {
        *reason = "a streamed body cannot be sent again after a redirect";
        return -ESPIPE;
    }
    if (status == 303 ? strcmp(route->method, "HEAD") != 0
                      : status < 303 && strcmp(route->method, "POST") == 0) {
        route->method = "GET";
        route->dropped_body = true;
        route->sends_once = false;
    }
    return move(route, location, reason);
}
