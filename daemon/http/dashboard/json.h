/* The pieces of JSON that the overview and a job's details share. page/types.d.ts has their shape.
 */
#ifndef PH_DAEMON_HTTP_DASHBOARD_JSON_H
#define PH_DAEMON_HTTP_DASHBOARD_JSON_H

#include "daemon/http/dashboard/view.h"

/* Each adds a member. NULL is "". */
void ph_json_text(struct ph_buffer *out, const char *key, const char *text);
void ph_json_number(struct ph_buffer *out, const char *key, int64_t number);
void ph_json_flag(struct ph_buffer *out, const char *key, bool flag);
void ph_json_duration(struct ph_buffer *out, const char *key, uint64_t nanoseconds);
/* With "[" or "{", for the caller to close. An array's item has NULL for its key. */
void ph_json_open(struct ph_buffer *out, const char *key, const char *bracket);

/* A view that has begun the object that every answer is, and the end of that object. */
struct ph_view *ph_json_begin(struct ph_route_request *request, bool signed_in);
void ph_json_end(struct ph_buffer *out, const struct ph_database *database);

/* The members of a Job. */
void ph_json_job(struct ph_buffer *out, const struct ph_daemon_job *job);

/* The member `runs`. Returns the id of the first, or 0. */
int64_t ph_json_runs(struct ph_buffer *out, struct ph_database *database,
                     struct ph_history_filter filter);

/* A member with the uptime of a period, as text. */
void ph_json_uptime(struct ph_buffer *out, const char *key, struct ph_history_period sum);

#endif
