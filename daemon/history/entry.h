/* One thing to write to history.db. It owns its text, so that any thread can write it. */
#ifndef PH_DAEMON_HISTORY_ENTRY_H
#define PH_DAEMON_HISTORY_ENTRY_H

#include <jansson.h>

#include "daemon/history/read.h"

struct ph_history_entry {
    enum { PH_ENTRY_RUN, PH_ENTRY_LOST_RUN, PH_ENTRY_PERIOD } type;
    json_t *job, *result;
    struct ph_buffer output;
    union {
        struct ph_history_run run;       /* less its job and result; it replaces that of its id */
        struct ph_history_period period; /* is added to its hour and its day */
    };
};

void ph_history_entry_write(struct ph_database *database, const struct ph_history_entry *entry);
void ph_history_entry_free(struct ph_history_entry *entry);

#endif
