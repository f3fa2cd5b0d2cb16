/* What the dashboard's routes share: their arguments and their headers. */
#ifndef PH_DAEMON_HTTP_DASHBOARD_REPLY_H
#define PH_DAEMON_HTTP_DASHBOARD_REPLY_H

#include "daemon/http/route.h"

#define PH_HTML "text/html; charset=utf-8"
#define PH_JSON "application/json"

/* A value from the query, or "". */
const char *ph_argument(const struct ph_route_request *request, const char *name);

/* 0 unless it is a positive number. */
int64_t ph_number_argument(const struct ph_route_request *request, const char *name);

enum MHD_Result ph_reply_text(const struct ph_route_request *request, unsigned status,
                              const char *text);

/* Answers 200. A page may then load nothing from elsewhere, and no other site may frame it. */
enum MHD_Result ph_reply_with(const struct ph_route_request *request, const char *type,
                              const char *bytes, size_t size);

#endif
