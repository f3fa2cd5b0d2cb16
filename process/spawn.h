/* What a child process starts with, and the system calls that start a real one. */
#ifndef PH_PROCESS_SPAWN_H
#define PH_PROCESS_SPAWN_H

#include <sys/resource.h>
#include <sys/types.h>

enum ph_process_group {
    PH_GROUP_SHARED,  /* it stays in this process's group */
    PH_GROUP_SESSION, /* it leads a new session, and may outlive this process */
};

struct ph_credentials {
    uid_t uid;
    gid_t gid;
    const gid_t *groups;
    size_t group_count;
};

/* Borrowed only while the process starts. */
struct ph_process_options {
    const char *program; /* a path, with no search of $PATH */
    const char *folder;  /* NULL for this process's */
    char *const *argv, *const *envp;
    int *fds; /* the child's descriptors from 0 up, where -1 is closed; it gets no others */
    int fd_count;
    enum ph_process_group group;
    const struct rlimit *fd_limit;            /* NULL for this process's */
    const struct ph_credentials *credentials; /* NULL for this process's */
};

/* Returns the pid, and sets `*pidfd`; or returns a negative errno. */
pid_t ph_spawn(const struct ph_process_options *options, int *pidfd);

/*
 * Starts the leader in a new session, as the child of a new keeper (keeper.h), and does not make
 * it wait for the keeper's program to load. The keeper gets `socket`, the two `outputs`, and both
 * ends of a pipe whose closing makes the kernel kill the leader's group.
 * Returns the leader's pid, or a negative errno. The caller's SIGCHLD handler reaps the keeper.
 */
pid_t ph_spawn_kept(const struct ph_process_options *leader, int socket, const int outputs[2],
                    pid_t *keeper);

#endif
