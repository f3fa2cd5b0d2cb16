#include "daemon/http/dashboard/view.h"

#include <stdlib.h>

#include "daemon/util/limits.h"

#define HISTORY_TIMEOUT (5 * PH_SECOND)

/* Queries cannot be cancelled, so they would pile up behind a disk that is stuck. */
static unsigned open_queries;

static void free_view(struct ph_view *view)
{
    ph_buffer_free(&view->text);
    ph_buffer_free(&view->ending);
    ph_arena_free(&view->arena);
    free(view);
}

static void resume(struct ph_view *view)
{
    if (ph_linked(&view->request->link))
        ph_route_resume(view->request);
}

static void on_timeout(struct ph_loop *loop, void *view)
{
    (void)loop;
    resume(view);
}

static void on_read(struct ph_history_query *query, struct ph_database *database)
{
    struct ph_view *view = PH_CONTAINER(query, struct ph_view, query);
    view->finish(view, database, &view->ending);
}

static void on_done(struct ph_history_query *query, const char *error)
{
    struct ph_view *view = PH_CONTAINER(query, struct ph_view, query);
    open_queries--;
    view->asking = false;
    if (!view->request) {
        free_view(view);
        return;
    }
    if (error) {
        struct ph_database failed = {.error = SQLITE_ERROR};
        ph_problem(&failed.reason, "%s", error);
        ph_buffer_free(&view->ending);
        view->finish(view, &failed, &view->ending);
    }
    resume(view);
}

struct ph_view *ph_view_new(struct ph_route_request *request, const char *type)
{
    struct ph_view *view = request->data = ph_allocate(1, sizeof(*view));
    *view = (struct ph_view){.now = ph_wall_ms(),
                             .request = request,
                             .type = type,
                             .query = {.read = on_read, .done = on_done}};
    ph_timer_init(&view->timeout, on_timeout, view);
    return view;
}

enum MHD_Result ph_view_finish(struct ph_view *view, ph_view_finisher *finish, const void *data)
{
    struct ph_site *site = view->request->site;
    view->finish = finish;
    view->data = data;
    if (site->closing || open_queries >= PH_MAX_CONNECTIONS)
        return ph_view_reply(view->request);
    open_queries++;
    view->asking = true;
    ph_route_suspend(view->request);
    ph_timer_start(site->jobs->loop, &view->timeout, HISTORY_TIMEOUT);
    ph_history_ask(site->status->history, &view->query);
    return MHD_YES;
}

enum MHD_Result ph_view_reply(struct ph_route_request *request)
{
    struct ph_view *view = request->data;
    if (view->asking || !view->ending.size)
        view->finish(view,
                     &(struct ph_database){.error = SQLITE_BUSY, .reason = {"it is too slow"}},
                     &view->text);
    else
        ph_buffer_add(&view->text, view->ending.bytes, view->ending.size);
    return ph_reply_with(request, view->type, view->text.bytes, view->text.size);
}

void ph_view_release(struct ph_route_request *request)
{
    struct ph_view *view = request->data;
    if (!view)
        return;
    ph_timer_stop(request->site->jobs->loop, &view->timeout);
    view->request = NULL;
    if (!view->asking)
        free_view(view);
}
