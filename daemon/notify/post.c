/* Delivery by HTTP, and what a service's answer says about the next try. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>

#include "daemon/notify/delivery.h"
#include "daemon/notify/services.h"
#include "daemon/time/duration.h"
#include "net/http/curl.h"

enum { MAX_ANSWER_BYTES = 16 << 10 };

struct post {
    struct ph_delivery *delivery;
    struct ph_http *http;
    int status;
    double wait; /* seconds */
    struct ph_buffer answer;
};

static const char *header_of(const struct ph_http_response *response, const char *name)
{
    for (size_t i = 0; i < response->header_count; i++)
        if (strcasecmp(response->headers[i].name, name) == 0)
            return response->headers[i].value;
    return "";
}

/* Seconds, or a date. */
static double seconds_of(const char *retry_after)
{
    char *end;
    double seconds = strtod(retry_after, &end);
    return *end ? difftime(ph_curl.getdate(retry_after, NULL), ph_wall_ms() / 1000) : seconds;
}

static void on_response(void *data, const struct ph_http_response *response)
{
    struct post *post = data;
    post->status = response->status;
    post->wait = seconds_of(header_of(response, "Retry-After"));
    if (strcmp(header_of(response, "X-RateLimit-Remaining"), "0") == 0)
        post->wait = MAX(post->wait, strtod(header_of(response, "X-RateLimit-Reset-After"), NULL));
}

/* Discord has it at the top of its answer, and Telegram among `parameters`. */
static double retry_after_in(const struct ph_buffer *answer)
{
    json_t *body = json_loadb(answer->bytes, answer->size, 0, NULL);
    json_t *parameters = json_object_get(body, "parameters");
    double seconds =
        json_number_value(json_object_get(parameters ? parameters : body, "retry_after"));
    json_decref(body);
    return seconds;
}

static void free_post(struct post *post)
{
    ph_buffer_free(&post->answer);
    free(post);
}

/* Once there is a status, that decides, whatever becomes of the body. */
static void on_end(void *data, int error, const char *reason)
{
    struct post *post = data;
    int status = post->status;
    bool ok = status / 100 == 2;
    double wait = MAX(post->wait, ok ? 0 : retry_after_in(&post->answer));
    struct ph_buffer text = {0};
    if (!status)
        ph_buffer_text(&text, error == -ETIMEDOUT ? "timed out" : reason);
    else if (!ok)
        ph_buffer_format(&text, "HTTP status %d", status);
    if (!ok && post->answer.size)
        PH_BUFFER_TEXTS(&text, ": ", post->answer.bytes);
    struct ph_delivery *delivery = post->delivery;
    free_post(post);
    delivery->on_end(delivery,
                     &(struct ph_delivery_result){
                         .ok = ok,
                         .rejected = status == 400 || status == 413 || status == 422,
                         .wait = wait > 0 ? (uint64_t)(MIN(wait, ph_seconds(PH_DAY)) * 1e9) : 0,
                         .reason = text.size ? text.bytes : ""});
    ph_buffer_free(&text);
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct post *post = data;
    ph_buffer_add(&post->answer, bytes, size);
    if (post->answer.size > MAX_ANSWER_BYTES) {
        ph_http_cancel(post->http);
        on_end(post, 0, "");
    }
}

static void cancel(void *transfer)
{
    struct post *post = transfer;
    ph_http_cancel(post->http);
    free_post(post);
}

void ph_post_start(struct ph_delivery *delivery, const struct ph_channel *channel,
                   const struct ph_message *message)
{
    static const struct ph_http_callbacks callbacks = {
        .on_response = on_response, .on_data = on_data, .on_end = on_end};
    struct post *post = ph_allocate(1, sizeof(*post));
    post->delivery = delivery;
    delivery->transfer = post;
    delivery->cancel = cancel;
    struct ph_service_request parts = {0};
    ph_service_request(&parts, channel, message);
    const struct ph_http_request request = {
        .url = parts.url.bytes,
        .method = "POST",
        .headers = parts.headers,
        .header_count = parts.header_count,
        .body = parts.body.bytes,
        .body_size = parts.body.size,
        .timeout = PH_DELIVERY_TIMEOUT,
        .redirect = PH_HTTP_MANUAL, /* following one may turn the POST into a GET that succeeds */
        .fresh_connection = true,
    };
    int error = ph_http_start(delivery->loop, &request, &callbacks, post, &post->http);
    ph_service_request_free(&parts);
    if (error)
        on_end(post, error,
               error == -ELIBACC  ? "libcurl is not installed"
               : error == -EINVAL ? "its URL is not valid"
                                  : strerror(-error));
}
