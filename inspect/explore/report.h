/* What explore found, in each of its formats. */
#ifndef PH_INSPECT_EXPLORE_REPORT_H
#define PH_INSPECT_EXPLORE_REPORT_H

#include "inspect/explore/failures.h"

/* `replay_tail` is what follows the ID in a command that replays a schedule. */

/* ---- report.c ---- */

void ph_report_print(const struct ph_failures *failures, const char *replay_tail);

/* Appends the lines about one failure, from its cause to its replay. */
void ph_report_failure(const struct ph_failures *failures, const struct ph_failure *failure,
                       const char *replay_tail, struct ph_buffer *out);

const char *ph_report_why_incomplete(const struct ph_search *search);

/* ---- excerpts.c ---- */

/* Appends what the run printed, less the middle of a long text. `cause` is NULL if it passed. */
void ph_report_output(const struct ph_failures *failures, const struct ph_search_outcome *outcome,
                      const struct ph_cause *cause, struct ph_buffer *out);

/* ---- json.c ---- */

void ph_report_print_json(const struct ph_failures *failures);

/* ---- junit.c ---- */

/* Appends one <testsuite> element. `error` says why it is no success although no test fails. */
void ph_report_junit(const struct ph_failures *failures, const char *replay_tail, const char *error,
                     struct ph_buffer *out);

/* The same for a file that could not be searched. */
void ph_report_junit_refusal(const char *file, const char *reason, struct ph_buffer *out);

#endif
