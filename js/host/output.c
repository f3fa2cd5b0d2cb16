/* Standard output and error. Nothing is buffered, so no exit or kill loses any. */
#include <errno.h>
#include <poll.h>
#include <unistd.h>

#include "js/host/host.h"

int ph_write_all(int fd, const char *bytes, size_t size)
{
    while (size) {
        ssize_t count = write(fd, bytes, size);
        if (count >= 0) {
            bytes += count;
            size -= (size_t)count;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return -errno;
        }
    }
    return 0;
}

int ph_js_write(struct ph_js *js, int fd, const char *bytes, size_t size)
{
    if (js->inspector && js->inspector->output(js, fd, bytes, size))
        return 0;
    return js->options->write ? js->options->write(js, fd, bytes, size)
                              : ph_write_all(fd, bytes, size);
}
