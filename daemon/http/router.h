/* The route table, as libmicrohttpd's callbacks. */
#ifndef PH_DAEMON_HTTP_ROUTER_H
#define PH_DAEMON_HTTP_ROUTER_H

#include "daemon/http/route.h"

enum MHD_Result ph_router_handle(void *site, struct MHD_Connection *connection, const char *path,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *size, void **context);
void ph_router_completed(void *unused, struct MHD_Connection *connection, void **context,
                         enum MHD_RequestTerminationCode code);

#endif
