/* systemd's notification protocol. With no $NOTIFY_SOCKET, these do nothing. */
#ifndef PH_DAEMON_SYSTEMD_H
#define PH_DAEMON_SYSTEMD_H

#include "phased.h"

/* Sends KEY=value lines. */
void ph_systemd_notify(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* If a watchdog is asked for, feeds it from the loop, so that a loop that hangs is noticed. */
void ph_systemd_feed_watchdog(struct ph_loop *loop, struct ph_timer *timer);

#endif
