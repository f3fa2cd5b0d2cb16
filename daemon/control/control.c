#include "daemon/control/control.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "daemon/control/protocol.h"
#include "daemon/jobs/queue.h"
#include "daemon/status/table.h"
#include "daemon/util/limits.h"

#define ACCEPT_PAUSE (100 * PH_MS)

struct control_client {
    struct ph_control *control;
    struct ph_link link;
    struct ph_watch watch;
    int fd;
    struct ph_buffer in, out;
    size_t sent, dropped; /* bytes of `out`; lines */
    bool asked, answered, awaits_stop;
    bool half_closed; /* it sends no more, but may still be reading */

    struct ph_job_run *run;
    struct ph_subscriber subscriber; /* while there is a run */
    struct ph_state_waiter saved;
    int status;
};

/* ---- Answering ---- */

static void hang_up(struct control_client *client)
{
    if (client->run)
        ph_unlink(&client->subscriber.link);
    if (ph_linked(&client->saved.link))
        ph_unlink(&client->saved.link);
    ph_watch_stop(client->control->jobs->loop, &client->watch);
    close(client->fd);
    ph_unlink(&client->link);
    ph_buffer_free(&client->in);
    ph_buffer_free(&client->out);
    free(client);
}

static void watch(struct control_client *client, bool writing)
{
    struct ph_loop *loop = client->control->jobs->loop;
    unsigned events = (client->half_closed ? 0 : PH_READABLE) | (writing ? PH_WRITABLE : 0);
    if (events)
        ph_watch_start(loop, &client->watch, events);
    else
        ph_watch_stop(loop, &client->watch);
}

/* Begins a line of the answer. */
static struct ph_buffer *line_for(struct control_client *client, enum ph_control_tag tag)
{
    ph_buffer_add(&client->out, &(char){(char)tag}, 1);
    watch(client, true);
    return &client->out;
}

static void finish(struct control_client *client, int status)
{
    ph_buffer_format(line_for(client, PH_CONTROL_EXIT), "%d\n", status);
    client->answered = true;
}

static void refuse(struct control_client *client, int status, const char *why)
{
    struct ph_buffer *out = line_for(client, PH_CONTROL_STDERR);
    ph_buffer_text(out, "phased: ");
    ph_buffer_escape(out, why, strlen(why), PH_ESCAPE_CONTROLS);
    ph_buffer_text(out, "\n");
    finish(client, status);
}

/* ---- run ---- */

static void on_line(struct ph_subscriber *self, const struct ph_job_run *run,
                    const struct ph_line *line)
{
    struct control_client *client = PH_CONTAINER(self, struct control_client, subscriber);
    if (run != client->run)
        return;
    if (client->out.size - client->sent >= PH_MAX_CONTROL_BACKLOG) {
        client->dropped++;
        return;
    }
    struct ph_buffer *out =
        line_for(client, line->fd == STDOUT_FILENO ? PH_CONTROL_STDOUT : PH_CONTROL_STDERR);
    ph_buffer_add(out, line->bytes, line->size);
    ph_buffer_text(out, "\n");
}

static void on_saved(struct ph_state_waiter *waiter)
{
    struct control_client *client = PH_CONTAINER(waiter, struct control_client, saved);
    finish(client, client->status);
}

static void on_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    struct control_client *client = PH_CONTAINER(self, struct control_client, subscriber);
    const struct ph_daemon_job *job = end->run->job;
    const struct ph_run_outcome *outcome = end->outcome;
    if (end->run != client->run)
        return;
    if (client->dropped)
        ph_buffer_format(
            line_for(client, PH_CONTROL_STDERR),
            "phased: %zu lines were left out, past the limit of %d MiB of unread output\n",
            client->dropped, PH_MAX_CONTROL_BACKLOG / PH_MIB);
    if (outcome->warning)
        ph_buffer_format(line_for(client, PH_CONTROL_STDERR), "phased: %s: %s\n", job->name,
                         outcome->warning);
    if (!outcome->ok)
        ph_buffer_format(line_for(client, PH_CONTROL_STDERR), "phased: %s failed: %s\n", job->name,
                         outcome->result);
    else if (job->spec && job->spec->kind->describe)
        job->spec->kind->describe(job->spec, outcome, line_for(client, PH_CONTROL_STDOUT));
    ph_unlink(&self->link);
    client->run = NULL;
    client->status = outcome->status;
    ph_state_await(client->control->state, &client->saved);
}

static bool are_words(const json_t *args)
{
    for (size_t i = 0; i < json_array_size(args); i++)
        if (!json_is_string(json_array_get(args, i)))
            return false;
    return json_is_array(args);
}

static void run_job(struct control_client *client, const char *name, json_t *args)
{
    struct ph_control *control = client->control;
    struct ph_problem problem;
    const struct ph_spec *spec = ph_config_job(control->jobs->config, name, &problem);
    if (!spec || (args && (!are_words(args) || !spec->kind->is_script))) {
        refuse(client, 2, spec ? "that needs a job with a `script` or `file`" : problem.text);
        return;
    }
    struct ph_daemon_job *job = ph_job_find(control->jobs, name);
    enum ph_admission admission = ph_queue_admit(job, PH_CAUSE_MANUAL, 0);
    if (admission != PH_ADMITTED) {
        refuse(client, 1,
               admission == PH_BUSY ? "that job has no trigger, and is already running"
                                    : PH_QUEUE_IS_FULL);
        return;
    }
    client->run = ph_queue_add(job, PH_CAUSE_MANUAL, NULL);
    ph_jobs_subscribe(control->jobs, &client->subscriber);
    client->run->args = json_incref(args);
}

/* ---- Requests ---- */

/* Frees the text, whose lines all end. */
static void answer(struct control_client *client, int status, struct ph_buffer *text)
{
    for (const char *line = text->bytes, *end; (end = strchr(line, '\n')); line = end + 1)
        ph_buffer_add(line_for(client, status ? PH_CONTROL_STDERR : PH_CONTROL_STDOUT), line,
                      (size_t)(end + 1 - line));
    finish(client, status);
    ph_buffer_free(text);
}

static void obey(struct control_client *client, json_t *request)
{
    struct ph_control *control = client->control;
    const char *command = "", *job = NULL;
    json_t *args = NULL;
    struct ph_buffer text = {0};
    json_unpack(request, "{s:s, s?s, s?o}", "command", &command, "job", &job, "args", &args);
    if (strcmp(command, "status") == 0) {
        ph_status_describe(control->status, &text);
        answer(client, 0, &text);
    } else if (strcmp(command, "table") == 0) {
        ph_status_tabulate(control->status, &text);
        answer(client, 0, &text);
    } else if (strcmp(command, "stop") == 0) {
        client->awaits_stop = true;
        control->stop(control);
    } else if (control->jobs->stopping) {
        refuse(client, 1, "the daemon is stopping");
    } else if (strcmp(command, "reload") == 0) {
        answer(client, control->reload(control, &text) ? 0 : 2, &text);
    } else if (strcmp(command, "run") == 0 && job) {
        run_job(client, job, args);
    } else {
        refuse(client, 2, "the daemon does not understand that request");
    }
}

/* Each returns false if the client has gone. */
static bool receive(struct control_client *client)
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
        refuse(client, 2, "the request is over the limit of 64 KiB");
    } else if ((client->asked = !size || memchr(chunk, '\n', (size_t)size))) {
        json_t *request = json_loadb(client->in.bytes, client->in.size, 0, NULL);
        obey(client, request);
        json_decref(request);
    }
    return true;
}

static bool transmit(struct control_client *client)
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
    struct control_client *client = data;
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
        struct control_client *client = ph_allocate(1, sizeof(*client));
        *client = (struct control_client){control, .fd = fd,
                                          .subscriber = {.on_line = on_line, .on_end = on_end},
                                          .saved.on_saved = on_saved};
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
        struct control_client *client = PH_CONTAINER(link, struct control_client, link);
        next = link->next;
        if (client->awaits_stop && state_lost)
            refuse(client, 1,
                   "the daemon stopped without saving its state; its log says what was lost");
        else if (client->awaits_stop)
            finish(client, 0);
        transmit(client);
        hang_up(client);
    }
}
