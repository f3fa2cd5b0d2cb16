/* UDP on the real network. */
#include "net/stream/datagrams.h"

#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <string.h>
#include <unistd.h>

#include "net/stream/raw_address.h"

static int checked(ssize_t result)
{
    return result < 0 ? -errno : (int)result;
}

static int open_socket(enum ph_family family)
{
    return checked(socket(family == PH_IPV6 ? AF_INET6 : AF_INET,
                          SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

static int bind_socket(int fd, const struct ph_address *address)
{
    struct ph_raw_address raw;
    int error = ph_address_to_raw(address, &raw);
    return error ? error : checked(bind(fd, &raw.as.any, raw.size));
}

static int connect_socket(int fd, const struct ph_address *peer)
{
    struct ph_raw_address raw = {.as.any.sa_family = AF_UNSPEC, .size = sizeof(raw.as.any)};
    int error = peer ? ph_address_to_raw(peer, &raw) : 0;
    return error ? error : checked(connect(fd, &raw.as.any, raw.size));
}

static int address_of(int fd, enum ph_end end, struct ph_address *address)
{
    return ph_sockets_real.address(NULL, fd, end, address);
}

static int send_datagram(int fd, const void *bytes, size_t size, const struct ph_address *to)
{
    struct ph_raw_address raw = {.size = 0};
    int error = to ? ph_address_to_raw(to, &raw) : 0;
    return error ? error : checked(sendto(fd, bytes, size, 0, to ? &raw.as.any : NULL, raw.size));
}

static int receive_datagram(int fd, void *bytes, struct ph_address *from)
{
    struct ph_raw_address raw = {.size = sizeof(raw.as)};
    int size = checked(recvfrom(fd, bytes, PH_DATAGRAM_MAX, 0, &raw.as.any, &raw.size));
    int error = size < 0 ? size : ph_address_from_raw(&raw, from);
    return error ? error : size;
}

static int get(int fd, int level, int name)
{
    int value = 0;
    return getsockopt(fd, level, name, &value, &(socklen_t){sizeof(value)}) < 0 ? -errno : value;
}

static int use_option(int fd, enum ph_udp_option option, int value)
{
    static const struct {
        int level, name, v6_name; /* the last is of IPPROTO_IPV6, if that has its own */
    } options[PH_UDP_OPTION_COUNT] = {
        [PH_UDP_REUSE_ADDRESS] = {SOL_SOCKET, SO_REUSEADDR, 0},
        [PH_UDP_REUSE_PORT] = {SOL_SOCKET, SO_REUSEPORT, 0},
        [PH_UDP_IPV6_ONLY] = {IPPROTO_IPV6, IPV6_V6ONLY, 0},
        [PH_UDP_BROADCAST] = {SOL_SOCKET, SO_BROADCAST, 0},
        [PH_UDP_RECEIVE_BUFFER] = {SOL_SOCKET, SO_RCVBUF, 0},
        [PH_UDP_SEND_BUFFER] = {SOL_SOCKET, SO_SNDBUF, 0},
        [PH_UDP_TTL] = {IPPROTO_IP, IP_TTL, IPV6_UNICAST_HOPS},
        [PH_UDP_MULTICAST_TTL] = {IPPROTO_IP, IP_MULTICAST_TTL, IPV6_MULTICAST_HOPS},
        [PH_UDP_MULTICAST_LOOP] = {IPPROTO_IP, IP_MULTICAST_LOOP, IPV6_MULTICAST_LOOP},
    };
    bool v6 = options[option].v6_name && get(fd, SOL_SOCKET, SO_DOMAIN) == AF_INET6;
    int level = v6 ? IPPROTO_IPV6 : options[option].level;
    int name = v6 ? options[option].v6_name : options[option].name;
    return value < 0 ? get(fd, level, name)
                     : checked(setsockopt(fd, level, name, &value, sizeof(value)));
}

/* IPv6 names an interface by a zone, as in "::%eth0", and IPv4 by its address. */
static int index_of(const struct ph_address *interface)
{
    struct ph_raw_address raw;
    const char *zone = strchr(interface->host, '%');
    if (zone)
        return (int)if_nametoindex(zone + 1);
    int error = ph_address_to_raw(interface, &raw);
    if (error || interface->family == PH_IPV6 || raw.as.v4.sin_addr.s_addr == INADDR_ANY)
        return error;
    struct ifaddrs *all;
    if (getifaddrs(&all) < 0)
        return -errno;
    int index = -ENODEV;
    for (const struct ifaddrs *each = all; each && index < 0; each = each->ifa_next) {
        const struct sockaddr_in *its = (const void *)each->ifa_addr;
        if (its && its->sin_family == AF_INET && its->sin_addr.s_addr == raw.as.v4.sin_addr.s_addr)
            index = (int)if_nametoindex(each->ifa_name);
    }
    freeifaddrs(all);
    return index;
}

static int store(const struct ph_address *address, struct sockaddr_storage *storage)
{
    struct ph_raw_address raw;
    int error = ph_address_to_raw(address, &raw);
    if (!error)
        memcpy(storage, &raw.as, raw.size);
    return error;
}

static int multicast(int fd, enum ph_multicast action, const struct ph_address *group,
                     const struct ph_address *interface, const struct ph_address *source)
{
    int index = interface ? index_of(interface) : 0;
    if (index < 0)
        return index;
    if (action == PH_MULTICAST_INTERFACE)
        return checked(interface && interface->family == PH_IPV6
                           ? setsockopt(fd, IPPROTO_IPV6, IPV6_MULTICAST_IF, &index, sizeof(index))
                           : setsockopt(fd, IPPROTO_IP, IP_MULTICAST_IF,
                                        &(struct ip_mreqn){.imr_ifindex = index},
                                        sizeof(struct ip_mreqn)));

    /* This begins as a struct group_req does. */
    struct group_source_req request = {.gsr_interface = (uint32_t)index};
    int error = group ? store(group, &request.gsr_group) : -EINVAL;
    if (!error && source)
        error = store(source, &request.gsr_source);
    if (error)
        return error;
    static const int names[2][2] = {{MCAST_JOIN_GROUP, MCAST_JOIN_SOURCE_GROUP},
                                    {MCAST_LEAVE_GROUP, MCAST_LEAVE_SOURCE_GROUP}};
    return checked(setsockopt(fd, group->family == PH_IPV6 ? IPPROTO_IPV6 : IPPROTO_IP,
                              names[action == PH_MULTICAST_LEAVE][source != NULL], &request,
                              source ? sizeof(request) : sizeof(struct group_req)));
}

static void close_socket(int fd)
{
    close(fd);
}

const struct ph_datagrams ph_datagrams_real = {open_socket, bind_socket,   connect_socket,
                                               address_of,  send_datagram, receive_datagram,
                                               use_option,  multicast,     close_socket};
