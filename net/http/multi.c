/* Drives libcurl's multi_socket interface from the loop. */
#include <errno.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "net/http/client.h"
#include "net/http/hangups.h"

enum {
    LAUNCHES_PER_TURN = 64,
    MAX_RUNNING = 16384,
    MAX_LOOKUPS = 256, /* each is a thread */
};

static bool may_launch(const struct ph_http_client *client)
{
    return !ph_list_empty(&client->waiting) && client->running_count < client->running_limit &&
           client->lookups < client->lookup_limit;
}

static void act(struct ph_http_client *client, curl_socket_t fd, int events)
{
    int count;
    ph_curl.multi_socket_action(client->multi, fd, events, &count);
    for (CURLMsg *message; (message = ph_curl.multi_info_read(client->multi, &count));) {
        ph_http_transfer_done(message->easy_handle, message->data.result);
        client->finished++;
    }
    ph_http_transfer_requeue_roused(client);
    if (!ph_list_empty(&client->hung_up))
        ph_http_hangups_answer(client);
    if (may_launch(client) || client->lacked_memory)
        ph_http_client_wake(client);
}

static void take_turn(struct ph_loop *loop, void *data)
{
    struct ph_http_client *client = data;
    /*
     * A burst starts in steps, and widens only while no answers come. Quick
     * ones then serve all of it from a few connections.
     */
    bool keeps_width =
        client->finished && client->running_count + client->finished >= LAUNCHES_PER_TURN;
    size_t count = keeps_width ? client->finished : LAUNCHES_PER_TURN;
    for (client->finished = 0; count && may_launch(client); count--)
        ph_http_transfer_launch_next(client);
    if (client->lacked_memory) {
        client->lacked_memory = false;
        ph_http_transfer_fail_running(client, -ENOMEM);
    }
    /* The loop may have been busy for long, and libcurl may miss that a connection has ended. */
    if (client->must_collect)
        ph_http_hangups_collect(client);
    client->must_collect = false;
    ph_cancel(loop, &client->turn); /* this is the turn that the launches asked for */
    act(client, CURL_SOCKET_TIMEOUT, 0);
}

static void on_ready(struct ph_loop *loop, void *data)
{
    (void)loop;
    const struct ph_http_socket *socket = data;
    unsigned ready = socket->watch.ready;
    act(socket->client, socket->fd,
        (ready & PH_READABLE ? CURL_CSELECT_IN : 0) | (ready & PH_WRITABLE ? CURL_CSELECT_OUT : 0));
}

/* ---- libcurl's callbacks. If one returned an error, every transfer would wait for ever. ---- */

static int set_timer(CURLM *multi, long milliseconds, void *data)
{
    (void)multi;
    struct ph_http_client *client = data;
    /* The Node modes' timers may fire up to a millisecond early by libcurl's finer clock.
     * A simulated world's time is not libcurl's at all, and its peers are the script's own. */
    if (milliseconds <= 0 || client->loop->world->simulated)
        ph_timer_stop(client->loop, &client->timer);
    else if (ph_timer_start(client->loop, &client->timer, (milliseconds + 1) * PH_MS))
        ph_http_client_lack_memory(client);
    if (milliseconds == 0)
        ph_http_client_wake(client);
    return 0;
}

/* ---- Life ---- */

static void release_client(struct ph_loop *loop, struct ph_attachment *attachment)
{
    struct ph_http_client *client = PH_CONTAINER(attachment, struct ph_http_client, attachment);
    ph_http_transfer_free_all(client);
    ph_curl.multi_cleanup(client->multi);
    ph_http_client_free_sockets(client);
    ph_cancel(loop, &client->turn);
    ph_timer_stop(loop, &client->timer);
    if (client->trust.fd >= 0)
        close(client->trust.fd);
    free(client);
}

/* Past these, requests wait their turn instead of failing for want of descriptors. */
static void set_limits(struct ph_http_client *client)
{
    struct rlimit files = {1024, 1024};
    getrlimit(RLIMIT_NOFILE, &files);
    rlim_t running = files.rlim_cur / 2 + 1, lookups = files.rlim_cur / 16 + 1;
    client->running_limit = running < MAX_RUNNING ? running : MAX_RUNNING;
    client->lookup_limit = lookups < MAX_LOOKUPS ? lookups : MAX_LOOKUPS;
}

static bool environment_has_proxy(void)
{
    return getenv("http_proxy") || getenv("https_proxy") || getenv("HTTPS_PROXY") ||
           getenv("all_proxy") || getenv("ALL_PROXY");
}

int ph_http_client_of(struct ph_loop *loop, struct ph_http_client **result)
{
    struct ph_attachment *attachment = ph_loop_attachment(loop, release_client);
    if (attachment) {
        *result = PH_CONTAINER(attachment, struct ph_http_client, attachment);
        return 0;
    }
    if (!ph_curl_open())
        return -ELIBACC;
    struct ph_http_client *client = calloc(1, sizeof(*client));
    if (!client || !(client->multi = ph_curl.multi_init())) {
        free(client);
        return -ENOMEM;
    }
    client->loop = loop;
    client->on_ready = on_ready;
    client->trust.fd = client->hangups_fd = -1;
    client->has_proxy = environment_has_proxy();
    set_limits(client);
    ph_list_init(&client->hung_up);
    ph_list_init(&client->waiting);
    ph_list_init(&client->running);
    ph_list_init(&client->spare);
    ph_list_init(&client->sharing);
    ph_list_init(&client->roused);
    ph_task_init(&client->turn, take_turn, client);
    ph_unref(loop, &client->turn);
    ph_timer_init(&client->timer, take_turn, client);
    ph_unref(loop, &client->timer.task);

    ph_curl.multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, ph_http_client_watch_socket);
    ph_curl.multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    ph_curl.multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    ph_curl.multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    ph_curl.multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)client->running_limit);

    client->attachment.release = release_client;
    ph_list_append(&loop->attachments, &client->attachment.link);
    *result = client;
    return 0;
}
