#include "daemon/http/router.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

extern const struct ph_route ph_health_route, ph_metrics_route, ph_webhook_route, ph_ping_route;
extern const struct ph_route ph_dashboard_route, ph_dashboard_file_route, ph_api_route,
    ph_action_route, ph_trace_route, ph_status_route;

static const struct ph_route *const routes[] = {&ph_dashboard_route, &ph_dashboard_file_route,
                                                &ph_api_route,       &ph_action_route,
                                                &ph_trace_route,     &ph_status_route,
                                                &ph_health_route,    &ph_metrics_route,
                                                &ph_webhook_route,   &ph_ping_route};

static const struct ph_route *route_for(const char *path)
{
    for (size_t i = 0; i < PH_COUNT(routes); i++) {
        size_t length = strlen(routes[i]->path);
        if (strncmp(path, routes[i]->path, length) == 0 && (routes[i]->parameter || !path[length]))
            return routes[i];
    }
    return NULL;
}

static bool is_among(const char *method, const char *methods)
{
    for (size_t length; (length = strcspn(methods += strspn(methods, ", "), ","));
         methods += length)
        if (length == strlen(method) && strncmp(methods, method, length) == 0)
            return true;
    return false;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, const struct ph_route *route)
{
    if (route)
        return ph_mhd_reply(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "method not allowed", "Allow",
                            route->methods);
    struct ph_buffer text = {0};
    for (size_t i = 0; i < PH_COUNT(routes); i++)
        if (!routes[i]->unlisted)
            PH_BUFFER_TEXTS(&text,
                            !i                         ? "not found: try "
                            : i + 1 < PH_COUNT(routes) ? ", "
                                                       : " or ",
                            routes[i]->path, routes[i]->parameter ? routes[i]->parameter : "");
    enum MHD_Result result = ph_mhd_reply(connection, MHD_HTTP_NOT_FOUND, text.bytes, NULL, NULL);
    ph_buffer_free(&text);
    return result;
}

/* It is called for the headers, for each piece of the body, and then for the answer. */
enum MHD_Result ph_router_handle(void *site, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *size, void **context)
{
    (void)version;
    struct ph_route_request *request = *context;
    const struct ph_route *route = request ? request->route : route_for(path);
    if (!request) {
        *context = request = ph_allocate(1, sizeof(*request));
        *request = (struct ph_route_request){site, connection, .route = NULL};
        /* An answer now closes the connection, which is worth it only to be spared a body. */
        if (!route || !is_among(method, route->methods))
            return is_among(method, "GET, HEAD") ? MHD_YES : refuse(connection, route);
        request->route = route;
        request->parameter = path + strlen(route->path);
        return route->on_headers ? route->on_headers(request) : MHD_YES;
    }
    size_t piece = *size;
    *size = 0;
    if (piece)
        return route && route->on_body ? route->on_body(request, bytes, piece) : MHD_NO;
    request->resumed = false;
    return route ? route->respond(request) : refuse(connection, route_for(path));
}

/* libmicrohttpd mistakes a client that has only finished sending in two ways. */
static void allow_for_half_close(struct ph_route_request *request)
{
    /* It reads from a resumed connection first, and closes that unanswered at its end. */
    if (request->resumed) {
        ph_mhd_bypass(request->connection);
        request->route->respond(request);
        ph_mhd_bypass(NULL);
    }
    /* It misses an end that came with the request, unless the socket wakes it again. */
    int fd = ph_mhd_socket(request->connection);
    if (poll(&(struct pollfd){fd, POLLRDHUP, 0}, 1, 0) == 1)
        shutdown(fd, SHUT_RD);
}

void ph_router_completed(void *unused, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode code)
{
    (void)unused, (void)connection, (void)code;
    struct ph_route_request *request = *context;
    if (request)
        allow_for_half_close(request);
    if (request && request->route && request->route->release)
        request->route->release(request);
    free(request);
    *context = NULL;
}
