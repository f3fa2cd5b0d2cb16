/* GET or POST /ping/JOB, which tells a heartbeat that its sender is alive. */
#include <stdlib.h>
#include <string.h>

#include "daemon/http/credentials.h"
#include "daemon/http/route.h"
#include "daemon/jobs/pings.h"

/* A token in base64 is often pasted into a URL as it is, where each + is read as a space. */
static bool is_query_token(const char *given, const char *token)
{
    char *pasted = ph_format("%s", given ? given : "");
    for (char *space = pasted; (space = strchr(space, ' '));)
        *space = '+';
    bool right = ph_is_token(given, token) || ph_is_token(pasted, token);
    free(pasted);
    return right;
}

static enum MHD_Result refuse(struct ph_route_request *request, unsigned status, const char *reason)
{
    ph_log_refusal(request, "ping", status, reason);
    return ph_mhd_reply(request->connection, status, reason,
                        status == MHD_HTTP_UNAUTHORIZED ? "WWW-Authenticate" : NULL, "Bearer");
}

static enum MHD_Result respond(struct ph_route_request *request)
{
    struct ph_daemon_job *job = ph_job_find(request->site->jobs, request->parameter);
    if (!job || !job->spec->heartbeat)
        return refuse(request, MHD_HTTP_NOT_FOUND, "no heartbeat has that name");
    const char *token = job->spec->heartbeat->token;
    const char *given =
        ph_mhd.lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, "token");
    if (!is_query_token(given, token) && !ph_has_token(request->connection, token))
        return refuse(
            request, MHD_HTTP_UNAUTHORIZED,
            (given && *given) || ph_has_any_token(request->connection)
                ? PH_WRONG_TOKEN
                : "send the job's token as ?token=TOKEN or as Authorization: Bearer TOKEN");
    if (job->spec->disabled)
        return refuse(request, MHD_HTTP_CONFLICT, "the job has enabled: false");
    ph_pings_receive(job);
    return ph_mhd_reply(request->connection, MHD_HTTP_OK, "ok", NULL, NULL);
}

static enum MHD_Result ignore_body(struct ph_route_request *request, const char *bytes, size_t size)
{
    (void)request, (void)bytes, (void)size;
    return MHD_YES;
}

const struct ph_route ph_ping_route = {
    .path = "/ping/",
    .parameter = "JOB",
    .methods = "GET, HEAD, POST",
    .respond = respond,
    .on_body = ignore_body,
};
