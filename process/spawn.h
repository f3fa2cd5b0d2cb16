/* What a child process starts with, and the system calls that start a real one. */
#ifndef PH_PROCESS_SPAWN_H
#define PH_PROCESS_SPAWN_H

#include <sys/resource.h>
#include <sys/types.h>

enum { PH_MAX_CHILD_FDS = 1024 };

enum ph_process_group {
    PH_GROUP_SHARED,  /* it stays in this process's group */
    PH_GROUP_SESSION, /* it leads a new session, and may outlive this process */
};

struct ph_credentials {
    uid_t uid; /* either id may be -1, which leaves it as it is */
    gid_t gid;
    const gid_t *groups; /* NULL for none, or for this process's if it may not give them up */
    size_t group_count;
};

/* Borrowed only while the process starts. */
struct ph_process_options {
    const char *program; /* a path, unless there is a `search` */
    /*
     * Folders between colons, in which a name with no slash is looked for. As in a shell, a file
     * that the kernel cannot run then goes to /bin/sh. May be NULL.
     */
    const char *search;
    const char *folder; /* NULL for this process's */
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
