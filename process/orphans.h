/*
 * A supervisor adopts the processes of a keeper that is killed. It also adopts those that detached
 * from trees which have ended, and tells the two apart by their sessions.
 */
#ifndef PH_PROCESS_ORPHANS_H
#define PH_PROCESS_ORPHANS_H

#include "process/descendants.h"

/* From now on spares the sessions of this child and all below it, or with 0 of every descendant. */
void ph_orphans_spare(pid_t child);

/*
 * Sends SIGKILL to each child that is neither spared nor one of `keepers`, an array of pids, and to
 * all below it. Returns whether there was any that could be signalled.
 */
bool ph_orphans_kill(const struct ph_buffer *keepers);

#endif
