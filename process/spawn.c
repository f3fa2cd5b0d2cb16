/* posix_spawn() cannot arm the lifeline or restore a limit, so this does its work by hand. */
#include "process/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/keeper.h"

enum { STACK_SIZE = 64 << 10 };

struct launch {
    const struct ph_process_options *options;
    char *stack;
    int *keeper_fds; /* NULL for a child with no keeper */
    pid_t leader;
    int error;
};

/* Whichever end of a pipe is closed first, the other's owner is signalled. */
static bool arm(int fd)
{
    return fcntl(fd, F_SETOWN, -getpid()) == 0 && fcntl(fd, F_SETSIG, SIGKILL) == 0 &&
           fcntl(fd, F_SETFL, O_ASYNC) == 0;
}

static bool enter_group(enum ph_process_group group, const int *keeper_fds)
{
    if (!keeper_fds)
        return group == PH_GROUP_SHARED || setsid() >= 0;
    const int *lifeline = keeper_fds + PH_KEEPER_LIFELINE;
    return setsid() >= 0 && arm(lifeline[0]) && arm(lifeline[1]);
}

static bool place_descriptors(const int *given, int count)
{
    /* One that is below its place would be overwritten before its turn. */
    int fds[PH_MAX_CHILD_FDS];
    for (int i = 0; i < count; i++)
        if ((fds[i] = given[i]) >= 0 && fds[i] < i &&
            (fds[i] = fcntl(fds[i], F_DUPFD_CLOEXEC, count)) < 0)
            return false;
    for (int i = 0; i < count; i++) {
        if (fds[i] < 0)
            close(i);
        else if (fds[i] == i ? fcntl(i, F_SETFD, 0) < 0 : dup2(fds[i], i) < 0)
            return false;
    }
    close_range((unsigned)count, ~0u, 0);
    return true;
}

/* Where ids once had 16 bits, the plain names still mean those calls. */
#ifdef SYS_setuid32
#define ID_CALL(name) SYS_##name##32
#else
#define ID_CALL(name) SYS_##name
#endif

/* The C library's functions would change the parent's threads too, since this shares its memory. */
static bool become(const struct ph_credentials *user)
{
    return (syscall(ID_CALL(setgroups), user->group_count, user->groups) == 0 ||
            (!user->groups && errno == EPERM)) &&
           syscall(ID_CALL(setresgid), user->gid, user->gid, user->gid) == 0 &&
           syscall(ID_CALL(setresuid), user->uid, user->uid, user->uid) == 0 &&
           prctl(PR_CAP_AMBIENT, PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0) == 0;
}

/* execvpe() would search this process's PATH, so it is only given paths. Leaves the reason in
 * errno. */
__attribute__((no_sanitize("address", "thread"))) static void
search_and_execute(const struct ph_process_options *options)
{
    size_t name_size = strlen(options->program);
    if (!name_size || strchr(options->program, '/')) {
        execvpe(options->program, options->argv, options->envp);
        return;
    }
    bool denied = false;
    for (const char *folder = options->search, *end;; folder = end + 1) {
        char path[PATH_MAX];
        end = strchrnul(folder, ':');
        size_t size = (size_t)(end - folder);
        errno = ENAMETOOLONG;
        if (size + name_size + sizeof("./") <= sizeof(path)) {
            char *name = size ? mempcpy(path, folder, size) : stpcpy(path, ".");
            *name = '/';
            memcpy(name + 1, options->program, name_size + 1);
            execvpe(path, options->argv, options->envp);
        }
        denied |= errno == EACCES;
        if (errno != EACCES && errno != ENOENT && errno != ENOTDIR && errno != ENAMETOOLONG)
            return;
        if (!*end)
            break;
    }
    errno = denied ? EACCES : errno;
}

/* Runs in the parent's memory, with the parent waiting, until the exec. */
__attribute__((no_sanitize("address", "thread"))) static int run_child(void *data)
{
    struct launch *launch = data;
    const struct ph_process_options *options = launch->options;
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    if (enter_group(options->group, launch->keeper_fds) &&
        (!options->credentials || become(options->credentials)) &&
        (!options->folder || chdir(options->folder) == 0) &&
        place_descriptors(options->fds, options->fd_count) &&
        (!options->fd_limit || setrlimit(RLIMIT_NOFILE, options->fd_limit) == 0) &&
        sigprocmask(SIG_SETMASK, &none, NULL) == 0) {
        if (options->search)
            search_and_execute(options);
        else
            execve(options->program, options->argv, options->envp);
    }
    launch->error = errno;
    return 1;
}

/* The same holds for this. A child and the role of subreaper both last through an exec. */
__attribute__((no_sanitize("address", "thread"))) static int run_keeper(void *data)
{
    struct launch *launch = data;
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) == 0 &&
        pipe2(launch->keeper_fds + PH_KEEPER_LIFELINE, O_CLOEXEC) == 0 &&
        (launch->leader = clone(run_child, launch->stack + STACK_SIZE,
                                CLONE_VM | CLONE_VFORK | SIGCHLD, launch)) > 0 &&
        !launch->error && setsid() >= 0 && place_descriptors(launch->keeper_fds, PH_KEEPER_FDS) &&
        chdir("/") == 0)
        execve("/proc/self/exe", (char *[]){PH_KEEPER_NAME, NULL}, environ);
    if (!launch->error)
        launch->error = errno;
    return 1;
}

static pid_t start(int (*run)(void *launch), struct launch *launch, int *pidfd)
{
    size_t size = 2 * (size_t)STACK_SIZE; /* the lower half is for a keeper's child */
    /* execvpe() copies the list to the stack for /bin/sh. This also keeps the stack aligned. */
    for (char *const *word = launch->options->argv; *word; word++)
        size += sizeof(max_align_t);
    if (launch->options->fd_count > PH_MAX_CHILD_FDS)
        return -EINVAL;
    launch->stack =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (launch->stack == MAP_FAILED)
        return -errno;
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    pid_t pid = clone(run, launch->stack + size,
                      CLONE_VM | CLONE_VFORK | SIGCHLD | (pidfd ? CLONE_PIDFD : 0), launch, pidfd);
    int error = pid < 0 ? errno : launch->error;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    munmap(launch->stack, size);
    if (error && pid > 0)
        waitpid(pid, NULL, 0);
    return error ? -error : pid;
}

pid_t ph_spawn(const struct ph_process_options *options, int *pidfd)
{
    return start(run_child, &(struct launch){.options = options}, pidfd);
}

pid_t ph_spawn_kept(const struct ph_process_options *leader, int socket, const int outputs[2],
                    pid_t *keeper)
{
    int fds[PH_KEEPER_FDS] = {
        [PH_KEEPER_SOCKET] = socket, [PH_KEEPER_OUTPUT] = outputs[0], outputs[1]};
    struct launch launch = {.options = leader, .keeper_fds = fds};
    *keeper = start(run_keeper, &launch, NULL);
    return *keeper < 0 ? *keeper : launch.leader;
}
