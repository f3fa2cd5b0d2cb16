/* The other end of the control socket. */
#ifndef PH_DAEMON_CONTROL_CLIENT_H
#define PH_DAEMON_CONTROL_CLIENT_H

#include <jansson.h>

/* Asks the daemon of that config, prints its answer, and returns the status to exit with. */
int ph_control_ask(const char *config_path, const json_t *request);

/* Its two steps. The first prints why it gives NULL, and the second is silent about no daemon. */
enum { PH_CONTROL_NO_DAEMON = -1 };
struct ph_config *ph_control_locate(const char *config_path);
int ph_control_try(const char *folder, const json_t *request);

#endif
