/* The real network. */
#include "net/stream/sockets.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

#include "net/stream/raw_address.h"

_Static_assert(sizeof(((struct ph_address *)0)->host) <=
                   sizeof(((struct ph_raw_address *)0)->as.local.sun_path),
               "a path fits");

int ph_address_to_raw(const struct ph_address *address, struct ph_raw_address *raw)
{
    memset(raw, 0, sizeof(*raw));
    if (address->family == PH_UNIX) {
        raw->as.any.sa_family = AF_UNIX;
        size_t length = 1 + strnlen(address->host + 1, sizeof(address->host) - 1);
        memcpy(raw->as.local.sun_path, address->host, length);
        raw->size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length);
        return 0;
    }
    /* Unlike inet_pton(), this knows zones such as "%eth0". */
    struct addrinfo *found, hints = {.ai_flags = AI_NUMERICHOST,
                                     .ai_family = address->family == PH_IPV6 ? AF_INET6 : AF_INET,
                                     .ai_socktype = SOCK_STREAM};
    if (getaddrinfo(address->host, NULL, &hints, &found) != 0)
        return -EINVAL;
    raw->size = found->ai_addrlen;
    memcpy(&raw->as, found->ai_addr, raw->size);
    freeaddrinfo(found);
    *(address->family == PH_IPV6 ? &raw->as.v6.sin6_port : &raw->as.v4.sin_port) =
        htons(address->port);
    return 0;
}

int ph_address_from_raw(const struct ph_raw_address *raw, struct ph_address *address)
{
    *address = (struct ph_address){.family = PH_UNIX};
    if (raw->as.any.sa_family == AF_UNIX) {
        memcpy(address->host, raw->as.local.sun_path, sizeof(address->host) - 1);
        return 0;
    }
    bool v6 = raw->as.any.sa_family == AF_INET6;
    address->family = v6 ? PH_IPV6 : PH_IPV4;
    address->port = ntohs(v6 ? raw->as.v6.sin6_port : raw->as.v4.sin_port);
    int failed = getnameinfo(&raw->as.any, raw->size, address->host, sizeof(address->host), NULL, 0,
                             NI_NUMERICHOST);
    return failed ? -EINVAL : 0;
}

static int open_for(const struct ph_address *address, struct ph_raw_address *raw)
{
    int error = ph_address_to_raw(address, raw);
    if (error)
        return error;
    int fd = socket(raw->as.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    return fd < 0 ? -errno : fd;
}

static int set(int fd, int level, int name, int value)
{
    return setsockopt(fd, level, name, &value, sizeof(value)) < 0 ? -errno : 0;
}

static int bind_to(int fd, const struct ph_raw_address *raw)
{
    int error = set(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    return error ? error : bind(fd, &raw->as.any, raw->size) < 0 ? -errno : 0;
}

static int close_on_error(int fd, int error)
{
    if (error)
        close(fd);
    return error ? error : fd;
}

static int real_listen(const struct ph_world *world, const struct ph_address *address, int backlog,
                       unsigned flags)
{
    (void)world;
    struct ph_raw_address raw;
    int fd = open_for(address, &raw), error = 0;
    if (fd < 0)
        return fd;
    if (address->family == PH_IPV6)
        error = set(fd, IPPROTO_IPV6, IPV6_V6ONLY, (flags & PH_LISTEN_IPV6_ONLY) != 0);
    if (!error && flags & PH_LISTEN_REUSE_PORT)
        error = set(fd, SOL_SOCKET, SO_REUSEPORT, 1);
    if (!error)
        error = bind_to(fd, &raw);
    if (!error && listen(fd, backlog) < 0)
        error = -errno;
    return close_on_error(fd, error);
}

static int real_connect(const struct ph_world *world, const struct ph_address *to,
                        const struct ph_address *from)
{
    (void)world;
    struct ph_raw_address raw, local;
    int fd = open_for(to, &raw), error = 0;
    if (fd < 0)
        return fd;
    if (from) {
        error = ph_address_to_raw(from, &local);
        error = error ? error : bind_to(fd, &local);
    }
    if (!error && connect(fd, &raw.as.any, raw.size) < 0 && errno != EINPROGRESS)
        error = -errno;
    return close_on_error(fd, error);
}

static int real_accept(const struct ph_world *world, int listener)
{
    (void)world;
    int fd = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
    return fd < 0 ? -errno : fd;
}

static int real_address(const struct ph_world *world, int fd, enum ph_end end,
                        struct ph_address *address)
{
    (void)world;
    struct ph_raw_address raw;
    memset(&raw, 0, sizeof(raw));
    raw.size = sizeof(raw.as);
    int failed = end == PH_PEER ? getpeername(fd, &raw.as.any, &raw.size)
                                : getsockname(fd, &raw.as.any, &raw.size);
    return failed ? -errno : ph_address_from_raw(&raw, address);
}

static int real_option(const struct ph_world *world, int fd, enum ph_tcp_option option, int value)
{
    (void)world;
    if (option == PH_TCP_NO_DELAY)
        return set(fd, IPPROTO_TCP, TCP_NODELAY, value != 0);
    if (option == PH_TCP_RESET_ON_CLOSE) {
        struct linger linger = {.l_onoff = value != 0};
        return setsockopt(fd, SOL_SOCKET, SO_LINGER, &linger, sizeof(linger)) < 0 ? -errno : 0;
    }
    int error = set(fd, SOL_SOCKET, SO_KEEPALIVE, value >= 0);
    return error || value <= 0 ? error : set(fd, IPPROTO_TCP, TCP_KEEPIDLE, value);
}

static int real_resolve(const struct ph_world *world, const char *name, enum ph_family family,
                        struct ph_address *addresses)
{
    (void)world;
    struct addrinfo *found, hints = {.ai_socktype = SOCK_STREAM};
    if (family != PH_ANY_FAMILY)
        hints.ai_family = family == PH_IPV6 ? AF_INET6 : AF_INET;
    switch (getaddrinfo(name, NULL, &hints, &found)) {
    case 0:
        break;
    case EAI_AGAIN:
        return -EAGAIN;
    case EAI_MEMORY:
        return -ENOMEM;
    case EAI_SYSTEM:
        return errno ? -errno : -EIO;
    default:
        return -ENOENT;
    }
    int count = 0;
    for (const struct addrinfo *each = found; each && count < PH_LOOKUP_MAX; each = each->ai_next) {
        struct ph_raw_address raw = {.size = each->ai_addrlen};
        memcpy(&raw.as, each->ai_addr, raw.size);
        count += ph_address_from_raw(&raw, &addresses[count]) == 0;
    }
    freeaddrinfo(found);
    return count ? count : -ENOENT;
}

const struct ph_sockets ph_sockets_real = {
    .listen = real_listen,
    .connect = real_connect,
    .accept = real_accept,
    .address = real_address,
    .option = real_option,
    .resolve = real_resolve,
};
