#include "daemon/systemd.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/buffer.h"

void ph_systemd_notify(const char *format, ...)
{
    /* Kept, so that a daemon that is short of descriptors still feeds its watchdog. */
    static int fd = -1;
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = getenv("NOTIFY_SOCKET");
    size_t length = path ? strlen(path) : 0;
    if (!length || length > sizeof(address.sun_path) ||
        (fd < 0 && (fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)) < 0))
        return;
    memcpy(address.sun_path, path, length);
    if (*path == '@')
        address.sun_path[0] = '\0';

    struct ph_buffer message = {0};
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(&message, format, values);
    va_end(values);
    sendto(fd, message.bytes, message.size, 0, (struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length));
    ph_buffer_free(&message);
}

static void feed(struct ph_loop *loop, void *data)
{
    (void)loop, (void)data;
    ph_systemd_notify("WATCHDOG=1");
}

void ph_systemd_feed_watchdog(struct ph_loop *loop, struct ph_timer *timer)
{
    const char *interval = getenv("WATCHDOG_USEC"), *pid = getenv("WATCHDOG_PID");
    uint64_t microseconds = interval ? strtoull(interval, NULL, 10) : 0;
    ph_timer_init(timer, feed, NULL);
    if (microseconds && microseconds < UINT64_MAX / 1000 &&
        (!pid || strtol(pid, NULL, 10) == getpid()))
        ph_timer_repeat(loop, timer, microseconds * 1000 / 2);
}
