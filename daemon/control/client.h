/* The other end of the control socket. */
#ifndef PH_DAEMON_CONTROL_CLIENT_H
#define PH_DAEMON_CONTROL_CLIENT_H

#include <jansson.h>

/* Asks the daemon of that config, prints its answer, and returns the status to exit with. */
int ph_control_ask(const char *config_path, const json_t *request);

#endif
