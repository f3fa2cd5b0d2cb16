/*
 * Who may ask what of /api/ and /action/. The token comes in a header of our own, which a browser
 * never adds by itself and lets no other site set, so no other site can act for its user.
 */
#include "daemon/http/dashboard/answers.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/jobs/actions.h"
#include "daemon/store/sign_in.h"

static bool has_token(const struct ph_route_request *request, const char *purpose)
{
    return ph_token_is_valid(
        &request->site->state->store, purpose,
        ph_mhd.lookup_connection_value(request->connection, MHD_HEADER_KIND, "Phased-Token"));
}

static enum MHD_Result ask_to_sign_in(const struct ph_route_request *request, const char *text)
{
    return ph_mhd_reply(request->connection, MHD_HTTP_UNAUTHORIZED, text, "WWW-Authenticate",
                        "Phased-Token");
}

#define SIGN_IN "Sign in with the link that `phased ctl CONFIG open` prints."
#define NO_JOB "The config has no job of that name."
#define NO_REQUEST "The dashboard has no such request."

static struct ph_daemon_job *job_of(const struct ph_route_request *request)
{
    return ph_job_find(request->site->jobs, ph_argument(request, "job"));
}

static bool asks_for(const struct ph_route_request *request, const char *name)
{
    return strcmp(request->parameter, name) == 0;
}

/* ---- Reading ---- */

static enum MHD_Result show(struct ph_route_request *request)
{
    enum ph_dashboard access = request->site->jobs->config->dashboard;
    if (request->data)
        return ph_view_reply(request);
    if (access == PH_DASHBOARD_OFF)
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND, PH_DASHBOARD_IS_OFF);
    bool signed_in = has_token(request, PH_TOKEN_SESSION);
    if (!signed_in && access != PH_DASHBOARD_READABLE)
        return ask_to_sign_in(request, SIGN_IN);
    if (asks_for(request, "overview"))
        return ph_show_overview(ph_json_begin(request, signed_in));
    if (!asks_for(request, "job"))
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND, NO_REQUEST);
    struct ph_daemon_job *job = job_of(request);
    if (!job)
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND, NO_JOB);
    struct ph_view *view = ph_json_begin(request, signed_in);
    if (signed_in)
        ph_json_trace(&view->text, request->site, job);
    return ph_show_job(view, job);
}

/* ---- Acting ---- */

/* Closes the object, and frees it. */
static enum MHD_Result reply_done(const struct ph_route_request *request, struct ph_buffer *object)
{
    ph_buffer_text(object, "}\n");
    enum MHD_Result result = ph_reply_with(request, PH_JSON, object->bytes, object->size);
    ph_buffer_free(object);
    return result;
}

static enum MHD_Result start_session(const struct ph_route_request *request)
{
    if (!has_token(request, PH_TOKEN_LINK))
        return ask_to_sign_in(request, "That link has expired, or is not whole. Get a new one "
                                       "with `phased ctl CONFIG open`.");
    struct ph_problem problem;
    char *token =
        ph_token_new(&request->site->state->store, PH_TOKEN_SESSION, PH_SESSION_SECONDS, &problem);
    if (!token)
        return ph_reply_text(request, MHD_HTTP_SERVICE_UNAVAILABLE, problem.text);
    struct ph_buffer object = {0};
    ph_buffer_text(&object, "{");
    ph_json_text(&object, "token", token);
    free(token);
    return reply_done(request, &object);
}

static bool perform(const struct ph_route_request *request, struct ph_daemon_job *job,
                    struct ph_problem *problem)
{
    if (asks_for(request, "run"))
        return ph_action_run(job, problem) != NULL;
    if (asks_for(request, "pause"))
        return ph_action_pause(job, problem);
    if (asks_for(request, "resume"))
        return ph_action_resume(job, problem);
    if (asks_for(request, "kill"))
        return ph_action_kill(job, problem);
    if (asks_for(request, "trace"))
        return ph_trace_job(request->site, job, problem);
    return ph_problem(problem, NO_REQUEST);
}

static enum MHD_Result act(struct ph_route_request *request)
{
    if (request->site->jobs->config->dashboard == PH_DASHBOARD_OFF)
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND, PH_DASHBOARD_IS_OFF);
    if (asks_for(request, "sign-in"))
        return start_session(request);
    if (!has_token(request, PH_TOKEN_SESSION))
        return ask_to_sign_in(request, SIGN_IN);
    struct ph_daemon_job *job = job_of(request);
    struct ph_problem problem;
    if (!job)
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND, NO_JOB);
    if (!perform(request, job, &problem))
        return ph_reply_text(request, MHD_HTTP_CONFLICT, problem.text);
    struct ph_buffer object = {0};
    ph_buffer_text(&object, "{");
    if (asks_for(request, "trace"))
        ph_json_trace(&object, request->site, job);
    return reply_done(request, &object);
}

/* The body means nothing, but its sender should still see the answer. */
static enum MHD_Result ignore_body(struct ph_route_request *request, const char *bytes, size_t size)
{
    (void)request, (void)bytes, (void)size;
    return MHD_YES;
}

const struct ph_route ph_api_route = {
    "/api/", "NAME", "GET, HEAD", show, .release = ph_view_release, .unlisted = true};
const struct ph_route ph_action_route = {
    "/action/", "NAME", "POST", act, .on_body = ignore_body, .unlisted = true};
