/* Why a run failed, as far as what it printed can tell. */
#ifndef PH_INSPECT_EXPLORE_CAUSES_H
#define PH_INSPECT_EXPLORE_CAUSES_H

#include "inspect/explore/outcome.h"

/* A part of an outcome's output. It is empty if `size` is 0. */
struct ph_span {
    const char *bytes;
    size_t size;
};

#define PH_SPAN(span) (int)(span).size, (span).size ? (span).bytes : "" /* for "%.*s" */

static inline struct ph_span ph_span_of(const struct ph_buffer *buffer)
{
    return (struct ph_span){buffer->bytes, buffer->size};
}

/* Takes the first line off `text`. Returns false if there is none. */
bool ph_take_line(struct ph_span *text, struct ph_span *line);

/* Whether the line has a word such as "error" or "failed". */
bool ph_line_tells_of_failure(struct ph_span line);

/* Whether it is a line of a stack, for a function of phased's own. */
bool ph_line_is_our_frame(struct ph_span line);

struct ph_cause {
    uint64_t key;           /* the same for failures that are reported as one */
    const char *test;       /* its title, or NULL if no test is charged with it */
    bool cut_off;           /* it is the run's hang or crash */
    struct ph_span message; /* in one line; may be empty */
    struct ph_span site;    /* "file:line" of the user's, or else of a library; may be empty */
    struct ph_span errors;  /* the part of stderr that is about it */
    struct ph_span error;   /* in that, from the error's first line to the line with its site */
};

/* Steps through the causes of an outcome: one for each failed test, or else one for the program. */
struct ph_cause_reader {
    const struct ph_search_outcome *outcome;
    size_t at, errors_at;
    bool has_test, ended;
};

bool ph_next_cause(struct ph_cause_reader *reader, struct ph_cause *cause);

/* The file call behind an error that has no site, or NULL. The outcome must have been explained. */
const char *ph_cause_failed_call(const struct ph_cause *cause,
                                 const struct ph_search_outcome *outcome);

/* Steps through what a hang waits for, with `*at` 0 at first. Returns NULL after the last. */
const char *ph_cause_next_wait(const struct ph_cause *cause,
                               const struct ph_search_outcome *outcome, size_t *at);

/* The same for the "file:line" of each await at which it is stuck, the latest first. */
const char *ph_cause_next_await(const struct ph_cause *cause,
                                const struct ph_search_outcome *outcome, size_t *at);

/* Whether its words suggest that something only took too long. */
bool ph_cause_tells_of_timeout(const struct ph_cause *cause);

/* A key for a line, in which numbers do not count. */
uint64_t ph_cause_key_add(uint64_t key, struct ph_span line);

#endif
