/*
 * A script's trace: a file in the state folder for each job, and /trace that shows it. A new tab
 * sends no session, so the link carries a token of its own, which opens nothing else.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digits.h"
#include "base/sha256.h"
#include "daemon/http/dashboard/answers.h"
#include "daemon/jobs/actions.h"
#include "daemon/store/sign_in.h"

/* The sandbox keeps the page from the dashboard's session. */
#define POLICY                                                                                     \
    "sandbox allow-scripts; default-src 'none'; style-src 'unsafe-inline'; "                       \
    "script-src 'unsafe-inline'; frame-ancestors 'none'"

enum { NAME_DIGEST_BYTES = 12 };

/* It is also the purpose of the link's token. The caller frees it. */
static char *file_of(const struct ph_daemon_job *job)
{
    uint8_t digest[NAME_DIGEST_BYTES];
    char hex[PH_HEX_LENGTH(sizeof(digest)) + 1] = "";
    ph_sha256(job->name, strlen(job->name), digest, sizeof(digest));
    ph_hex_write(hex, digest, sizeof(digest));
    return ph_format("trace-%s.html", hex);
}

static bool any_writes(struct ph_link *runs, const char *file)
{
    for (struct ph_link *link = runs->next; link != runs; link = link->next) {
        const char *option = json_string_value(json_array_get(ph_run_of(link)->args, 0));
        if (option && strstr(option, file))
            return true;
    }
    return false;
}

static bool is_recording(struct ph_daemon_job *job, const char *file)
{
    return any_writes(&job->running, file) || any_writes(&job->waiting, file);
}

static bool record(const struct ph_store *store, struct ph_daemon_job *job, const char *file,
                   struct ph_problem *problem)
{
    struct ph_job_run *run = ph_action_run(job, problem);
    if (!run)
        return false;
    /* Made here, it is for its owner alone. The run reports it if the folder cannot be written. */
    unlinkat(store->folder, file, 0);
    ph_store_create(store, file);
    char *option = ph_format("--trace=%s/%s", store->path, file);
    run->args = ph_must(json_pack("[o]", json_string_nocheck(option)));
    free(option);
    return true;
}

bool ph_trace_job(const struct ph_site *site, struct ph_daemon_job *job, struct ph_problem *problem)
{
    if (!job->spec->kind->is_script)
        return ph_problem(problem, "that needs a job with a `script` or `file`");
    if (job->spec->user && job->spec->user->credentials.uid != geteuid())
        return ph_problem(problem, "this job's `user` cannot write to the state folder, so use "
                                   "`phased ctl CONFIG trace JOB --trace OUT.html`");
    char *file = file_of(job);
    bool recording = is_recording(job, file) || record(&site->state->store, job, file, problem);
    free(file);
    return recording;
}

void ph_json_trace(struct ph_buffer *out, const struct ph_site *site,
                   const struct ph_daemon_job *job)
{
    const struct ph_store *store = &site->state->store;
    char *file = file_of(job);
    char *token = job->spec->kind->is_script && faccessat(store->folder, file, F_OK, 0) == 0
                      ? ph_token_new(store, file, PH_LINK_SECONDS, &(struct ph_problem){0})
                      : NULL;
    if (token)
        ph_json_text(out, "trace", token);
    free(token);
    free(file);
}

static enum MHD_Result send_file(struct ph_route_request *request, const char *file)
{
    int fd = openat(request->site->state->store.folder, file, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0 || !status.st_size) {
        if (fd >= 0)
            close(fd);
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND,
                             "The run left no trace. Its output, on the job's page, says why.");
    }
    const struct ph_http_header headers[] = {{"Content-Type", PH_HTML},
                                             {"Content-Security-Policy", POLICY},
                                             {"Cache-Control", "no-store"},
                                             {NULL, NULL}};
    return ph_mhd_queue(request->connection, MHD_HTTP_OK, headers,
                        ph_mhd.create_response_from_fd64((uint64_t)status.st_size, fd));
}

static enum MHD_Result show_trace(struct ph_route_request *request)
{
    struct ph_site *site = request->site;
    struct ph_daemon_job *job = ph_job_find(site->jobs, ph_argument(request, "job"));
    char *file = job && site->jobs->config->dashboard != PH_DASHBOARD_OFF ? file_of(job) : NULL;
    enum MHD_Result result;
    if (!file || !ph_token_is_valid(&site->state->store, file, ph_argument(request, "token")))
        result = ph_reply_text(request, MHD_HTTP_FORBIDDEN,
                               "This link has expired. Open the trace again from the job's page.");
    else if (is_recording(job, file))
        result = ph_mhd_reply(request->connection, MHD_HTTP_ACCEPTED,
                              "The script is running. Its trace appears here when it has ended.",
                              "Refresh", "1");
    else
        result = send_file(request, file);
    free(file);
    return result;
}

const struct ph_route ph_trace_route = {"/trace", .methods = "GET, HEAD", .respond = show_trace,
                                        .unlisted = true};
