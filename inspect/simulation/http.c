#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/digits.h"
#include "base/io.h"
#include "base/sha256.h"
#include "inspect/simulation/faults.h"
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/world.h"
#include "loop/files.h"

#define FETCH_TIMEOUT (30 * PH_SECOND)

enum { LARGEST_BODY = 256 << 20, HTTP_PORT = 80, HTTPS_PORT = 443 };

struct simulated_transfer {
    struct ph_link link;
    uint32_t id;
    struct ph_loop *loop;
    struct ph_http_request request;
    const struct ph_http_callbacks *sink;
    void *data;
    void *own; /* the network's exchange, for a server of the script's */
    char socket_name[sizeof(((struct ph_address *)0)->host)];

    struct ph_buffer upload;
    struct ph_buffer answer;
    const char *body; /* once the head has been delivered */
    struct ph_io_event event;
    struct ph_description subject, description; /* of the response, and of its next part */

    /* After a fault, the rest of an own server's response waits in `answer` for the event. */
    bool is_held, is_reset;
    int error;
    char reason[128];
};

static struct ph_link transfers = {&transfers, &transfers};

static void release(struct simulated_transfer *transfer)
{
    ph_io_event_remove(&transfer->event);
    ph_unlink(&transfer->link);
    ph_buffer_free(&transfer->upload);
    free(transfer->answer.bytes);
    free(transfer);
}

/* ---- Fetching, on a real loop of its own, while the run stands still ---- */

static void record_response(void *answer, const struct ph_http_response *response)
{
    ph_buffer_format(answer, "0%c%c%d%c%s%c%s%c%d%c%zu%c", 0, 0, response->status, 0,
                     response->status_text, 0, response->url, 0, response->redirected, 0,
                     response->header_count, 0);
    for (size_t i = 0; i < response->header_count; i++)
        ph_buffer_format(answer, "%s%c%s%c", response->headers[i].name, 0,
                         response->headers[i].value, 0);
}

static void record_data(void *data, const char *bytes, size_t size)
{
    struct ph_buffer *answer = data;
    ph_buffer_add(answer, bytes, size);
    if (answer->size > LARGEST_BODY)
        ph_refuse("a response is larger than %d MiB, the most that is kept for replay",
                  LARGEST_BODY >> 20);
}

static void record_end(void *answer, int error, const char *reason)
{
    if (!error)
        return;
    ph_buffer_truncate(answer, 0);
    ph_buffer_format(answer, "%d%c%s%c", error, 0, reason, 0);
}

static struct ph_buffer fetch_now(struct ph_http_request request)
{
    static const struct ph_http_callbacks recorder = {record_response, record_data, record_end,
                                                      NULL};
    struct ph_buffer answer = {0};
    struct ph_loop *loop = NULL;
    struct ph_http *http;
    request.timeout = FETCH_TIMEOUT;
    ph_session_stop_timeout(true);
    int error = ph_loop_new(&ph_mode_node, &loop);
    if (error || (error = ph_http_start(loop, &request, &recorder, &answer, &http)))
        record_end(&answer, error, strerror(-error));
    else
        ph_loop_run(loop, PH_RUN_ALL);
    ph_loop_free(loop);
    ph_session_stop_timeout(false);
    if (answer.failed)
        ph_refuse("out of memory");
    return answer;
}

static void digest_text(struct ph_sha256 *hash, const char *text)
{
    ph_sha256_add(hash, text, strlen(text) + 1);
}

/* The first run to ask holds the file's lock while it fetches. */
static struct ph_buffer fetch_once(const struct ph_http_request *request)
{
    struct ph_sha256 hash;
    uint8_t digest[PH_SHA256_SIZE];
    char key[PH_HEX_LENGTH(PH_SHA256_SIZE) + 1] = "", path[PATH_MAX];
    ph_sha256_start(&hash);
    digest_text(&hash, request->method);
    digest_text(&hash, request->url);
    for (size_t i = 0; i < request->header_count; i++) {
        digest_text(&hash, request->headers[i].name);
        digest_text(&hash, request->headers[i].value);
    }
    ph_sha256_finish(&hash, digest, sizeof(digest));
    ph_hex_write(key, digest, sizeof(digest));
    snprintf(path, sizeof(path), "%s/response-%s-%d", ph_simulation->folder, key,
             (int)request->redirect);

    struct ph_buffer answer = {0};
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
        ph_refuse("cannot keep a response in %s: %s", ph_simulation->folder, strerror((int)-size));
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

static void end(struct simulated_transfer *transfer, int error, const char *reason)
{
    transfer->sink->on_end(transfer->data, error, reason);
    release(transfer);
}

static void schedule(struct simulated_transfer *transfer, uint64_t delay)
{
    /* The mock's own loop has no schedule. */
    if (transfer->loop->chooser)
        ph_io_event_add(&transfer->event, delay);
    else
        transfer->event.arrive(&transfer->event);
}

static void reset(struct simulated_transfer *transfer)
{
    if (transfer->own)
        ph_http_network.cancel(transfer->own);
    end(transfer, -ECONNRESET, strerror(ECONNRESET));
}

static void name_part(struct simulated_transfer *transfer, const char *part)
{
    if (ph_current_run->explains)
        transfer->description =
            ph_describe((struct ph_origin){0}, "the %s of %s", part, transfer->subject.text);
}

/* Whether a fault loses the whole response, although the server has acted on the request. */
static bool is_lost(struct simulated_transfer *transfer)
{
    if (!ph_fault_choose(1))
        return false;
    ph_fault_explain_cut((struct ph_cut){.kind = PH_CUT_RESETS}, transfer->subject.text);
    return transfer->is_reset = true;
}

/* Passes on the bytes, or those before a fault. Returns how many that was. */
static size_t pass_part(struct simulated_transfer *transfer, const char *bytes, size_t size)
{
    struct ph_cut cut = ph_fault_cut((const uint8_t *)bytes, size, PH_MAY_SPLIT | PH_MAY_RESET);
    if (cut.kind) {
        name_part(transfer, "body");
        ph_fault_explain_cut(cut, transfer->description.text);
        name_part(transfer, "rest");
        transfer->is_reset = cut.kind == PH_CUT_RESETS;
        size = cut.at;
    }
    if (size)
        transfer->sink->on_data(transfer->data, bytes, size);
    return size;
}

static void deliver_body(struct simulated_transfer *transfer)
{
    const char *stop = transfer->answer.bytes + transfer->answer.size;
    transfer->body += pass_part(transfer, transfer->body, (size_t)(stop - transfer->body));
    if (transfer->body < stop)
        schedule(transfer, 0);
    else
        end(transfer, 0, NULL);
}

static void deliver(struct ph_io_event *event)
{
    struct simulated_transfer *transfer = PH_CONTAINER(event, struct simulated_transfer, event);
    const char *at = transfer->answer.bytes;
    if (transfer->is_reset || (!transfer->body && *at == '0' && is_lost(transfer))) {
        reset(transfer);
        return;
    }
    if (transfer->body) {
        deliver_body(transfer);
        return;
    }
    int error = (int)take_number(&at);
    const char *reason = take_field(&at);
    if (error) {
        end(transfer, error, reason);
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
    transfer->sink->on_response(transfer->data, &response);
    free(headers);
    transfer->body = at;
    event->prompt = true;
    name_part(transfer, "body");
    schedule(transfer, 0);
}

static void answered(uint32_t id, struct ph_buffer answer, uint64_t delay)
{
    for (struct ph_link *at = transfers.prev; at != &transfers; at = at->prev) {
        struct simulated_transfer *transfer = PH_CONTAINER(at, struct simulated_transfer, link);
        if (transfer->id == id) {
            transfer->answer = answer;
            schedule(transfer, delay);
            return;
        }
    }
    free(answer.bytes);
}

static void ask(struct simulated_transfer *transfer)
{
    const struct ph_http_request *request = &transfer->request;
    bool reads = strcmp(request->method, "GET") == 0 || strcmp(request->method, "HEAD") == 0;
    if (ph_simulation->mock && transfer->loop->chooser)
        ph_mock_ask(request, answered, transfer->id);
    else if (reads || ph_simulation->live)
        answered(transfer->id, ph_simulation->live ? fetch_now(*request) : fetch_once(request), 0);
    else
        ph_refuse("the program sends a %s request to %.*s.\n" PH_REFUSAL_REASON
                  "Answer its requests with --mock FILE (a module whose default export takes a "
                  "Request and\nreturns a Response), or let it out with --live.",
                  request->method, (int)strcspn(request->url, "?#"), request->url);
}

/* ---- A server of the script's own is reached for real, through its private socket ---- */

static bool finds_own_server(const char *url, struct ph_address *real)
{
    char host[64], port[8] = "";
    if (sscanf(url, "%*[a-z]://[%63[^]]]:%7[0-9]", host, port) < 1 &&
        sscanf(url, "%*[a-z]://%63[^:/]:%7[0-9]", host, port) < 1)
        return false;
    unsigned usual = strncmp(url, "https:", strlen("https:")) == 0 ? HTTPS_PORT : HTTP_PORT;
    return ph_simulated_socket_of(host, *port ? (unsigned)strtoul(port, NULL, 10) : usual, real);
}

static void pass_held(struct ph_io_event *event)
{
    struct simulated_transfer *transfer = PH_CONTAINER(event, struct simulated_transfer, event);
    if (transfer->answer.failed)
        ph_refuse("out of memory");
    if (transfer->is_reset) {
        reset(transfer);
        return;
    }
    transfer->is_held = false;
    transfer->sink->on_data(transfer->data, transfer->answer.bytes, transfer->answer.size);
    if (!transfer->own)
        end(transfer, transfer->error, transfer->error ? transfer->reason : NULL);
}

static void hold(struct simulated_transfer *transfer)
{
    transfer->is_held = transfer->event.prompt = true;
    transfer->event.arrive = pass_held;
    ph_io_event_add(&transfer->event, 0);
}

static void pass_response(void *data, const struct ph_http_response *response)
{
    struct simulated_transfer *transfer = data;
    if (is_lost(transfer))
        hold(transfer);
    else
        transfer->sink->on_response(transfer->data, response);
}

static void pass_data(void *data, const char *bytes, size_t size)
{
    struct simulated_transfer *transfer = data;
    size_t passed = transfer->is_held ? 0 : pass_part(transfer, bytes, size);
    if (passed == size)
        return;
    ph_buffer_add(&transfer->answer, bytes + passed, size - passed);
    if (!transfer->is_held)
        hold(transfer);
}

static void pass_end(void *data, int error, const char *reason)
{
    struct simulated_transfer *transfer = data;
    if (!transfer->is_held) {
        end(transfer, error, reason);
        return;
    }
    transfer->own = NULL;
    transfer->request.streams_body = false;
    transfer->error = error;
    snprintf(transfer->reason, sizeof(transfer->reason), "%s", error ? reason : "");
}

static void pass_drain(void *data)
{
    struct simulated_transfer *transfer = data;
    transfer->sink->on_drain(transfer->data);
}

static const struct ph_description *response_on(const struct ph_task *task)
{
    for (struct ph_link *at = transfers.next; at != &transfers; at = at->next) {
        struct simulated_transfer *transfer = PH_CONTAINER(at, struct simulated_transfer, link);
        if (transfer->own && ph_http_network_awaits(transfer->own, task))
            return &transfer->subject;
    }
    return NULL;
}

/* ---- The transport ---- */

static void name_response(struct simulated_transfer *transfer)
{
    struct ph_origin origin = ph_origin_here();
    ph_origin_count(&origin, transfer->request.url);
    origin.ordinal = origin.ordinal > 1 ? origin.ordinal : 0;
    transfer->subject =
        ph_describe_response(origin, transfer->request.method, transfer->request.url);
    name_part(transfer, "head");
}

static void refuse_connection(struct simulated_transfer *transfer)
{
    ph_explain_choice(PH_FAULT_LABEL "the connection was refused (ECONNREFUSED) for %s",
                      transfer->subject.text);
    transfer->request.streams_body = false;
    record_end(&transfer->answer, -ECONNREFUSED, strerror(ECONNREFUSED));
    if (transfer->answer.failed)
        ph_refuse("out of memory");
    schedule(transfer, 0);
}

static int start(const struct ph_http_transport *transport, struct ph_loop *loop,
                 const struct ph_http_request *request, const struct ph_http_callbacks *sink,
                 void *data, void **result)
{
    (void)transport;
    static const struct ph_http_callbacks passer = {pass_response, pass_data, pass_end, pass_drain};
    static uint32_t last_id;
    struct simulated_transfer *transfer = malloc(sizeof(*transfer));
    if (!transfer)
        return -ENOMEM;
    *transfer =
        (struct simulated_transfer){.id = ++last_id,
                                    .loop = loop,
                                    .request = *request,
                                    .sink = sink,
                                    .data = data,
                                    .event = {deliver, .description = &transfer->description}};
    ph_list_append(&transfers, &transfer->link);
    *result = transfer;
    if (ph_current_run->explains)
        name_response(transfer);

    int error = 0;
    struct ph_address own;
    if (ph_fault_choose(1)) {
        refuse_connection(transfer);
    } else if (finds_own_server(request->url, &own)) {
        ph_current_run->used_curl = true;
        ph_response_on = response_on;
        memcpy(transfer->socket_name, own.host + 1, sizeof(own.host) - 1);
        transfer->request.abstract_socket = transfer->socket_name;
        error = ph_http_network.start(&ph_http_network, loop, &transfer->request, &passer, transfer,
                                      &transfer->own);
    } else if (request->streams_body) {
        transfer->request.body_size = 0;
    } else {
        ask(transfer);
    }
    if (error)
        release(transfer);
    return error;
}

static void cancel(void *data)
{
    struct simulated_transfer *transfer = data;
    if (transfer->own)
        ph_http_network.cancel(transfer->own);
    release(transfer);
}

static int write_body(void *data, const void *bytes, size_t size)
{
    struct simulated_transfer *transfer = data;
    if (transfer->own)
        return ph_http_network.write(transfer->own, bytes, size);
    if (!transfer->request.streams_body)
        return -EPIPE;
    ph_buffer_add(&transfer->upload, bytes, size);
    if (transfer->upload.failed)
        return -ENOMEM;
    transfer->request.body = transfer->upload.bytes;
    transfer->request.body_size = transfer->upload.size;
    transfer->request.streams_body = size > 0;
    if (size)
        transfer->sink->on_drain(transfer->data);
    else
        ask(transfer);
    return 0;
}

const struct ph_http_transport ph_simulated_http = {start, NULL, NULL, cancel, write_body};
