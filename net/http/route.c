#include "net/http/route.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "loop/list.h"

enum { MAX_HOPS = 20 };

int ph_http_route_open(struct ph_http_route *route, const struct ph_http_request *request)
{
    *route =
        (struct ph_http_route){.request = request, .url = ph_curl.url(), .method = request->method};
    if (!route->url)
        return -ENOMEM;
    CURLUcode code = ph_curl.url_set(route->url, CURLUPART_URL, request->url, 0);
    return code == CURLUE_OK ? 0 : code == CURLUE_OUT_OF_MEMORY ? -ENOMEM : -EINVAL;
}

void ph_http_route_close(struct ph_http_route *route)
{
    ph_curl.url_cleanup(route->url);
    ph_curl.free(route->moved_to);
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
    return !(route->left_origin && is_among(name, of_origin)) &&
           !(route->dropped_body && is_among(name, of_body));
}

struct curl_slist *ph_http_route_headers(const struct ph_http_route *route)
{
    /* To libcurl, "Name:" removes a header of its own, and "Name;" sends an empty one. */
    static char no_expect[] = "Expect:", no_type[] = "Content-Type:";
    const struct ph_http_request *request = route->request;
    size_t max_count = request->header_count + 2, size = max_count * sizeof(struct curl_slist);
    for (size_t i = 0; i < request->header_count; i++)
        size += strlen(request->headers[i].name) + strlen(request->headers[i].value) + 3;
    struct curl_slist *list = malloc(size), *last = list;
    if (!list)
        return NULL;

    char *at = (char *)(list + max_count);
    for (size_t i = 0; i < request->header_count; i++) {
        const struct ph_http_header *header = &request->headers[i];
        if (!is_carried(route, header->name))
            continue;
        const char *value = header->value + strspn(header->value, " \t");
        *last = (struct curl_slist){at, last + 1};
        last++;
        at = stpcpy(stpcpy(stpcpy(at, header->name), *value ? ": " : ";"), value) + 1;
    }
    last[0] = (struct curl_slist){no_expect, last + 1};
    last[1] = (struct curl_slist){no_type, NULL};
    return list;
}

/* ---- Redirects ---- */

bool ph_http_is_redirect(int status)
{
    return (status >= 301 && status <= 303) || status == 307 || status == 308;
}

static int move(struct ph_http_route *route, const char *location, const char **reason)
{
    static const CURLUPart origin[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    char *before[PH_COUNT(origin)];
    for (size_t i = 0; i < PH_COUNT(origin); i++)
        before[i] = part_of(route, origin[i]);
    /* libcurl would take a bare fragment for a file's name. */
    CURLUcode code = !*location || *location == '#'
                         ? CURLUE_OK
                         : ph_curl.url_set(route->url, CURLUPART_URL, location,
                                           CURLU_URLENCODE | CURLU_ALLOW_SPACE);
    for (size_t i = 0; i < PH_COUNT(origin); i++) {
        char *after = part_of(route, origin[i]);
        route->left_origin |= !before[i] || !after || strcasecmp(before[i], after) != 0;
        ph_curl.free(before[i]);
        ph_curl.free(after);
    }
    *reason = "a redirect's location is not a valid URL";
    if (code != CURLUE_OK)
        return -EINVAL;
    char *text = part_of(route, CURLUPART_URL);
    if (!text)
        return -EINVAL;
    ph_curl.free(route->moved_to);
    route->moved_to = text;
    return 0;
}

static bool has_foreign_scheme(const char *location)
{
    size_t size = strcspn(location, ":/?#");
    return location[size] == ':' && strncasecmp(location, "http:", 5) != 0 &&
           strncasecmp(location, "https:", 6) != 0;
}

int ph_http_route_follow(struct ph_http_route *route, int status, const char *location,
                         const char **reason)
{
    if (has_foreign_scheme(location)) {
        *reason = "a redirect's URL scheme must be http or https";
        return -EPROTONOSUPPORT;
    }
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
    }
    return move(route, location, reason);
}
