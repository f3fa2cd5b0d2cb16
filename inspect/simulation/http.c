#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/io.h"
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/world.h"

#define FETCH_TIMEOUT (30 * PH_SECOND)

enum { LARGEST_BODY = 256 << 20 };

struct exchange {
    struct ph_link link;
    uint32_t id;
    struct ph_loop *loop;
    struct ph_http_request request;
    const struct ph_http_callbacks *sink;
    void *data;
    void *own; /* the network's exchange, for a server of the script's */
    char socket_name[sizeof(((struct ph_address *)0)->host)];

    FILE *upload;
    char *uploaded;
    struct ph_answer answer;
    const char *body; /* once the head has been delivered */
    struct ph_outside event;
    struct ph_phrase phrase;
};

static struct ph_link exchanges = {&exchanges, &exchanges};

static void release(struct exchange *exchange)
{
    ph_outside_remove(&exchange->event);
    ph_unlink(&exchange->link);
    if (exchange->upload)
        fclose(exchange->upload);
    free(exchange->uploaded);
    free(exchange->answer.bytes);
    free(exchange);
}

/* ---- Fetching, on a real loop of its own, while the run stands still ---- */

struct fetch {
    struct ph_http *http;
    FILE *out;
    struct ph_answer answer;
};

static void open_answer(struct fetch *fetch)
{
    if (fetch->out)
        fclose(fetch->out);
    free(fetch->answer.bytes);
    if (!(fetch->out = open_memstream(&fetch->answer.bytes, &fetch->answer.size)))
        ph_refuse("out of memory");
}

static void record_response(void *data, const struct ph_http_response *response)
{
    FILE *out = ((struct fetch *)data)->out;
    fprintf(out, "0%c%c%d%c%s%c%s%c%d%c%zu%c", 0, 0, response->status, 0, response->status_text, 0,
            response->url, 0, response->redirected, 0, response->header_count, 0);
    for (size_t i = 0; i < response->header_count; i++)
        fprintf(out, "%s%c%s%c", response->headers[i].name, 0, response->headers[i].value, 0);
}

static void record_data(void *data, const char *bytes, size_t size)
{
    FILE *out = ((struct fetch *)data)->out;
    if (fwrite(bytes, 1, size, out) != size || ftell(out) > LARGEST_BODY)
        ph_refuse("a response is larger than %d MiB, the most that is kept for replay",
                  LARGEST_BODY >> 20);
}

static void record_end(void *data, int error, const char *reason)
{
    struct fetch *fetch = data;
    if (!error)
        return;
    open_answer(fetch);
    fprintf(fetch->out, "%d%c%s%c", error, 0, reason, 0);
}

static struct ph_answer fetch_now(struct ph_http_request request)
{
    static const struct ph_http_callbacks recorder = {record_response, record_data, record_end,
                                                      NULL};
    struct fetch fetch = {0};
    struct ph_loop *loop = NULL;
    open_answer(&fetch);
    request.timeout = FETCH_TIMEOUT;
    ph_session_stop_timeout(true);
    int error = ph_loop_new(&ph_mode_node, &loop);
    if (error || (error = ph_http_start(loop, &request, &recorder, &fetch, &fetch.http)))
        record_end(&fetch, error, strerror(-error));
    else
        ph_loop_run(loop, PH_RUN_ALL);
    ph_loop_free(loop);
    ph_session_stop_timeout(false);
    fclose(fetch.out);
    return fetch.answer;
}

static void digest_text(struct sha256_ctx *hash, const char *text)
{
    sha256_update(hash, strlen(text) + 1, (const uint8_t *)text);
}

/* The first run to ask holds the file's lock while it fetches. */
static struct ph_answer fetch_once(const struct ph_http_request *request)
{
    struct sha256_ctx hash;
    uint8_t digest[SHA256_DIGEST_SIZE];
    char key[BASE16_ENCODE_LENGTH(SHA256_DIGEST_SIZE) + 1] = "", path[PATH_MAX];
    sha256_init(&hash);
    digest_text(&hash, request->method);
    digest_text(&hash, request->url);
    for (size_t i = 0; i < request->header_count; i++) {
        digest_text(&hash, request->headers[i].name);
        digest_text(&hash, request->headers[i].value);
    }
    sha256_digest(&hash, sizeof(digest), digest);
    base16_encode_update(key, sizeof(digest), digest);
    snprintf(path, sizeof(path), "%s/response-%s-%d", ph_seal->folder, key, (int)request->redirect);

    struct ph_answer answer = {0};
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    ph_session_stop_timeout(true);
    int64_t size = fd < 0 || flock(fd, LOCK_EX) < 0
                       ? -errno
                       : ph_file_read_rest(&ph_world_real, fd, &answer.bytes);
    ph_session_stop_timeout(false);
    answer.size = (size_t)size;
    if (size == 0) {
        free(answer.bytes);
        answer = fetch_now(*request);
        size = ph_write_all(fd, answer.bytes, answer.size);
    }
    if (size < 0)
        ph_refuse("cannot keep a response in %s: %s", ph_seal->folder, strerror((int)-size));
    close(fd);
    return answer;
}

/* ---- Delivering: the head is one event, and the body another ---- */

static const char *take_field(const char **at)
{
    const char *field = *at;
    *at += strlen(field) + 1;
    return field;
}

static long take_number(const char **at)
{
    return strtol(take_field(at), NULL, 10);
}

static void end(struct exchange *exchange, int error, const char *reason)
{
    exchange->sink->on_end(exchange->data, error, reason);
    release(exchange);
}

static void schedule(struct exchange *exchange, uint64_t delay)
{
    /* The mock's own loop has no schedule. */
    if (exchange->loop->chooser)
        ph_outside_add(&exchange->event, delay);
    else
        exchange->event.arrive(&exchange->event);
}

static void deliver(struct ph_outside *event)
{
    struct exchange *exchange = PH_CONTAINER(event, struct exchange, event);
    const char *at = exchange->answer.bytes;
    if (exchange->body) {
        size_t size = exchange->answer.size - (size_t)(exchange->body - at);
        if (size)
            exchange->sink->on_data(exchange->data, exchange->body, size);
        end(exchange, 0, NULL);
        return;
    }
    int error = (int)take_number(&at);
    const char *reason = take_field(&at);
    if (error) {
        end(exchange, error, reason);
        return;
    }
    struct ph_http_response response = {.status = (int)take_number(&at)};
    response.status_text = take_field(&at);
    response.url = take_field(&at);
    response.redirected = take_number(&at);
    response.header_count = (size_t)take_number(&at);
    struct ph_http_header *headers = calloc(response.header_count + 1, sizeof(*headers));
    if (!(response.headers = headers))
        ph_refuse("out of memory");
    for (size_t i = 0; i < response.header_count; i++) {
        headers[i].name = take_field(&at);
        headers[i].value = take_field(&at);
    }
    exchange->sink->on_response(exchange->data, &response);
    free(headers);
    exchange->body = at;
    event->prompt = true;
    memcpy(exchange->phrase.text, "the body of the", strlen("the body of the"));
    schedule(exchange, 0);
}

static void answered(uint32_t id, struct ph_answer answer, uint64_t delay)
{
    for (struct ph_link *at = exchanges.prev; at != &exchanges; at = at->prev) {
        struct exchange *exchange = PH_CONTAINER(at, struct exchange, link);
        if (exchange->id == id) {
            exchange->answer = answer;
            schedule(exchange, delay);
            return;
        }
    }
    free(answer.bytes);
}

static void ask(struct exchange *exchange)
{
    const struct ph_http_request *request = &exchange->request;
    bool reads = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    if (ph_seal->mock && exchange->loop->chooser)
        ph_mock_ask(request, answered, exchange->id);
    else if (reads || ph_seal->live)
        answered(exchange->id, ph_seal->live ? fetch_now(*request) : fetch_once(request), 0);
    else
        ph_refuse("the program sends a %s request to %.*s.\n" PH_WAYS_ON, request->method,
                  (int)strcspn(request->url, "?#"), request->url);
}

/* ---- A server of the script's own is reached for real, through its private socket ---- */

static bool finds_own_server(const char *url, struct ph_address *real)
{
    char host[64], port[8] = "80";
    return (sscanf(url, "http://[%63[^]]]:%7[0-9]", host, port) >= 1 ||
            sscanf(url, "http://%63[^:/]:%7[0-9]", host, port) >= 1) &&
           ph_sealed_own_socket(host, (unsigned)strtoul(port, NULL, 10), real);
}

static void pass_response(void *data, const struct ph_http_response *response)
{
    struct exchange *exchange = data;
    exchange->sink->on_response(exchange->data, response);
}

static void pass_data(void *data, const char *bytes, size_t size)
{
    struct exchange *exchange = data;
    exchange->sink->on_data(exchange->data, bytes, size);
}

static void pass_end(void *data, int error, const char *reason)
{
    end(data, error, reason);
}

static void pass_drain(void *data)
{
    struct exchange *exchange = data;
    exchange->sink->on_drain(exchange->data);
}

/* ---- The transport ---- */

static int start(const struct ph_http_transport *transport, struct ph_loop *loop,
                 const struct ph_http_request *request, const struct ph_http_callbacks *sink,
                 void *data, void **result)
{
    (void)transport;
    static const struct ph_http_callbacks passer = {pass_response, pass_data, pass_end, pass_drain};
    static uint32_t last_id;
    struct exchange *exchange = malloc(sizeof(*exchange));
    if (!exchange)
        return -ENOMEM;
    *exchange = (struct exchange){.id = ++last_id,
                                  .loop = loop,
                                  .request = *request,
                                  .sink = sink,
                                  .data = data,
                                  .event = {deliver, .phrase = &exchange->phrase}};
    ph_list_append(&exchanges, &exchange->link);
    *result = exchange;
    const struct ph_place *place =
        ph_trial->explains && loop->keeper ? ph_place_here(ph_tracker_of(loop)->js) : NULL;
    snprintf(exchange->phrase.text, sizeof(exchange->phrase.text),
             "the head of the response to %.16s %.120s%s%.120s", request->method, request->url,
             place ? " from " : "", place ? place->site : "");

    int error = 0;
    struct ph_address own;
    if (finds_own_server(request->url, &own)) {
        ph_trial->used_curl = true;
        memcpy(exchange->socket_name, own.host + 1, sizeof(own.host) - 1);
        exchange->request.abstract_socket = exchange->socket_name;
        error = ph_http_network.start(&ph_http_network, loop, &exchange->request, &passer, exchange,
                                      &exchange->own);
    } else if (!request->streams_body) {
        ask(exchange);
    } else if (!(exchange->upload =
                     open_memstream(&exchange->uploaded, &exchange->request.body_size))) {
        error = -ENOMEM;
    }
    if (error)
        release(exchange);
    return error;
}

static void cancel(void *data)
{
    struct exchange *exchange = data;
    if (exchange->own)
        ph_http_network.cancel(exchange->own);
    release(exchange);
}

static int write_body(void *data, const void *bytes, size_t size)
{
    struct exchange *exchange = data;
    if (exchange->own)
        return ph_http_network.write(exchange->own, bytes, size);
    if (!exchange->request.streams_body)
        return -EPIPE;
    if (fwrite(bytes, 1, size, exchange->upload) != size || fflush(exchange->upload) != 0)
        return -ENOMEM;
    exchange->request.body = exchange->uploaded;
    exchange->request.streams_body = size > 0;
    if (size)
        exchange->sink->on_drain(exchange->data);
    else
        ask(exchange);
    return 0;
}

const struct ph_http_transport ph_sealed_requests = {start, NULL, NULL, cancel, write_body};
