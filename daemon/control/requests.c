#include "daemon/control/requests.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/jobs/actions.h"
#include "daemon/util/limits.h"

static struct ph_control_client *client_of(struct ph_subscriber *subscriber)
{
    return PH_CONTAINER(subscriber, struct ph_control_client, subscriber);
}

static void subscribe(struct ph_control_client *client, struct ph_subscriber subscriber)
{
    client->subscriber = subscriber;
    ph_jobs_subscribe(client->control->jobs, &client->subscriber);
}

static void on_saved(struct ph_state_waiter *waiter)
{
    struct ph_control_client *client = PH_CONTAINER(waiter, struct ph_control_client, saved);
    /* The result of a run is worth more to its caller than news of the disk. */
    if (waiter->saved || client->run)
        ph_reply_end(client, client->status);
    else
        ph_reply_refuse(client, 1,
                        "that is done, but a restart would forget it: see the log for why the "
                        "state cannot be saved");
}

static void end_when_saved(struct ph_control_client *client)
{
    ph_control_abandon(client);
    client->saved.on_saved = on_saved;
    ph_state_await(client->control->state, &client->saved);
}

/* ---- Output ---- */

static void send_line(struct ph_control_client *client, enum ph_control_tag tag, const char *bytes,
                      size_t size)
{
    if (client->out.size - client->sent >= PH_MAX_CONTROL_BACKLOG) {
        client->dropped++;
        return;
    }
    struct ph_buffer *out = ph_reply_line(client, tag);
    ph_buffer_add(out, bytes, size);
    ph_buffer_text(out, "\n");
}

static void report_dropped(struct ph_control_client *client)
{
    if (client->dropped)
        ph_buffer_format(
            ph_reply_line(client, PH_CONTROL_STDERR),
            "phased: %zu lines were left out, past the limit of %d MiB of unread output\n",
            client->dropped, PH_MAX_CONTROL_BACKLOG / PH_MIB);
    client->dropped = 0;
}

/* ---- run ---- */

static void on_run_line(struct ph_subscriber *self, const struct ph_job_run *run,
                        const struct ph_line *line)
{
    if (run == client_of(self)->run)
        send_line(client_of(self),
                  line->fd == STDOUT_FILENO ? PH_CONTROL_STDOUT : PH_CONTROL_STDERR, line->bytes,
                  line->size);
}

static void on_run_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    struct ph_control_client *client = client_of(self);
    const struct ph_daemon_job *job = end->run->job;
    const struct ph_run_outcome *outcome = end->outcome;
    if (end->run != client->run)
        return;
    report_dropped(client);
    if (outcome->warning)
        ph_buffer_format(ph_reply_line(client, PH_CONTROL_STDERR), "phased: %s: %s\n", job->name,
                         outcome->warning);
    if (!outcome->ok)
        ph_buffer_format(ph_reply_line(client, PH_CONTROL_STDERR), "phased: %s failed: %s\n",
                         job->name, outcome->result);
    else if (job->spec && job->spec->kind->describe)
        job->spec->kind->describe(job->spec, outcome, ph_reply_line(client, PH_CONTROL_STDOUT));
    client->status = outcome->status;
    end_when_saved(client);
}

static bool are_words(const json_t *args)
{
    for (size_t i = 0; i < json_array_size(args); i++)
        if (!json_is_string(json_array_get(args, i)))
            return false;
    return json_is_array(args);
}

static void run_job(struct ph_control_client *client, json_t *request)
{
    json_t *args = json_object_get(request, "args");
    if (args && (!are_words(args) || !client->job->spec->kind->is_script)) {
        ph_reply_refuse(client, 2, "that needs a job with a `script` or `file`");
        return;
    }
    struct ph_problem problem;
    struct ph_job_run *run = ph_action_run(client->job, &problem);
    if (!run) {
        ph_reply_refuse(client, 1, problem.text);
        return;
    }
    run->args = json_incref(args);
    client->run = run;
    subscribe(client, (struct ph_subscriber){.on_line = on_run_line, .on_end = on_run_end});
}

/* ---- follow ---- */

static void on_followed_start(struct ph_subscriber *self, const struct ph_job_run *run)
{
    struct ph_control_client *client = client_of(self);
    if (!client->run && run->job == client->job)
        client->run = run;
}

static void on_followed_line(struct ph_subscriber *self, const struct ph_job_run *run,
                             const struct ph_line *line)
{
    if (run == client_of(self)->run)
        send_line(client_of(self), PH_CONTROL_STDOUT, line->bytes, line->size);
}

static void on_followed_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    struct ph_control_client *client = client_of(self);
    const struct ph_daemon_job *job = end->run->job;
    if (end->run != client->run)
        return;
    client->run = NULL;
    report_dropped(client);
    ph_buffer_format(ph_reply_line(client, PH_CONTROL_STDERR), "phased: %s ended: %s\n", job->name,
                     end->outcome->result);
    if (client->onward && job->spec && job->spec->service)
        return;
    ph_control_abandon(client);
    ph_reply_end(client, 0);
}

static void on_followed_forget(struct ph_subscriber *self, struct ph_daemon_job *job)
{
    struct ph_control_client *client = client_of(self);
    if (job != client->job)
        return;
    ph_control_abandon(client);
    ph_reply_refuse(client, 1, "the job has left the config");
}

static void follow(struct ph_control_client *client, json_t *request)
{
    int64_t id = json_integer_value(json_object_get(request, "run"));
    client->onward = json_is_true(json_object_get(request, "onward"));
    client->run = ph_history_running(client->job, id);
    if (id && !client->run) {
        ph_reply_end(client, PH_CONTROL_RUN_OVER);
        return;
    }
    struct ph_buffer text = {0};
    if (client->run)
        ph_run_output_text(&client->run->output, &text);
    for (size_t at = 0, size; at < text.size; at += size + 1) {
        const char *line = text.bytes + at, *end = memchr(line, '\n', text.size - at);
        size = end ? (size_t)(end - line) : text.size - at;
        send_line(client, PH_CONTROL_STDOUT, line, size);
    }
    ph_buffer_free(&text);
    client->awaits_stop = true;
    subscribe(client, (struct ph_subscriber){.on_start = on_followed_start,
                                             .on_line = on_followed_line,
                                             .on_end = on_followed_end,
                                             .on_forget = on_followed_forget});
}

/* ---- flush ---- */

/* It outlives a client that hangs up. */
struct ph_control_flush {
    struct ph_history_query query;
    struct ph_control_client *client;
};

/* The client meets any error for itself, when it reads the file. */
static void on_flushed(struct ph_history_query *query, const char *error)
{
    (void)error;
    struct ph_control_flush *flush = PH_CONTAINER(query, struct ph_control_flush, query);
    if (flush->client) {
        flush->client->flush = NULL;
        ph_reply_end(flush->client, 0);
    }
    free(flush);
}

static void flush_history(struct ph_control_client *client, const char *name)
{
    struct ph_history *history = client->control->status->history;
    struct ph_daemon_job *job = name ? ph_table_get(&client->control->jobs->by_name, name) : NULL;
    if (job)
        ph_history_refresh(history, job);
    else if (!name)
        ph_history_refresh_runs(history);
    client->flush = ph_allocate(1, sizeof(*client->flush));
    *client->flush = (struct ph_control_flush){{.done = on_flushed}, client};
    ph_history_ask(history, &client->flush->query);
}

/* ---- pause, resume, restart and kill ---- */

static bool has_ending_run(const struct ph_daemon_job *job)
{
    for (struct ph_link *link = job->running.next; link != &job->running; link = link->next)
        if (ph_run_of(link)->execution->stopping)
            return true;
    return false;
}

static void on_stopped_end(struct ph_subscriber *self, const struct ph_run_end *end)
{
    if (end->run->job == client_of(self)->job && !has_ending_run(end->run->job))
        end_when_saved(client_of(self));
}

/* The answer comes when the runs that it stops have ended. */
static void act(struct ph_control_client *client,
                bool (*action)(struct ph_daemon_job *, struct ph_problem *))
{
    struct ph_problem problem;
    if (!action(client->job, &problem))
        ph_reply_refuse(client, 1, problem.text);
    else if (has_ending_run(client->job))
        subscribe(client, (struct ph_subscriber){.on_end = on_stopped_end});
    else
        end_when_saved(client);
}

/* ---- Any of them ---- */

static const struct request {
    const char *command;
    bool (*action)(struct ph_daemon_job *job, struct ph_problem *problem);
    void (*obey)(struct ph_control_client *client, json_t *request);
} requests[] = {
    {"run", .obey = run_job},
    {"follow", .obey = follow},
    {"pause", .action = ph_action_pause},
    {"resume", .action = ph_action_resume},
    {"restart", .action = ph_action_restart},
    {"kill", .action = ph_action_kill},
};

bool ph_control_obey(struct ph_control_client *client, const char *command, json_t *request)
{
    struct ph_jobs *jobs = client->control->jobs;
    const char *name = json_string_value(json_object_get(request, "job"));
    if (strcmp(command, "flush") == 0) {
        flush_history(client, name);
        return true;
    }
    const struct request *known = requests;
    while (known < requests + PH_COUNT(requests) && strcmp(command, known->command) != 0)
        known++;
    if (!name || known == requests + PH_COUNT(requests))
        return false;
    struct ph_problem problem;
    client->job = ph_config_job(jobs->config, name, &problem) ? ph_job_find(jobs, name) : NULL;
    if (!client->job)
        ph_reply_refuse(client, 2, problem.text);
    else if (known->action)
        act(client, known->action);
    else
        known->obey(client, request);
    return true;
}

void ph_control_abandon(struct ph_control_client *client)
{
    if (ph_linked(&client->subscriber.link))
        ph_unlink(&client->subscriber.link);
    if (ph_linked(&client->saved.link))
        ph_unlink(&client->saved.link);
    if (client->flush)
        client->flush->client = NULL;
}
