/* Where a request goes and what it carries there, as redirects change both. */
#ifndef PH_NET_HTTP_ROUTE_H
#define PH_NET_HTTP_ROUTE_H

#include "base/buffer.h"
#include "net/http/curl.h"
#include "phased.h"

struct ph_http_route {
    const struct ph_http_request *request;
    CURLU *url;
    char *moved_to; /* the URL's text, after a redirect or where the request's is not ASCII */
    const char *method;
    unsigned hops;
    bool left_origin, dropped_body;
    bool left_site;  /* it left the origin, and not only for https on the same host */
    bool sends_once; /* this hop is not idempotent, or its body cannot be read again */
};

/* Returns 0, -EINVAL or -ENOMEM. Close it either way. */
int ph_http_route_open(struct ph_http_route *route, const struct ph_http_request *request);
void ph_http_route_close(struct ph_http_route *route);

const char *ph_http_route_url(const struct ph_http_route *route);
bool ph_http_route_is_secure(const struct ph_http_route *route);
bool ph_http_route_is_loopback(const struct ph_http_route *route);

/* Whether both name one scheme, host and port. */
bool ph_http_routes_meet(const struct ph_http_route *a, const struct ph_http_route *b);

/* For free(): the path and its "?", if the query is empty, which libcurl 8 drops. Else NULL. */
char *ph_http_route_bare_query(const struct ph_http_route *route);

/* Whether this hop has a body, be it an empty one. */
bool ph_http_route_has_body(const struct ph_http_route *route);

/* This hop's headers, in one block for free(). NULL if memory ran out. */
struct curl_slist *ph_http_route_headers(const struct ph_http_route *route);

/* With keep_cookies, those leave out the request's own cookies, which this adds to `out`. */
void ph_http_route_cookies(const struct ph_http_route *route, struct ph_buffer *out);

bool ph_http_is_redirect(int status);

/* Moves on to `location`, by fetch's rules. Returns 0, or a negative errno and its reason. */
int ph_http_route_follow(struct ph_http_route *route, int status, const char *location,
                         const char **reason);

#endif
