/* POST /hooks/JOB. A request is answered with 202 once its run is in the saved queue. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/digits.h"
#include "base/escape.h"
#include "daemon/http/credentials.h"
#include "daemon/http/route.h"
#include "daemon/jobs/queue.h"
#include "daemon/kinds/event.h"
#include "daemon/util/limits.h"

/* Of a body that is too large, so much more is read and ignored that its sender sees the answer. */
enum { MAX_IGNORED = 64 * PH_MIB };

#define UNSAVED "the webhook could not be saved"
#define CLOSING "the listener is closing"

struct delivery {
    struct ph_route_request *http;
    struct ph_buffer body;
    size_t limit, received;
    unsigned verdict;               /* 0 while all is well */
    const char *reason;             /* for a 401, a 409 or a 503 */
    size_t unverified;              /* its share of the site's */
    bool trusted;                   /* it has the token itself, and needs no signature */
    char *id;                       /* the sender's, or NULL */
    struct ph_job_run *run;         /* while it is being saved */
    struct ph_delivery *remembered; /* likewise, if it has an id */
    struct ph_state_waiter saved;
};

static const char *header(struct MHD_Connection *connection, const char *name)
{
    const char *value = ph_mhd.lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

/* ---- The event ---- */

static json_t *repaired(const char *text)
{
    struct ph_buffer valid = {0};
    ph_buffer_escape(&valid, text, strlen(text), PH_ESCAPE_NOTHING);
    json_t *string = ph_must(json_string(valid.bytes));
    ph_buffer_free(&valid);
    return string;
}

static enum MHD_Result collect(void *object, enum MHD_ValueKind kind, const char *name,
                               const char *value)
{
    char *lower = ph_format("%s", name);
    for (char *at = lower; kind == MHD_HEADER_KIND && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    const char *earlier = json_string_value(json_object_get(object, lower));
    char *joined =
        ph_format("%s%s%s", earlier ? earlier : "", earlier ? ", " : "", value ? value : "");
    if (kind != MHD_HEADER_KIND ||
        (strcmp(lower, "authorization") != 0 && strcmp(lower, "x-gitlab-token") != 0))
        json_object_set_new(object, lower, repaired(joined));
    free(joined);
    free(lower);
    return MHD_YES;
}

static void add_values(struct ph_buffer *event, const char *key, struct MHD_Connection *connection,
                       enum MHD_ValueKind kind)
{
    json_t *object = ph_must(json_object());
    ph_mhd.get_connection_values(connection, kind, collect, object);
    char *text = ph_must(json_dumps(object, JSON_COMPACT));
    ph_buffer_format(event, ",\"%s\":%s", key, text);
    free(text);
    json_decref(object);
}

static void add_body(struct ph_buffer *event, const struct ph_buffer *body)
{
    ph_buffer_text(event, ",\"body\":\"");
    ph_buffer_escape(event, body->bytes, body->size, PH_ESCAPE_JSON);
    ph_buffer_text(event, "\"");
    json_t *text = json_stringn(body->size ? body->bytes : "", body->size);
    if (!text) {
        char *base64 = ph_allocate(PH_BASE64_LENGTH(body->size) + 1, 1);
        ph_base64_write(base64, body->bytes, body->size);
        ph_event_add(event, "body_base64", base64);
        free(base64);
    }
    json_decref(text);
}

static json_t *describe(const struct delivery *request, const struct ph_spec *spec)
{
    struct ph_buffer event = {0};
    ph_event_begin(&event, spec, "webhook", "was called by its webhook");
    add_values(&event, "headers", request->http->connection, MHD_HEADER_KIND);
    add_values(&event, "query", request->http->connection, MHD_GET_ARGUMENT_KIND);
    add_body(&event, &request->body);
    return ph_event_end(&event);
}

/* ---- The request ---- */

static unsigned refuse(struct delivery *request, unsigned status, const char *reason)
{
    request->reason = reason;
    return status;
}

/* The sender will try again, so the run must not happen. */
static void withdraw(struct delivery *request, const char *reason)
{
    if (request->remembered)
        ph_deliveries_remove(request->http->site->state, request->remembered,
                             ph_linked(&request->saved.link));
    if (ph_linked(&request->saved.link)) {
        ph_unlink(&request->saved.link);
        PH_PUBLISH(request->http->site->jobs, on_release, request->run);
    }
    ph_queue_withdraw(request->run);
    request->run = NULL;
    request->verdict = refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, reason);
}

static void on_saved(struct ph_state_waiter *waiter)
{
    struct delivery *request = PH_CONTAINER(waiter, struct delivery, saved);
    if (waiter->saved) {
        if (request->remembered)
            request->remembered->unconfirmed = false;
        request->run->unconfirmed = false;
        ph_queue_update(request->run->job);
        request->run = NULL;
        request->verdict = MHD_HTTP_ACCEPTED;
    } else {
        withdraw(request, UNSAVED);
    }
    ph_route_resume(request->http);
}

/* A repeat that came while the first was being saved shares its fate. */
static void on_first_saved(struct ph_state_waiter *waiter)
{
    struct delivery *request = PH_CONTAINER(waiter, struct delivery, saved);
    const struct ph_delivery *first =
        ph_deliveries_find(request->http->site->state, request->http->parameter, request->id);
    request->verdict = first && !first->unconfirmed
                           ? MHD_HTTP_OK
                           : refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, UNSAVED);
    ph_route_resume(request->http);
}

static void drop_body(struct delivery *request)
{
    request->http->site->unverified -= request->unverified;
    request->unverified = 0;
    ph_buffer_free(&request->body);
}

/* Asked before the body and again after it, since a reload may come between. */
static unsigned judge_sender(struct delivery *request, const struct ph_daemon_job *job, bool whole)
{
    if (!job || !job->spec->token)
        return MHD_HTTP_NOT_FOUND;
    struct MHD_Connection *connection = request->http->connection;
    request->trusted = ph_has_token(connection, job->spec->token);
    if (!request->trusted && (whole || !ph_is_signed(connection)) &&
        (request->reason = ph_check_signature(connection, job->spec->token, &request->body)))
        return MHD_HTTP_UNAUTHORIZED;
    request->limit = job->spec->max_body;
    return strtoull(header(connection, "Content-Length"), NULL, 10) > request->limit
               ? MHD_HTTP_CONTENT_TOO_LARGE
               : 0;
}

static unsigned judge_room(struct delivery *request, const struct ph_daemon_job *job)
{
    if (job->spec->disabled)
        return refuse(request, MHD_HTTP_CONFLICT, "the job has enabled: false");
    if (job->jobs->stopping)
        return refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, "the daemon is stopping");
    if (request->http->site->closing)
        return refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, CLOSING);
    enum ph_admission admission = ph_queue_admit(job, PH_CAUSE_WEBHOOK, request->received);
    if (admission == PH_BUSY)
        return refuse(request, MHD_HTTP_CONFLICT, "the job is running, and has overlap: skip");
    return admission == PH_FULL ? refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, PH_QUEUE_IS_FULL)
                                : 0;
}

static enum MHD_Result answer(const struct delivery *request)
{
    struct MHD_Connection *connection = request->http->connection;
    unsigned status = request->verdict;
    if (status == MHD_HTTP_ACCEPTED)
        return ph_mhd_reply(connection, status, "accepted", NULL, NULL);
    if (status == MHD_HTTP_OK)
        return ph_mhd_reply(connection, status, "already accepted under this id", NULL, NULL);
    struct ph_problem size;
    ph_problem(&size, "the body is over the limit of %zu bytes (max_body)", request->limit);
    const char *reason = status == MHD_HTTP_CONTENT_TOO_LARGE ? size.text
                         : status == MHD_HTTP_NOT_FOUND       ? "no job has that webhook"
                                                              : request->reason;
    ph_log_refusal(request->http, "webhook", status, reason);
    if (status == MHD_HTTP_UNAUTHORIZED)
        return ph_mhd_reply(connection, status, reason, "WWW-Authenticate", "Bearer");
    return ph_mhd_reply(connection, status, reason,
                        status == MHD_HTTP_SERVICE_UNAVAILABLE ? "Retry-After" : NULL, "5");
}

static void accept_request(struct delivery *request, struct ph_daemon_job *job)
{
    request->run = ph_queue_add(job, PH_CAUSE_WEBHOOK, describe(request, job->spec));
    request->run->unconfirmed = true;
    ph_queue_update(job);
    drop_body(request);
    ph_route_suspend(request->http);
    if (request->id)
        request->remembered = ph_deliveries_add(request->http->site->state, job->name, request->id);
    PH_PUBLISH(job->jobs, on_keep, request->run);
    ph_state_await(request->http->site->state, &request->saved);
}

static enum MHD_Result on_headers(struct ph_route_request *http)
{
    struct delivery *request = http->data = ph_allocate(1, sizeof(*request));
    *request = (struct delivery){http, .saved.on_saved = on_saved};
    const struct ph_daemon_job *job = ph_job_find(http->site->jobs, http->parameter);
    request->verdict = judge_sender(request, job, false);
    /* A stranger learns nothing of the job, and a repeat needs no room. */
    if (!request->verdict && request->trusted && !ph_has_delivery_id(http->connection))
        request->verdict = judge_room(request, job);
    /* An answer now closes the connection, and a client that is still sending would miss it. */
    bool asks_first = *header(http->connection, "Expect");
    bool vast = strtoull(header(http->connection, "Content-Length"), NULL, 10) > MAX_IGNORED;
    return request->verdict && (asks_first || vast) ? answer(request) : MHD_YES;
}

static enum MHD_Result on_body(struct ph_route_request *http, const char *bytes, size_t size)
{
    struct delivery *request = http->data;
    request->received += size;
    if (!request->verdict && request->received > request->limit)
        request->verdict = MHD_HTTP_CONTENT_TOO_LARGE;
    if (!request->verdict && !request->trusted) {
        request->unverified += size;
        if ((http->site->unverified += size) > PH_MAX_UNVERIFIED_BYTES)
            request->verdict =
                refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE,
                       "the signed webhooks that are arriving are over the limit of 128 MiB");
    }
    if (request->verdict)
        drop_body(request);
    else
        ph_buffer_add(&request->body, bytes, size);
    return request->received <= request->limit + MAX_IGNORED ? MHD_YES : MHD_NO;
}

/* Only a listener that closes resumes a request which still waits for the disk. */
static void stop_waiting(struct delivery *request)
{
    if (request->run) {
        withdraw(request, CLOSING);
    } else if (ph_linked(&request->saved.link)) {
        ph_unlink(&request->saved.link);
        request->verdict = refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, CLOSING);
    }
}

static enum MHD_Result answer_repeat(struct delivery *request, const struct ph_delivery *first)
{
    struct ph_site *site = request->http->site;
    drop_body(request);
    if (first->unconfirmed && !site->closing) {
        request->saved.on_saved = on_first_saved;
        ph_route_suspend(request->http);
        ph_state_await(site->state, &request->saved);
        return MHD_YES;
    }
    request->verdict =
        first->unconfirmed ? refuse(request, MHD_HTTP_SERVICE_UNAVAILABLE, CLOSING) : MHD_HTTP_OK;
    return answer(request);
}

static enum MHD_Result respond(struct ph_route_request *http)
{
    struct delivery *request = http->data;
    struct ph_daemon_job *job = ph_job_find(http->site->jobs, http->parameter);
    stop_waiting(request);
    if (request->verdict || (request->verdict = judge_sender(request, job, true)))
        return answer(request);
    request->id = ph_delivery_id(http->connection, &request->body);
    const struct ph_delivery *first =
        request->id ? ph_deliveries_find(http->site->state, job->name, request->id) : NULL;
    if (first)
        return answer_repeat(request, first);
    if ((request->verdict = judge_room(request, job)))
        return answer(request);
    accept_request(request, job);
    return MHD_YES;
}

static void release(struct ph_route_request *http)
{
    struct delivery *request = http->data;
    stop_waiting(request);
    drop_body(request);
    free(request->id);
    free(request);
}

const struct ph_route ph_webhook_route = {
    .path = "/hooks/",
    .parameter = "JOB",
    .methods = "POST",
    .respond = respond,
    .on_headers = on_headers,
    .on_body = on_body,
    .release = release,
};
