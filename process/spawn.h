/* What a child process starts with, and the system calls that start a real one. */
#ifndef PH_PROCESS_SPAWN_H
#define PH_PROCESS_SPAWN_H

#include <sys/resource.h>
#include <sys/types.h>

enum ph_process_group {
    PH_GROUP_SHARED,  /* it stays in this process's group */
    PH_GROUP_SESSION, /* it leads a new session, and may outlive this process */
    /*
     * It leads a new session, whose group gets its signals and outlives neither it nor this
     * process. Only tree.h starts one, since a supervisor must collect its exit status.
     */
    PH_GROUP_TREE,
};

/* Borrowed only while the process starts. */
struct ph_process_options {
    const char *program; /* a path, with no search of $PATH */
    const char *folder;  /* NULL for this process's */
    char *const *argv, *const *envp;
    int *fds; /* the child's descriptors from 0 up, where -1 is closed; it gets no others */
    int fd_count;
    enum ph_process_group group;
    const struct rlimit *fd_limit; /* NULL for this process's */
};

/*
 * `lifeline` is a pipe, for a tree. When its ends are closed, as they are however this process
 * ends, the kernel kills the group. Sets `*pidfd` unless that is NULL.
 * Returns the pid, or a negative errno.
 */
pid_t ph_spawn(const struct ph_process_options *options, const int lifeline[2], int *pidfd);

#endif
