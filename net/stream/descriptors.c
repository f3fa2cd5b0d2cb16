/* The transports: sockets and pipes. */
#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "net/stream/transport.h"

static ptrdiff_t count_or_error(ssize_t count)
{
    return count < 0 ? -errno : count;
}

static ptrdiff_t read_socket(struct ph_transport *self, int fd, void *bytes, size_t size)
{
    (void)self;
    return count_or_error(recv(fd, bytes, size, MSG_DONTWAIT));
}

static ptrdiff_t write_socket(struct ph_transport *self, int fd, const void *bytes, size_t size)
{
    (void)self;
    return count_or_error(send(fd, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT));
}

static ptrdiff_t read_pipe(struct ph_transport *self, int fd, void *bytes, size_t size)
{
    (void)self;
    return count_or_error(read(fd, bytes, size));
}

/*
 * A pipe has no MSG_NOSIGNAL, and a library may not ignore SIGPIPE for its program. So the signal
 * is blocked, and taken back if the reader has gone, which can also end a write part of the way.
 */
static ptrdiff_t write_pipe(struct ph_transport *self, int fd, const void *bytes, size_t size)
{
    (void)self;
    sigset_t broken, former;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &former);
    ptrdiff_t count = count_or_error(write(fd, bytes, size));
    if (count != (ptrdiff_t)size && !sigismember(&former, SIGPIPE))
        sigtimedwait(&broken, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &former, NULL);
    return count;
}

struct ph_transport ph_transport_socket = {read_socket, write_socket, NULL};
struct ph_transport ph_transport_pipe = {read_pipe, write_pipe, NULL};
