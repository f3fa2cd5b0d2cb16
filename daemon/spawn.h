/* Starting a process group that cannot outlive this process. */
#ifndef PH_DAEMON_SPAWN_H
#define PH_DAEMON_SPAWN_H

#include <sys/types.h>

enum { PH_SPAWN_FDS = 4 };

struct ph_spawn {
    const char *program, *folder;
    char *const *argv, *const *envp;
    int fds[PH_SPAWN_FDS]; /* the child's first descriptors, each from above 2; -1 for none */
};

/* Once, first: makes room for descriptors, and undoes that for children. */
void ph_spawn_prepare(void);

/*
 * Starts a session leader and fills `lifeline` with two descriptors. When they
 * are closed, as they are however this process ends, the kernel kills the group.
 * Returns its pid, or a negative errno.
 */
pid_t ph_spawn(const struct ph_spawn *spawn, int lifeline[2]);

#endif
