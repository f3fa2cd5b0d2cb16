#include "daemon/notify/outbox.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/jobs/notice.h"
#include "daemon/jobs/subscriber.h"
#include "daemon/log/mask.h"
#include "daemon/notify/delivery.h"
#include "daemon/notify/services.h"
#include "daemon/time/duration.h"
#include "daemon/util/limits.h"

#define FIRST_RETRY PH_SECOND
#define LIFETIME_MS ((int64_t)(PH_DAY / PH_MS))

/* After so many rejections, a message no longer holds up a later one about its job. */
enum { MAX_REJECTIONS = 4, MAX_REASON_BYTES = 300 };

/* The messages about one job, of which there is at least one. */
struct backlog {
    struct ph_link link, notices;
    json_t *job;
    size_t count;
};

struct outbox {
    struct ph_link link;
    struct ph_jobs *jobs;
    json_t *channel;
    uint64_t fingerprint;
    struct ph_link backlogs; /* the first one's first message goes next */
    struct ph_table by_job;

    struct ph_timer timer;
    struct ph_delivery delivery;
    bool sending;
    unsigned failures; /* in a row */
    /* On the monotonic clock. */
    uint64_t not_before;
    uint64_t booked; /* until when the requests so far have used up the rate */
};

static struct outbox *outbox_at(struct ph_link *link)
{
    return PH_CONTAINER(link, struct outbox, link);
}

static struct ph_notice *notice_at(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_notice, in_outbox);
}

static struct backlog *first_backlog(struct outbox *outbox)
{
    return PH_CONTAINER(outbox->backlogs.next, struct backlog, link);
}

static const char *name_of(const struct outbox *outbox)
{
    return json_string_value(outbox->channel);
}

static const struct ph_channel *channel_of(const struct outbox *outbox)
{
    return ph_table_get(&outbox->jobs->config->channels_by_name, name_of(outbox));
}

/* ---- The queue ---- */

static void forget(struct outbox *outbox, struct ph_notice *notice)
{
    const char *job = json_string_value(notice->record.job);
    struct backlog *backlog = ph_table_get(&outbox->by_job, job);
    ph_unlink(&notice->in_outbox);
    if (!--backlog->count) {
        ph_table_remove(&outbox->by_job, job);
        ph_unlink(&backlog->link);
        json_decref(backlog->job);
        free(backlog);
    }
    ph_notice_free(notice);
}

static void release(struct outbox *outbox, struct ph_notice *notice)
{
    PH_PUBLISH(outbox->jobs, on_release_notice, notice);
    forget(outbox, notice);
}

static void give_up(struct outbox *outbox, struct ph_notice *notice, const char *why)
{
    struct ph_message message = ph_message_open(notice->record.event);
    outbox->jobs->dropped_alerts++;
    ph_log(outbox->jobs->log, PH_ERROR, json_string_value(notice->record.job),
           "gave up on a message to %s, because %s. It said: %s", name_of(outbox), why,
           message.text);
    ph_message_close(&message);
    release(outbox, notice);
}

static void enqueue(struct outbox *outbox, struct ph_notice *notice)
{
    const char *job = json_string_value(notice->record.job);
    struct backlog *backlog = ph_table_get(&outbox->by_job, job);
    if (!backlog) {
        backlog = ph_allocate(1, sizeof(*backlog));
        backlog->job = json_incref(notice->record.job);
        ph_list_init(&backlog->notices);
        ph_list_append(&outbox->backlogs, &backlog->link);
        ph_table_set(&outbox->by_job, job, backlog);
    }
    ph_list_append(&backlog->notices, &notice->in_outbox);
    backlog->count++;
}

/* The first may be under way. The next two go, so that failures and recoveries still alternate. */
static void trim(struct outbox *outbox, struct backlog *backlog)
{
    if (backlog->count <= PH_MAX_NOTICES)
        return;
    for (int i = 0; i < 2; i++)
        give_up(outbox, notice_at(backlog->notices.next->next),
                "too many about this job are waiting");
}

/* ---- Sending ---- */

static void plan(struct outbox *outbox)
{
    if (outbox->sending || outbox->jobs->stopping || ph_list_empty(&outbox->backlogs))
        return;
    uint64_t now = ph_now(CLOCK_MONOTONIC);
    /* Timers count whole milliseconds, so one more keeps this from being early. */
    ph_timer_start(outbox->jobs->loop, &outbox->timer,
                   outbox->not_before > now ? outbox->not_before - now + PH_MS : 0);
}

static void send_next(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct outbox *outbox = data;
    if (outbox->jobs->stopping)
        return;
    const struct ph_channel *channel = channel_of(outbox);
    struct ph_message message =
        ph_message_open(notice_at(first_backlog(outbox)->notices.next)->record.event);
    outbox->sending = true;
    if (channel->type == PH_CHANNEL_EMAIL)
        ph_mail_start(&outbox->delivery, channel, &message);
    else
        ph_post_start(&outbox->delivery, channel, &message);
    ph_message_close(&message);
}

/* Counts a request that has just ended, and returns how long the next must wait. */
static uint64_t pace(struct outbox *outbox, const struct ph_delivery_result *result)
{
    struct ph_rate rate = ph_service_rate(channel_of(outbox));
    uint64_t now = ph_now(CLOCK_MONOTONIC), allowance = rate.burst * rate.interval;
    outbox->booked = MAX(outbox->booked, now) + rate.interval;
    outbox->failures = result->ok ? 0 : outbox->failures + 1;
    uint64_t wait = MAX(outbox->booked - now, allowance) - allowance;
    wait = MAX(wait, result->wait);
    wait = MAX(wait, result->ok ? 0 : ph_back_off(FIRST_RETRY, outbox->failures));
    outbox->not_before = now + wait;
    return wait;
}

/* For free(). It is masked before it is cut, which could leave half of a secret. */
static char *shorten(const char *reason)
{
    struct ph_buffer line = {0};
    char *masked = ph_masked_line(reason);
    ph_message_add_start(&line, masked, MAX_REASON_BYTES, NULL);
    free(masked);
    return line.bytes ? line.bytes : ph_format("%s", "");
}

static void count_failure(struct outbox *outbox, struct ph_notice *notice, bool in_the_way)
{
    int64_t now = ph_wall_ms();
    struct ph_notice_record *record = &notice->record;
    notice->failures++;
    if (!record->first_failure || record->first_failure > now) {
        record->first_failure = now;
        PH_PUBLISH(outbox->jobs, on_keep_notice, notice);
    }
    if (now - record->first_failure >= LIFETIME_MS)
        give_up(outbox, notice, "it has failed for a day");
    else if (in_the_way && notice->failures >= MAX_REJECTIONS)
        give_up(outbox, notice, "it is rejected, and a later one is waiting");
}

static void on_end(struct ph_delivery *delivery, const struct ph_delivery_result *result)
{
    struct outbox *outbox = PH_CONTAINER(delivery, struct outbox, delivery);
    struct ph_log *log = outbox->jobs->log;
    struct backlog *backlog = first_backlog(outbox);
    struct ph_notice *notice = notice_at(backlog->notices.next);
    const char *job = json_string_value(backlog->job);
    outbox->sending = false;
    ph_unlink(&backlog->link);
    ph_list_append(&outbox->backlogs, &backlog->link);
    uint64_t wait = pace(outbox, result);
    notice->tried = ph_now(CLOCK_MONOTONIC);
    free(notice->error);
    notice->error = shorten(result->reason);
    if (!result->ok) {
        ph_log(log, PH_WARNING, job, "cannot notify %s: %s; retrying in %s", name_of(outbox),
               notice->error, ph_duration_format(wait).text);
        count_failure(outbox, notice, result->rejected && backlog->count > 1);
    } else {
        bool warns = *notice->error;
        ph_log(log, warns ? PH_WARNING : PH_INFO, job, "notified %s%s%s", name_of(outbox),
               warns ? ", but " : "", notice->error);
        release(outbox, notice);
    }
    plan(outbox);
}

static void halt(struct outbox *outbox)
{
    if (outbox->sending)
        outbox->delivery.cancel(outbox->delivery.transfer);
    outbox->sending = false;
    ph_timer_stop(outbox->jobs->loop, &outbox->timer);
}

/* ---- All of them ---- */

static struct outbox *outbox_named(struct ph_outboxes *outboxes, const char *channel)
{
    struct outbox *outbox = ph_table_get(&outboxes->by_channel, channel);
    if (outbox)
        return outbox;
    outbox = ph_allocate(1, sizeof(*outbox));
    outbox->jobs = outboxes->jobs;
    ph_record_set(&outbox->channel, channel);
    outbox->fingerprint = channel_of(outbox) ? channel_of(outbox)->fingerprint : 0;
    outbox->delivery = (struct ph_delivery){.loop = outboxes->jobs->loop, .on_end = on_end};
    ph_list_init(&outbox->backlogs);
    ph_timer_init(&outbox->timer, send_next, outbox);
    ph_list_append(&outboxes->list, &outbox->link);
    ph_table_set(&outboxes->by_channel, name_of(outbox), outbox);
    return outbox;
}

/* With no reason to give them up, its messages stay saved. */
static void free_outbox(struct ph_outboxes *outboxes, struct outbox *outbox, const char *why)
{
    halt(outbox);
    while (!ph_list_empty(&outbox->backlogs)) {
        struct ph_notice *notice = notice_at(first_backlog(outbox)->notices.next);
        if (why)
            give_up(outbox, notice, why);
        else
            forget(outbox, notice);
    }
    ph_table_remove(&outboxes->by_channel, name_of(outbox));
    ph_unlink(&outbox->link);
    json_decref(outbox->channel);
    free(outbox);
}

static void take_loaded(struct ph_outboxes *outboxes)
{
    PH_EACH_NOTICE (outboxes->jobs, notice)
        if (!ph_linked(&notice->in_outbox))
            enqueue(outbox_named(outboxes, json_string_value(notice->record.channel)), notice);
}

void ph_outboxes_adopt(struct ph_outboxes *outboxes)
{
    take_loaded(outboxes);
    for (struct ph_link *link = outboxes->list.next, *next; link != &outboxes->list; link = next) {
        struct outbox *outbox = outbox_at(link);
        const struct ph_channel *channel = channel_of(outbox);
        next = link->next;
        if (!channel) {
            free_outbox(outboxes, outbox, "that channel has left the config");
            continue;
        }
        /* Somebody may have just mended it. */
        if (channel->fingerprint != outbox->fingerprint)
            outbox->not_before = outbox->failures = 0;
        outbox->fingerprint = channel->fingerprint;
        plan(outbox);
    }
}

void ph_outboxes_add(struct ph_outboxes *outboxes, const char *channel, json_t *job, json_t *event)
{
    struct ph_jobs *jobs = outboxes->jobs;
    struct outbox *outbox = outbox_named(outboxes, channel);
    struct ph_notice *notice = ph_notice_add(
        jobs, (struct ph_notice_record){jobs->last_notice + 1, json_incref(outbox->channel),
                                        json_incref(job), .event = json_incref(event)});
    PH_PUBLISH(jobs, on_keep_notice, notice);
    enqueue(outbox, notice);
    trim(outbox, ph_table_get(&outbox->by_job, json_string_value(job)));
    if (!ph_task_active(&outbox->timer.task))
        plan(outbox);
}

bool ph_outboxes_have(const struct ph_outboxes *outboxes, const char *channel, const char *job)
{
    const struct outbox *outbox = ph_table_get(&outboxes->by_channel, channel);
    return outbox && ph_table_get(&outbox->by_job, job);
}

static void halt_all(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_outboxes *outboxes = data;
    for (struct ph_link *link = outboxes->list.next; link != &outboxes->list; link = link->next)
        halt(outbox_at(link));
}

void ph_outboxes_stop(struct ph_outboxes *outboxes, uint64_t grace)
{
    ph_timer_start(outboxes->jobs->loop, &outboxes->grace, grace);
}

bool ph_outboxes_are_sending(const struct ph_outboxes *outboxes)
{
    for (struct ph_link *link = outboxes->list.next; link != &outboxes->list; link = link->next)
        if (outbox_at(link)->sending)
            return true;
    return false;
}

void ph_outboxes_open(struct ph_outboxes *outboxes, struct ph_jobs *jobs)
{
    outboxes->jobs = jobs;
    ph_list_init(&outboxes->list);
    ph_timer_init(&outboxes->grace, halt_all, outboxes);
}

void ph_outboxes_close(struct ph_outboxes *outboxes)
{
    take_loaded(outboxes);
    ph_timer_stop(outboxes->jobs->loop, &outboxes->grace);
    for (struct ph_link *link = outboxes->list.next, *next; link != &outboxes->list; link = next) {
        next = link->next;
        free_outbox(outboxes, outbox_at(link), NULL);
    }
}
