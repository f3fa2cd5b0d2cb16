/* An `http` job's run: attempts, with back-off, until one passes its checks. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/kinds/execution.h"
#include "daemon/kinds/http_config.h"
#include "daemon/kinds/http_search.h"
#include "daemon/time/clocks.h"
#include "daemon/time/duration.h"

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
    int status;
    bool decided; /* by the response's head, or by a match */
    size_t rest_size;
    char *fault; /* of this attempt */
    struct ph_http_search search;
};

static void decide(struct http_check *check)
{
    check->decided = true;
    ph_timer_start(check->execution.loop, &check->rest, REST_TIME);
}

static void on_response(void *data, const struct ph_http_response *response)
{
    struct http_check *check = data;
    const struct ph_http_spec *spec = check->spec;
    int status = check->status = response->status;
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

static void on_end(void *data, int error, const char *reason)
{
    struct http_check *check = data;
    const struct ph_http_spec *spec = check->spec;
    check->http = NULL;
    ph_timer_stop(check->execution.loop, &check->rest);
    if (check->decided && error == -ETIMEDOUT)
        error = 0;
    if (!check->fault && error == -ETIMEDOUT && spec->timeout)
        check->fault = ph_format("timed out, with an http timeout of %s",
                                 ph_duration_format(spec->timeout).text);
    else if (!check->fault && error)
        check->fault = ph_format("%s", reason);
    else if (!check->fault && spec->contains && !check->decided)
        check->fault = ph_format("the body does not contain `%s`", spec->contains);

    if (check->fault && check->attempts <= spec->retries) {
        ph_timer_start(check->execution.loop, &check->retry,
                       ph_back_off(FIRST_RETRY, check->attempts));
        return;
    }
    struct ph_buffer result = {0};
    if (check->fault)
        ph_buffer_text(&result, check->fault);
    else
        ph_buffer_format(&result, "HTTP %d", check->status);
    if (check->attempts > 1)
        ph_buffer_format(&result, " (attempt %u)", check->attempts);
    ph_execution_end(&check->execution, (struct ph_run_outcome){.ok = !check->fault,
                                                                .status = check->fault != NULL,
                                                                .result = result.bytes});
    ph_buffer_free(&result);
}

static void leave_rest(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct http_check *check = data;
    ph_http_cancel(check->http);
    on_end(check, 0, "");
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct http_check *check = data;
    if (!check->decided && check->spec->contains && ph_http_search_add(&check->search, bytes, size))
        decide(check);
    else if (check->decided && (check->rest_size += size) > REST_BYTES)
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
        .want_certificate = spec->cert_valid_for != 0,
        .fresh_connection = !spec->reuse_connection,
        .keep_cookies = true,
    };
    free(check->fault);
    check->fault = NULL;
    check->decided = false;
    check->rest_size = 0;
    check->attempts++;
    ph_http_search_free(&check->search);
    return ph_http_start(check->execution.loop, &request, &callbacks, check, &check->http);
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

static bool start(struct ph_execution *execution)
{
    struct http_check *check = (struct http_check *)execution;
    check->config = ph_config_hold(execution->options.spec->config);
    check->spec = execution->options.spec->settings;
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
    free(check->fault);
}

static void describe(const struct ph_spec *spec, const struct ph_run_outcome *outcome,
                     struct ph_buffer *out)
{
    ph_buffer_format(out, "%s: %s in %s\n", spec->name, outcome->result,
                     ph_duration_format(outcome->duration).text);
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
    .describe = describe,
};
