/* The real transport: one request on libcurl, hop by hop. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "net/http/transfer.h"
#include "net/http/transport.h"

/* ---- A transfer's life ---- */

/* Takes the transfer out of its list and off its handle. Only one that ended well is used again. */
static void land(struct ph_http_transfer *transfer, bool ended_well)
{
    struct ph_http_client *client = transfer->client;
    struct ph_http_handle *handle = transfer->handle;
    if (ph_linked(&transfer->link))
        ph_unlink(&transfer->link);
    ph_http_stop_sharing(transfer);
    if (!handle)
        return;
    ph_curl.multi_remove_handle(client->multi, handle->easy);
    if (ended_well)
        ph_http_handle_give_back(client, handle);
    else
        ph_http_handle_free(handle);
    free(transfer->headers);
    ph_http_set_looking_up(transfer, false);
    ph_http_set_stalled(transfer, false);
    client->running_count--;
    transfer->handle = NULL;
    transfer->headers = NULL;
}

static void free_transfer(struct ph_http_transfer *transfer)
{
    land(transfer, false);
    ph_timer_stop(transfer->client->loop, &transfer->silence);
    ph_http_route_close(&transfer->route);
    ph_buffer_free(&transfer->unsent);
    ph_http_decoder_free(transfer->decoder);
    if (transfer->cookies)
        ph_curl.share_cleanup(transfer->cookies);
    free(transfer->certificate);
    free(transfer);
}

static void finish(struct ph_http_transfer *transfer, int error, const char *reason)
{
    land(transfer, !error);
    if (transfer->sink)
        transfer->sink->on_end(transfer->data, error, reason);
    free_transfer(transfer);
}

void ph_http_transfer_launch_next(struct ph_http_client *client)
{
    struct ph_http_transfer *transfer =
        PH_CONTAINER(ph_list_shift(&client->waiting), struct ph_http_transfer, link);
    struct ph_http_handle *handle = transfer->handle =
        ph_http_handle_take(client, transfer->route.request);
    if (!handle) {
        finish(transfer, -ENOMEM, NULL);
        return;
    }
    ph_list_append(&client->running, &transfer->link);
    client->running_count++;
    handle->transfer = transfer;
    ph_http_head_reset(&handle->head);
    transfer->skipped = 0;
    transfer->answered = transfer->redirected = transfer->starved = false;
    transfer->connects = transfer->connected = false;
    transfer->port = 0;
    client->must_collect |= transfer->route.sends_once;
    ph_http_expect_more(transfer);

    int error = ph_http_handle_aim(transfer);
    if (!error && ph_curl.multi_add_handle(client->multi, handle->easy) != CURLM_OK)
        error = -ENOMEM;
    if (error)
        finish(transfer, error, NULL);
}

static void fail(struct ph_http_transfer *transfer, CURLcode result)
{
    char reason[PH_HTTP_REASON_SIZE];
    if (transfer->error)
        finish(transfer, transfer->error, transfer->reason);
    else
        finish(transfer, ph_http_failure_of(transfer, result, reason), reason);
}

static void requeue(struct ph_http_transfer *transfer, bool ended_well)
{
    land(transfer, ended_well);
    ph_link_after(&transfer->client->waiting, &transfer->link);
}

/* The bundle may hold an authority that the folder lacks. Nothing has been sent yet. */
static void verify_again(struct ph_http_transfer *transfer)
{
    ph_http_trust_settle(&transfer->client->trust);
    requeue(transfer, false);
}

static void follow(struct ph_http_transfer *transfer, bool ended_well)
{
    const struct ph_http_head *head = &transfer->handle->head;
    const char *reason;
    int error = ph_http_route_follow(&transfer->route, head->status,
                                     ph_http_head_find(head, "location"), &reason);
    if (error)
        finish(transfer, error, reason);
    else
        requeue(transfer, ended_well);
}

static void await_reader(struct ph_http_transfer *transfer)
{
    land(transfer, true);
    ph_timer_stop(transfer->client->loop, &transfer->silence);
    transfer->received = true;
}

void ph_http_transfer_done(CURL *easy, CURLcode result)
{
    char *data;
    ph_curl.easy_getinfo(easy, CURLINFO_PRIVATE, &data);
    struct ph_http_transfer *transfer = ((struct ph_http_handle *)(void *)data)->transfer;
    if (transfer->error)
        finish(transfer, transfer->error, transfer->reason);
    else if (transfer->redirected)
        follow(transfer, result == CURLE_OK);
    else if ((result == CURLE_PEER_FAILED_VERIFICATION || result == CURLE_SSL_CACERT_BADFILE) &&
             transfer->handle->trusts_folder)
        verify_again(transfer);
    else if (result != CURLE_OK)
        fail(transfer, result);
    else if (!transfer->answered)
        finish(transfer, -ECONNABORTED,
               "the connection closed before the response's headers ended");
    else if (transfer->decoder && transfer->paused)
        await_reader(transfer);
    else
        finish(transfer, 0, NULL);
}

void ph_http_transfer_requeue_roused(struct ph_http_client *client)
{
    while (!ph_list_empty(&client->roused)) {
        struct ph_http_transfer *transfer =
            PH_CONTAINER(client->roused.prev, struct ph_http_transfer, sharing);
        transfer->alone = true;
        requeue(transfer, true);
    }
}

void ph_http_transfer_fail_running(struct ph_http_client *client, int error)
{
    for (struct ph_link *link; (link = ph_list_shift(&client->running));)
        finish(PH_CONTAINER(link, struct ph_http_transfer, link), error, NULL);
}

void ph_http_transfer_free_all(struct ph_http_client *client)
{
    ph_list_move(&client->running, &client->waiting);
    for (struct ph_link *link; (link = ph_list_shift(&client->running));)
        free_transfer(PH_CONTAINER(link, struct ph_http_transfer, link));
    for (struct ph_link *link; (link = ph_list_shift(&client->spare));)
        ph_http_handle_free(PH_CONTAINER(link, struct ph_http_handle, link));
}

/* ---- The transport ---- */

static void on_silence(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_http_transfer *transfer = data;
    /* No callback tells of a body that is going out from memory. */
    curl_off_t before = transfer->uploaded;
    if (transfer->handle)
        ph_curl.easy_getinfo(transfer->handle->easy, CURLINFO_SIZE_UPLOAD_T, &transfer->uploaded);
    if (transfer->uploaded != before) {
        ph_http_expect_more(transfer);
        return;
    }
    ph_http_client_wake(transfer->client);
    finish(transfer, -ETIME, "the peer fell silent");
}

static int start(const struct ph_http_transport *transport, struct ph_loop *loop,
                 const struct ph_http_request *request, const struct ph_http_callbacks *sink,
                 void *data, void **exchange)
{
    (void)transport;
    struct ph_http_client *client;
    int error = ph_http_client_of(loop, &client);
    if (error)
        return error;
    struct ph_http_transfer *transfer = malloc(sizeof(*transfer));
    if (!transfer)
        return -ENOMEM;
    *transfer = (struct ph_http_transfer){.client = client, .sink = sink, .data = data};
    ph_timer_init(&transfer->silence, on_silence, transfer);
    ph_unref(loop, &transfer->silence.task);
    error = ph_http_route_open(&transfer->route, request);
    if (!error && request->want_certificate &&
        !(transfer->certificate = calloc(1, sizeof(*transfer->certificate))))
        error = -ENOMEM;
    if (error) {
        free_transfer(transfer);
        return error;
    }
    ph_list_append(&client->waiting, &transfer->link);
    /* Node connects before it next polls, so a server on this loop accepts in that poll. */
    ph_pending(loop, &client->turn);
    *exchange = transfer;
    return 0;
}

/* May call on_body() before it returns. */
static void update_pause(struct ph_http_transfer *transfer)
{
    transfer->flushing = true;
    CURLcode result =
        ph_curl.easy_pause(transfer->handle->easy, (transfer->stalled ? CURLPAUSE_RECV : 0) |
                                                       (transfer->starved ? CURLPAUSE_SEND : 0));
    transfer->flushing = false;
    if (result != CURLE_OK)
        fail(transfer, result);
}

static void pause_transfer(void *exchange)
{
    ((struct ph_http_transfer *)exchange)->paused = true;
}

static void resume_transfer(void *exchange)
{
    struct ph_http_transfer *transfer = exchange;
    transfer->paused = false;
    if (transfer->decoder && !ph_http_transfer_decode(transfer)) {
        ph_http_client_wake(transfer->client);
        finish(transfer, transfer->error, transfer->reason);
    } else if (transfer->received && !transfer->paused) {
        finish(transfer, 0, NULL);
    } else if (transfer->stalled && !transfer->paused) {
        ph_http_set_stalled(transfer, false);
        update_pause(transfer);
    }
}

static void cancel(void *exchange)
{
    struct ph_http_transfer *transfer = exchange;
    struct ph_http_client *client = transfer->client;
    /* A lookup's thread cannot be stopped. It stays counted until it ends: see on_socket(). */
    if (transfer->looking_up) {
        transfer->sink = NULL;
        ph_timer_stop(client->loop, &transfer->silence);
        SET(transfer->handle, HTTPHEADER, NULL);
        SET(transfer->handle, HTTPGET, 1L);
        return;
    }
    free_transfer(transfer);
    if (!ph_list_empty(&client->waiting))
        ph_http_client_wake(client);
}

static int write_body(void *exchange, const void *bytes, size_t size)
{
    struct ph_http_transfer *transfer = exchange;
    if (transfer->body_ended)
        return -EPIPE;
    if (size)
        ph_buffer_add(&transfer->unsent, bytes, size);
    if (transfer->unsent.failed) {
        transfer->unsent.failed = false; /* the caller may try again */
        return -ENOMEM;
    }
    transfer->body_ended = !size;
    if (transfer->starved && transfer->handle) {
        transfer->starved = false;
        update_pause(transfer);
    }
    return 0;
}

bool ph_http_network_awaits(const void *exchange, const struct ph_task *task)
{
    const struct ph_http_transfer *transfer = exchange;
    const struct ph_http_client *client = transfer->client;
    for (size_t fd = 0; transfer->handle && fd < client->socket_room; fd++)
        if (client->sockets[fd] && &client->sockets[fd]->watch.task == task)
            return client->sockets[fd]->easy == transfer->handle->easy;
    return false;
}

const struct ph_http_transport ph_http_network = {start, pause_transfer, resume_transfer, cancel,
                                                  write_body};
