/* phased serve */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/config.h"
#include "daemon/daemon.h"

/* The detached daemon writes a byte here when it is ready. */
static int readiness = -1;

static void let_go(void)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        dup2(null, fd);
    close(null);
    /* Neither can fail in a way that should stop a daemon that is already serving. */
    (void)!chdir("/");
    (void)!write(readiness, "", 1);
    close(readiness);
}

/* Returns -1 in the daemon. The parent gets its exit status once the daemon is ready or gone. */
static int detach(void)
{
    int ends[2];
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid < 0)
        return ph_cli_error("cannot detach: %s", strerror(errno));
    if (pid == 0) {
        /* Above the standard streams, in case they were closed; and nothing else is kept open. */
        readiness = fcntl(ends[1], F_DUPFD_CLOEXEC, STDERR_FILENO + 2);
        close_range(STDERR_FILENO + 1, (unsigned)readiness - 1, 0);
        close_range((unsigned)readiness + 1, ~0u, 0);
        setsid();
        return -1;
    }
    close(ends[1]);
    /* Until it is ready, the daemon shares our stderr, and gives its reasons there. */
    int status = 0;
    bool ready = read(ends[0], &(char){0}, 1) == 1;
    if (!ready && waitpid(pid, &status, 0) == pid && WIFSIGNALED(status))
        ph_cli_error("the daemon was killed as it started: %s", strsignal(WTERMSIG(status)));
    return ready                                      ? 0
           : WIFEXITED(status) && WEXITSTATUS(status) ? WEXITSTATUS(status)
                                                      : PH_EXIT_FAILED;
}

int ph_command_serve(const struct ph_cli *cli)
{
    ph_daemon_defer_signals();
    struct ph_config *config = ph_cli_config(cli);
    if (!config)
        return PH_EXIT_USAGE;
    int status = cli->daemon ? detach() : -1;
    if (status < 0)
        return ph_daemon_serve(config, &(struct ph_service_options){cli->mode, cli->daemon,
                                                                    cli->daemon ? let_go : NULL});
    ph_config_drop(config);
    return status;
}
