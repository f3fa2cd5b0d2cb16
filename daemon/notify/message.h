/* What channels are told, and how that is fitted into their formats as plain text. */
#ifndef PH_DAEMON_NOTIFY_MESSAGE_H
#define PH_DAEMON_NOTIFY_MESSAGE_H

#include "daemon/jobs/job.h"

enum ph_news { PH_NEWS_FAILURE, PH_NEWS_REMINDER, PH_NEWS_RECOVERY, PH_NEWS_CLOSED };

/* What follows the job's name in a message or an alert. For free(). */
char *ph_message_sentence(const struct ph_daemon_job *job, enum ph_news news,
                          const struct ph_run_outcome *outcome);

/* The event that is saved, as JSON in a jansson string. */
json_t *ph_message_event(const struct ph_daemon_job *job, enum ph_news news,
                         const struct ph_run_outcome *outcome, const char *output);

/* A saved event, read again. Its text is valid UTF-8 and never NULL. */
struct ph_message {
    const char *json; /* borrowed from the event */
    json_t *fields;
    const char *id, *incident, *job, *text, *output, *host, *time;
    bool is_recovery;
    bool is_last; /* of its incident */
};

struct ph_message ph_message_open(const json_t *event);
void ph_message_close(struct ph_message *message);

/* What stands for a byte in some format, or NULL if it stands for itself. */
typedef const char *(*ph_escaper)(char byte);

/* Adds the text's start, in at most `max` bytes once it is escaped. `escape` may be NULL. */
void ph_message_add_start(struct ph_buffer *out, const char *text, size_t max, ph_escaper escape);

/* Adds what happened, where and when, and as much of the output's end as fits in `max` bytes. */
void ph_message_add_body(struct ph_buffer *out, const struct ph_message *message, size_t max,
                         ph_escaper escape);

/* Adds a header's value, as RFC 2047 words with `fold` between them unless it is plain ASCII. */
void ph_message_add_header(struct ph_buffer *out, const char *text, const char *fold);

#endif
