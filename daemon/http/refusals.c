#include "daemon/http/refusals.h"

#include <inttypes.h>
#include <netdb.h>

#include "daemon/http/route.h"
#include "daemon/time/duration.h"

enum { LINES_A_MINUTE = 10 };

static bool may_log(struct ph_refusals *refusals, struct ph_log *log)
{
    uint64_t now = ph_now(PH_STEADY);
    if (now >= refusals->window_end) {
        if (refusals->count > LINES_A_MINUTE)
            ph_log(log, PH_WARNING, NULL, "%" PRIu64 " earlier refusals were not logged",
                   refusals->count - LINES_A_MINUTE);
        *refusals = (struct ph_refusals){.window_end = now + PH_MINUTE};
    }
    if (++refusals->count == LINES_A_MINUTE + 1)
        ph_log(log, PH_WARNING, NULL,
               "more than %d requests were refused in a minute, so the rest are only counted",
               LINES_A_MINUTE);
    return refusals->count <= LINES_A_MINUTE;
}

void ph_log_refusal(const struct ph_route_request *request, const char *what, unsigned status,
                    const char *reason)
{
    struct ph_jobs *jobs = request->site->jobs;
    if (!may_log(&request->site->refusals, jobs->log))
        return;
    const struct sockaddr *peer =
        ph_mhd.get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    char host[NI_MAXHOST] = "an unknown address";
    getnameinfo(peer,
                peer->sa_family == AF_INET6 ? sizeof(struct sockaddr_in6)
                                            : sizeof(struct sockaddr_in),
                host, sizeof(host), NULL, 0, NI_NUMERICHOST);
    /* A name that is no job's is a stranger's text, and stays out of the log. */
    const struct ph_daemon_job *job = ph_job_find(jobs, request->parameter);
    ph_log(jobs->log, PH_WARNING, job ? job->name : NULL, "refused a %s from %s with %u: %s", what,
           host, status, reason);
}
