/* An answer that is begun on the loop, and finished from the history on its thread. */
#ifndef PH_DAEMON_HTTP_DASHBOARD_VIEW_H
#define PH_DAEMON_HTTP_DASHBOARD_VIEW_H

#include "daemon/http/dashboard/reply.h"

struct ph_view;

/*
 * Writes what follows the view's `text`, and changes nothing else. If the history fails or is
 * stuck, it is called on the loop with a database that has an error, so the rest is still shown.
 */
typedef void ph_view_finisher(const struct ph_view *view, struct ph_database *database,
                              struct ph_buffer *out);

struct ph_view {
    struct ph_buffer text;
    struct ph_arena arena; /* for `data` */
    const void *data;      /* the finisher's */
    int64_t now;

    struct ph_route_request *request; /* NULL once that is over */
    const char *type;
    ph_view_finisher *finish;
    struct ph_history_query query;
    struct ph_timer timeout;
    struct ph_buffer ending; /* the thread's, while `asking` */
    bool asking;
};

/* It becomes the request's `data`. */
struct ph_view *ph_view_new(struct ph_route_request *request, const char *type);

/* For the route's `respond` to return. That is then called again, and returns ph_view_reply(). */
enum MHD_Result ph_view_finish(struct ph_view *view, ph_view_finisher *finish, const void *data);
enum MHD_Result ph_view_reply(struct ph_route_request *request);

/* The route's `release`. */
void ph_view_release(struct ph_route_request *request);

#endif
