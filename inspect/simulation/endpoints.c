#include "inspect/simulation/endpoints.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static struct ph_endpoint *by_fd;
static size_t fd_room;

int ph_endpoint_add(int fd, struct ph_endpoint ends)
{
    if (fd >= 0 && (size_t)fd >= fd_room) {
        size_t room = 2 * (size_t)fd + 1;
        struct ph_endpoint *larger = realloc(by_fd, room * sizeof(*larger));
        if (!larger) {
            close(fd);
            return -ENOMEM;
        }
        memset(larger + fd_room, 0, (room - fd_room) * sizeof(*larger));
        by_fd = larger;
        fd_room = room;
    }
    struct stat status;
    if (fd >= 0) {
        ends.inode = fstat(fd, &status) == 0 ? status.st_ino : 0;
        by_fd[fd] = ends;
    }
    return fd;
}

struct ph_endpoint *ph_endpoint_of(int fd)
{
    struct stat status;
    bool known = fd >= 0 && (size_t)fd < fd_room && by_fd[fd].role && fstat(fd, &status) == 0 &&
                 S_ISSOCK(status.st_mode) && status.st_ino == by_fd[fd].inode;
    return known ? &by_fd[fd] : NULL;
}

const struct ph_endpoint *ph_own_endpoint_of(int fd)
{
    return fd >= 0 && (size_t)fd < fd_room && by_fd[fd].ours ? &by_fd[fd] : NULL;
}

size_t ph_socket_peek(int fd, void *bytes, size_t size)
{
    /* To peek at nothing would use up the socket's error. */
    int waiting = 0;
    ssize_t count = ioctl(fd, FIONREAD, &waiting) == 0 && waiting
                        ? recv(fd, bytes, size, MSG_PEEK | MSG_DONTWAIT)
                        : 0;
    return count > 0 ? (size_t)count : 0;
}

bool ph_endpoint_note_request(struct ph_endpoint *end, const char *bytes, size_t size)
{
    size_t method = 0, stop;
    while (method < size && bytes[method] >= 'A' && bytes[method] <= 'Z')
        method++;
    for (stop = method + 1; stop < size && bytes[stop] > ' ';)
        stop++;
    size_t target = stop - method - 1;
    bool is_long = target >= sizeof(end->target);
    if (!method || method >= sizeof(end->method) || !target || bytes[method] != ' ' ||
        (is_long ? bytes[method + 1] != '/'
                 : size - stop < strlen(" HTTP/1.") || memcmp(bytes + stop, " HTTP/1.", 8) != 0))
        return false;
    *(char *)mempcpy(end->method, bytes, method) = '\0';
    *(char *)mempcpy(end->target, bytes + method + 1, is_long ? sizeof(end->target) - 1 : target) =
        '\0';
    return true;
}
