#include "daemon/control/control.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "daemon/control/requests.h"
#include "daemon/status/table.h"
#include "daemon/store/sign_in.h"
#include "daemon/util/limits.h"

#define ACCEPT_PAUSE (100 * PH_MS)

/* ---- Answering ---- */

static void hang_up(struct ph_control_client *client)
{
    ph_control_abandon(client);
    ph_watch_stop(client->control->jobs->loop, &client->watch);
    close(client->fd);
    ph_unlink(&client->link);
    ph_buffer_free(&client->in);
    ph_buffer_free(&client->out);
    free(client);
}

static void watch(struct ph_control_client *client, bool writing)
{
    struct ph_loop *loop = client->control->jobs->loop;
    unsigned events = (client->half_closed ? 0 : PH_READABLE) | (writing ? PH_WRITABLE : 0);
    if (events)
        ph_watch_start(loop, &client->watch, events);
    else
        ph_watch_stop(loop, &client->watch);
}

struct ph_buffer *ph_reply_line(struct ph_control_client *client, enum ph_control_tag tag)
{
    ph_buffer_add(&client->out, &(char){(char)tag}, 1);
    watch(client, true);
    return &client->out;
}

void ph_reply_end(struct ph_control_client *client, int status)
{
    ph_buffer_format(ph_reply_line(client, PH_CONTROL_EXIT), "%d\n", status);
    client->answered = true;
}

void ph_reply_refuse(struct ph_control_client *client, int status, const char *why)
{
    struct ph_buffer *out = ph_reply_line(client, PH_CONTROL_STDERR);
    ph_buffer_text(out, "phased: ");
    ph_buffer_escape(out, why, strlen(why), PH_ESCAPE_CONTROLS);
    ph_buffer_text(out, "\n");
    ph_reply_end(client, status);
}

/* ---- Requests ---- */

/* Frees the text, whose lines all end. */
static void answer(struct ph_control_client *client, int status, struct ph_buffer *text)
{
    for (const char *line = text->bytes, *end; (end = strchr(line, '\n')); line = end + 1)
        ph_buffer_add(ph_reply_line(client, status ? PH_CONTROL_STDERR : PH_CONTROL_STDOUT), line,
                      (size_t)(end + 1 - line));
    ph_reply_end(client, status);
    ph_buffer_free(text);
}

static void give_link(struct ph_control_client *client)
{
    const struct ph_control *control = client->control;
    struct ph_problem problem;
    char *link = NULL;
    if (!control->status->address)
        ph_problem(&problem, "the dashboard needs a listener: add `listen: 127.0.0.1:9464` at the "
                             "top of the config, and reload");
    else if (control->jobs->config->dashboard == PH_DASHBOARD_OFF)
        ph_problem(&problem, PH_DASHBOARD_IS_OFF);
    else
        link = ph_sign_in_link(&control->state->store, control->status->address, &problem);
    if (!link) {
        ph_reply_refuse(client, 1, problem.text);
        return;
    }
    PH_BUFFER_TEXTS(ph_reply_line(client, PH_CONTROL_STDOUT), link, "\n");
    ph_reply_end(client, 0);
    free(link);
}

static void obey(struct ph_control_client *client, json_t *request)
{
    struct ph_control *control = client->control;
    const char *command = "";
    struct ph_buffer text = {0};
    json_unpack(request, "{s:s}", "command", &command);
    if (strcmp(command, "status") == 0) {
        ph_status_describe(control->status, &text);
        answer(client, 0, &text);
    } else if (strcmp(command, "table") == 0) {
        ph_status_tabulate(control->status, &text);
        answer(client, 0, &text);
    } else if (strcmp(command, "open") == 0) {
        give_link(client);
    } else if (strcmp(command, "stop") == 0) {
        client->awaits_stop = true;
        control->stop(control);
    } else if (ph_control_obey(client, command, request)) {
        return;
    } else if (control->jobs->stopping) {
        ph_reply_refuse(client, 1, "the daemon is stopping");
    } else if (strcmp(command, "reload") == 0) {
        answer(client, control->reload(control, &text) ? 0 : 2, &text);
    } else {
        ph_reply_refuse(client, 2, "the daemon does not understand that request");
    }
}

/* Each returns false if the client has gone. */
static bool receive(struct ph_control_client *client)
{
    char chunk[4 * PH_KIB];
    ssize_t size = read(client->fd, chunk, sizeof(chunk));
    if (size < 0)
        return errno == EAGAIN;
    client->half_closed = size == 0;
    if (client->asked || (!size && !client->in.size))
        return client->asked && (size || poll(&(struct pollfd){.fd = client->fd}, 1, 0) == 0);
    ph_buffer_add(&client->in, chunk, (size_t)size);
    if ((client->asked = client->in.size > PH_MAX_CONTROL_REQUEST)) {
        ph_reply_refuse(client, 2, "the request is over the limit of 64 KiB");
    } else if ((client->asked = !size || memchr(chunk, '\n', (size_t)size))) {
        json_t *request = json_loadb(client->in.bytes, client->in.size, 0, NULL);
        obey(client, request);
        json_decref(request);
    }
    return true;
}

static bool transmit(struct ph_control_client *client)
{
    size_t left = client->out.size - client->sent;
    ssize_t size = left ? write(client->fd, client->out.bytes + client->sent, left) : 0;
    if (size < 0)
        return errno == EAGAIN;
    /* Moving the rest up after each write would make a long answer quadratic. */
    if ((client->sent += (size_t)size) >= client->out.size / 2) {
        ph_buffer_drop(&client->out, client->sent);
        client->sent = 0;
    }
    watch(client, client->out.size);
    return client->out.size || !client->answered;
}

static void on_ready(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_control_client *client = data;
    if ((client->watch.ready & PH_READABLE && !receive(client)) || !transmit(client))
        hang_up(client);
}

/* ---- The socket ---- */

static bool is_owner(int fd)
{
    struct ucred peer;
    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof(peer)}) == 0 &&
           (peer.uid == geteuid() || peer.uid == 0);
}

static void on_connection(struct ph_loop *loop, void *data)
{
    struct ph_control *control = data;
    int fd = accept4(control->fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (fd < 0 && errno != EAGAIN) {
        ph_watch_stop(loop, &control->watch);
        ph_timer_start(loop, &control->pause, ACCEPT_PAUSE);
    } else if (fd >= 0 && !is_owner(fd)) {
        close(fd);
    } else if (fd >= 0) {
        struct ph_control_client *client = ph_allocate(1, sizeof(*client));
        *client = (struct ph_control_client){control, .fd = fd};
        ph_list_append(&control->clients, &client->link);
        ph_watch_init(&client->watch, fd, on_ready, client);
        ph_watch_start(loop, &client->watch, PH_READABLE);
    }
}

static void accept_again(struct ph_loop *loop, void *data)
{
    struct ph_control *control = data;
    ph_watch_start(loop, &control->watch, PH_READABLE);
}

bool ph_control_open(struct ph_control *control, struct ph_problem *problem)
{
    struct sockaddr_un address = ph_store_address(control->state->store.folder);
    ph_list_init(&control->clients);
    ph_timer_init(&control->pause, accept_again, control);
    unlinkat(control->state->store.folder, PH_SOCKET_NAME, 0);
    control->fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    /* Linux gives the socket's file the mode that the socket has when it is bound. */
    if (control->fd < 0 || fchmod(control->fd, 0600) != 0 ||
        bind(control->fd, (struct sockaddr *)&address, sizeof(address)) != 0 ||
        listen(control->fd, SOMAXCONN) != 0)
        return ph_problem(problem, "cannot make the control socket in %s: %s",
                          control->jobs->config->state, strerror(errno));
    ph_watch_init(&control->watch, control->fd, on_connection, control);
    accept_again(control->jobs->loop, control);
    return true;
}

void ph_control_shut(struct ph_control *control)
{
    if (control->fd < 0)
        return;
    ph_timer_stop(control->jobs->loop, &control->pause);
    ph_watch_stop(control->jobs->loop, &control->watch);
    unlinkat(control->state->store.folder, PH_SOCKET_NAME, 0);
    close(control->fd);
}

void ph_control_close(struct ph_control *control, bool state_lost)
{
    struct ph_link *clients = &control->clients;
    for (struct ph_link *link = clients->next, *next; link && link != clients; link = next) {
        struct ph_control_client *client = PH_CONTAINER(link, struct ph_control_client, link);
        next = link->next;
        bool awaits = client->awaits_stop && !client->answered;
        if (awaits && state_lost)
            ph_reply_refuse(
                client, 1,
                "the daemon stopped without saving its state; its log says what was lost");
        else if (awaits)
            ph_reply_end(client, 0);
        transmit(client);
        hang_up(client);
    }
}
