#include "process/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

static void set_blocking(int fd, bool blocking)
{
    ioctl(fd, FIONBIO, &(int){!blocking});
}

/* Returns the child's descriptor, or -1 for none. Sets errno to 0, or to why there is none. */
static int open_stream(int wanted, bool standard, int *end)
{
    int pair[2];
    /* Programs expect their standard streams to block. */
    if (wanted >= 0 && standard)
        set_blocking(wanted, true);
    errno = 0;
    if (wanted == PH_STREAM_IGNORE && standard)
        return open("/dev/null", O_RDWR | O_CLOEXEC);
    if (wanted != PH_STREAM_PIPE)
        return wanted < 0 ? -1 : wanted;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) < 0)
        return -1;
    set_blocking(*end = pair[0], false);
    return pair[1];
}

int ph_process_spawn_piped(struct ph_loop *loop, struct ph_process *process,
                           const struct ph_process_options *options, int *ends)
{
    int fds[PH_MAX_CHILD_FDS], count = 0;
    int error = options->fd_count > PH_MAX_CHILD_FDS ? -EINVAL : 0;
    for (int i = 0; i < options->fd_count; i++) {
        ends[i] = -1;
        /* Before any is opened, which could get the number of one that is not. */
        if (options->fds[i] >= 0 && fcntl(options->fds[i], F_GETFD) < 0)
            error = -EBADF;
    }
    for (; count < options->fd_count && !error; count++)
        if ((fds[count] = open_stream(options->fds[count], count <= STDERR_FILENO, &ends[count])) <
            0)
            error = -errno;
    struct ph_process_options placed = *options;
    placed.fds = fds;
    error = error ? error : ph_process_spawn(loop, process, &placed);
    while (count--)
        if (options->fds[count] < 0 && fds[count] >= 0)
            close(fds[count]);
    return error;
}
