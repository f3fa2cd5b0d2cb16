/* An `http` job's run: attempts, with back-off, until one passes its checks. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/kinds/check.h"
#include "daemon/kinds/http_config.h"
#include "daemon/kinds/http_report.h"
#include "daemon/kinds/http_search.h"
#include "daemon/time/clocks.h"
#include "daemon/time/duration.h"
#include "daemon/util/limits.h"

#define FIRST_RETRY (500 * PH_MS)

/* Once the verdict is known, so much more of a body is read, to see whether it is cut short. */
#define REST_TIME (500 * PH_MS)
enum { REST_BYTES = 1 << 20 };

struct http_check {
    struct ph_execution execution;
    struct ph_config *config; /* held, since a reload may come between attempts */
    const struct ph_http_spec *spec;
    struct ph_http *http; /* NULL between attempts */
    struct ph_timer retry, rest;
    unsigned attempts;
    bool found;   /* what `contains` asks for */
    bool decided; /* so that the rest of the body cannot change the verdict */
    uint64_t sent, response_time;
    int64_t certificate_expiry;
    struct ph_buffer body; /* for `json` */
    size_t rest_size;
    char *fault; /* of this attempt */
    struct ph_http_search search;
    struct ph_http_report report;
};

static void decide(struct http_check *check)
{
    check->decided = true;
    check->response_time = ph_now(PH_STEADY) - check->sent;
    ph_timer_start(check->execution.loop, &check->rest, REST_TIME);
}

static void on_response(void *data, const struct ph_http_response *response)
{
    struct http_check *check = data;
    const struct ph_http_spec *spec = check->spec;
    int status = response->status;
    ph_http_report_start(&check->report, response);
    check->certificate_expiry = response->certificate_expiry;
    int64_t left = response->certificate_expiry - ph_wall_ms() / 1000;
    if (status >= PH_STATUS_LIMIT || !(spec->expected[status / 8] >> status % 8 & 1))
        check->fault = ph_format("unexpected HTTP status %d%s", status,
                                 status == 407 ? ": the proxy requires authentication" : "");
    else if (spec->cert_valid_for && !response->certificate_expiry)
        check->fault = ph_format("the response came with no certificate to check");
    else if (spec->cert_valid_for && left < (int64_t)(spec->cert_valid_for / PH_SECOND))
        check->fault =
            ph_format("the certificate expires in %s, and cert_valid_for is %s (%s)",
                      ph_duration_format((uint64_t)MAX(left, 0) * PH_SECOND).text,
                      ph_duration_format(spec->cert_valid_for).text, response->certificate_subject);
    if (check->fault)
        decide(check);
    else if (spec->contains)
        ph_http_search_start(&check->search, spec->contains, response);
}

/* What is wrong with a response that has come whole, for free(); or NULL. */
static char *find_fault(const struct http_check *check)
{
    const struct ph_http_spec *spec = check->spec;
    if (spec->contains && !check->found)
        return ph_format("the body does not contain `%s`", spec->contains);
    char *fault = spec->json.count ? ph_json_conditions_test(&spec->json, &check->body) : NULL;
    if (fault || !spec->max_time || check->response_time <= spec->max_time)
        return fault;
    return ph_format("the response took %s, and max_time is %s",
                     ph_duration_format(check->response_time).text,
                     ph_duration_format(spec->max_time).text);
}

static void on_end(void *data, int error, const char *reason)
{
    struct http_check *check = data;
    const struct ph_http_spec *spec = check->spec;
    check->report.ended = check->http && !error;
    check->http = NULL;
    ph_timer_stop(check->execution.loop, &check->rest);
    if (check->decided && error == -ETIMEDOUT)
        error = 0;
    if (!check->decided && !error)
        check->response_time = ph_now(PH_STEADY) - check->sent;
    if (!check->fault && error == -ETIMEDOUT && spec->timeout)
        check->fault = ph_format("timed out, with an http timeout of %s",
                                 ph_duration_format(spec->timeout).text);
    else if (!check->fault && error)
        check->fault = ph_format("%s", reason);
    else if (!check->fault)
        check->fault = find_fault(check);
    ph_buffer_free(&check->body);

    if (check->fault && check->attempts <= spec->retries) {
        ph_timer_start(check->execution.loop, &check->retry,
                       ph_back_off(FIRST_RETRY, check->attempts));
        return;
    }
    struct ph_buffer result = {0};
    if (check->fault)
        ph_buffer_text(&result, check->fault);
    else
        ph_buffer_format(&result, "HTTP %d", check->report.status);
    if (check->attempts > 1)
        ph_buffer_format(&result, " (attempt %u)", check->attempts);
    ph_execution_end(&check->execution,
                     (struct ph_run_outcome){.ok = !check->fault,
                                             .status = check->fault != NULL,
                                             .result = result.bytes,
                                             .response_time = check->response_time,
                                             .certificate_expiry = check->certificate_expiry});
    ph_buffer_free(&result);
}

static void leave_rest(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct http_check *check = data;
    ph_http_cancel(check->http);
    check->http = NULL;
    on_end(check, 0, "");
}

static void examine(struct http_check *check, const char *bytes, size_t size)
{
    const struct ph_http_spec *spec = check->spec;
    if (spec->contains && !check->found)
        check->found = ph_http_search_add(&check->search, bytes, size);
    if (spec->json.count && check->body.size + size > PH_MAX_JSON_BYTES)
        check->fault = ph_format("the body is over the limit of %d MiB for `json`",
                                 PH_MAX_JSON_BYTES / PH_MIB);
    else if (spec->json.count)
        ph_buffer_add(&check->body, bytes, size);
    if (check->fault || (check->found && !spec->json.count))
        decide(check);
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct http_check *check = data;
    ph_http_report_add(&check->report, bytes, size);
    if (!check->decided)
        examine(check, bytes, size);
    else if ((check->rest_size += size) > REST_BYTES)
        leave_rest(check->execution.loop, check);
}

static int send_request(struct http_check *check)
{
    static const struct ph_http_callbacks callbacks = {
        .on_response = on_response, .on_data = on_data, .on_end = on_end};
    const struct ph_http_spec *spec = check->spec;
    const struct ph_http_request request = {
        .url = spec->url,
        .method = spec->method,
        .headers = spec->headers.items,
        .header_count = spec->headers.count,
        .body = spec->body,
        .body_size = spec->body ? strlen(spec->body) : 0,
        .timeout = spec->timeout,
        .redirect = spec->expects_redirect ? PH_HTTP_MANUAL : PH_HTTP_FOLLOW_GUARDED,
        .want_certificate = true,
        .fresh_connection = !spec->reuse_connection,
        .keep_cookies = true,
        .ca_file = spec->ca_file,
        .cert_file = spec->cert_file,
        .key_file = spec->key_file,
    };
    free(check->fault);
    check->fault = NULL;
    check->decided = check->found = false;
    check->response_time = 0;
    check->rest_size = 0;
    check->attempts++;
    ph_http_search_free(&check->search);
    ph_http_report_free(&check->report);
    int error = ph_http_start(check->execution.loop, &request, &callbacks, check, &check->http);
    check->sent =
        ph_now(PH_STEADY); /* the first call loads libcurl, which is not the site's time */
    return error;
}

static const char *explain(int error)
{
    return error == -ELIBACC  ? "libcurl is not installed"
           : error == -EINVAL ? "its URL or headers cannot be sent"
                              : strerror(-error);
}

static void attempt(struct ph_loop *loop, void *data)
{
    (void)loop;
    int error = send_request(data);
    if (error)
        on_end(data, error, explain(error));
}

static void write_report(const struct ph_execution *execution, struct ph_buffer *out)
{
    const struct http_check *check = (const struct http_check *)execution;
    ph_http_report_write(&check->report, check->spec, out);
}

static bool start(struct ph_execution *execution)
{
    struct http_check *check = (struct http_check *)execution;
    check->config = ph_config_hold(execution->options.spec->config);
    check->spec = execution->options.spec->settings;
    execution->explain = write_report;
    ph_timer_init(&check->retry, attempt, check);
    ph_timer_init(&check->rest, leave_rest, check);
    int error = send_request(check);
    if (error)
        execution->failure = ph_format("cannot start: %s", explain(error));
    return !error;
}

static bool stop(struct ph_execution *execution, uint64_t timeout)
{
    (void)timeout;
    struct http_check *check = (struct http_check *)execution;
    if (check->http)
        ph_http_cancel(check->http);
    check->http = NULL;
    ph_timer_stop(execution->loop, &check->retry);
    ph_timer_stop(execution->loop, &check->rest);
    return false;
}

static void release(struct ph_execution *execution)
{
    struct http_check *check = (struct http_check *)execution;
    ph_config_drop(check->config);
    ph_http_search_free(&check->search);
    ph_http_report_free(&check->report);
    ph_buffer_free(&check->body);
    free(check->fault);
}

const struct ph_job_ops ph_http_job = {
    .key = "http",
    .shorthand = "url",
    .is_check = true,
    .parse = ph_http_job_parse,
    .execution_size = sizeof(struct http_check),
    .start = start,
    .stop = stop,
    .release = release,
    .describe = ph_check_describe,
};
