/* posix_spawn() cannot arm the lifeline or restore a limit, so this does its work by hand. */
#include "daemon/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdalign.h>
#include <stdbool.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STACK_SIZE = 64 << 10, MOST_DESCRIPTORS = 1 << 16 };

static struct rlimit inherited_limit;

struct birth {
    const struct ph_spawn *spawn;
    const int *lifeline;
    int error;
};

void ph_spawn_prepare(void)
{
    getrlimit(RLIMIT_NOFILE, &inherited_limit);
    rlim_t most = inherited_limit.rlim_max;
    setrlimit(RLIMIT_NOFILE,
              &(struct rlimit){MAX(inherited_limit.rlim_cur, MIN(most, MOST_DESCRIPTORS)), most});
}

/* Whichever end of a pipe is closed first, the other's owner is signalled. */
static bool arm(int fd)
{
    return fcntl(fd, F_SETOWN, -getpid()) == 0 && fcntl(fd, F_SETSIG, SIGKILL) == 0 &&
           fcntl(fd, F_SETFL, O_ASYNC) == 0;
}

static bool place_descriptors(const int *fds)
{
    int next = 0;
    for (; next < PH_SPAWN_FDS && fds[next] >= 0; next++)
        if (fds[next] == next ? fcntl(next, F_SETFD, 0) < 0 : dup2(fds[next], next) < 0)
            return false;
    close_range((unsigned)next, ~0u, 0);
    return true;
}

/* Runs in the parent's memory, with the parent waiting, until the exec. */
__attribute__((no_sanitize("address", "thread"))) static int become(void *data)
{
    struct birth *birth = data;
    const struct ph_spawn *spawn = birth->spawn;
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* for a leader that leaves its group */
    if (setsid() >= 0 && arm(birth->lifeline[0]) && arm(birth->lifeline[1]) &&
        chdir(spawn->folder) == 0 && place_descriptors(spawn->fds) &&
        setrlimit(RLIMIT_NOFILE, &inherited_limit) == 0 &&
        sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execve(spawn->program, spawn->argv, spawn->envp);
    birth->error = errno;
    return 1;
}

pid_t ph_spawn(const struct ph_spawn *spawn, int lifeline[2])
{
    static alignas(16) char stack[STACK_SIZE];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return -errno;
    struct birth birth = {spawn, lifeline, 0};
    sigset_t all, former;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &former);
    pid_t pid = clone(become, stack + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD, &birth);
    int error = pid < 0 ? errno : birth.error;
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    if (!error)
        return pid;
    if (pid > 0)
        waitpid(pid, NULL, 0);
    close(lifeline[0]);
    close(lifeline[1]);
    return -error;
}
