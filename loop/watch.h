/* What a tool may ask about a watch. */
#ifndef PH_LOOP_WATCH_H
#define PH_LOOP_WATCH_H

#include <poll.h>

#include "phased.h"

/* Its descriptor, and the events that it was last started for. */
struct pollfd ph_watch_pollfd(const struct ph_watch *watch);

#endif
