/* The answers below /api/, which api.c lets only the right people have. */
#ifndef PH_DAEMON_HTTP_DASHBOARD_ANSWERS_H
#define PH_DAEMON_HTTP_DASHBOARD_ANSWERS_H

#include "daemon/http/dashboard/json.h"

/* Each goes on from ph_json_begin(). */
enum MHD_Result ph_show_overview(struct ph_view *view);
enum MHD_Result ph_show_job(struct ph_view *view, struct ph_daemon_job *job);

/* Has a script run with a trace, unless it already does. */
bool ph_trace_job(const struct ph_site *site, struct ph_daemon_job *job,
                  struct ph_problem *problem);

/* Adds the member `trace`, with a token that opens the job's last trace, if it has one. */
void ph_json_trace(struct ph_buffer *out, const struct ph_site *site,
                   const struct ph_daemon_job *job);

#endif
