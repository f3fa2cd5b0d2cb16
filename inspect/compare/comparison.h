/* What each mode did, and the words for it. */
#ifndef PH_INSPECT_COMPARE_COMPARISON_H
#define PH_INSPECT_COMPARE_COMPARISON_H

#include "inspect/compare/history.h"
#include "inspect/compare/lines.h"
#include "inspect/simulation/fork_server.h"

struct ph_column {
    const struct ph_mode *mode;
    struct ph_lines lines;
    struct ph_buffer errors, trace;
    int status;
    bool endless, has_choices;
    size_t steps;      /* its callbacks and lines, as a measure of its length */
    char lacks[64];    /* a global or module that the program uses and this mode has not */
    char *other_order; /* how another legal order comes about; NULL if none was found */
    char *explanation; /* of the first difference; may be NULL */
};

struct ph_comparison {
    const struct ph_simulation *simulation;
    uint64_t timeout;
    uint32_t seed;
    bool searches;                        /* for a second legal order */
    const struct ph_trace_format *format; /* may be NULL */
    int trace_fd;
    struct ph_column columns[PH_MODE_COUNT]; /* the caller sets each mode */
    size_t count;

    bool same;
    size_t first_difference; /* the first line that differs; SIZE_MAX if the output is the same */
    char refusal[512];
};

/* explain.c: why this mode printed line `index` rather than `rival`'s, for free(). May be NULL. */
char *ph_explain(const struct ph_column *column, const struct ph_column *rival, size_t index);

/* rules.c: what lets one callback go before another that was waiting, as the end of a sentence. */
const char *ph_rule(const struct ph_mode *mode, const struct ph_history_entry *first,
                    const struct ph_history_entry *second);

/* verdict.c: whether the modes agree, and what else to say of one, each as a further line. */
struct ph_buffer ph_comparison_verdict(const struct ph_comparison *comparison);
void ph_column_add_failure(struct ph_buffer *out, const struct ph_column *column);
void ph_column_add_other_order(struct ph_buffer *out, const struct ph_column *column);

/* report.c */
void ph_comparison_print(const struct ph_comparison *comparison);
void ph_comparison_print_json(const struct ph_comparison *comparison);

#endif
