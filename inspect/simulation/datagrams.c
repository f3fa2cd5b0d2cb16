/*
 * The script's UDP ports are queues in memory, each behind an eventfd that is readable while it
 * holds anything. A datagram for any other port of this machine is lost, as if nobody listened.
 */
#include "net/stream/datagrams.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "inspect/simulation/fork_point.h"
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/world.h"

enum { FIRST_PORT = 45000, MAX_PAYLOAD = 65507, USUAL_BUFFER = 212992 };

struct port {
    struct ph_link link;
    int fd;
    struct ph_address local, peer; /* the port of each is 0 until it is set */
    struct ph_link datagrams;
    int options[PH_UDP_OPTION_COUNT];
};

struct datagram {
    struct ph_link link;
    struct ph_address from;
    size_t size;
    char bytes[];
};

static struct ph_link ports = {&ports, &ports};

/* By its descriptor, or else by its number. */
static struct port *find(int fd, unsigned number)
{
    for (struct ph_link *at = ports.next; at != &ports; at = at->next) {
        struct port *port = PH_CONTAINER(at, struct port, link);
        if (port->fd == fd || (number && port->local.port == number))
            return port;
    }
    return NULL;
}

static int open_port(enum ph_family family)
{
    ph_fork_point();
    struct port *port = malloc(sizeof(*port));
    int fd = port ? eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC | EFD_SEMAPHORE) : -1;
    if (fd < 0) {
        int error = -errno;
        free(port);
        return error;
    }
    *port = (struct port){
        .fd = fd,
        .local.family = family,
        .options = {[PH_UDP_RECEIVE_BUFFER] = USUAL_BUFFER, [PH_UDP_SEND_BUFFER] = USUAL_BUFFER}};
    ph_list_init(&port->datagrams);
    ph_list_append(&ports, &port->link);
    return fd;
}

static int bind_port(int fd, const struct ph_address *address)
{
    static uint16_t next = FIRST_PORT;
    struct port *port = find(fd, 0);
    if (find(-1, address->port) && !port->options[PH_UDP_REUSE_ADDRESS] &&
        !port->options[PH_UDP_REUSE_PORT])
        return -EADDRINUSE;
    uint16_t number = address->port;
    while (!address->port && (!number || find(-1, number)))
        number = next++;
    port->local = *address;
    port->local.port = number;
    return 0;
}

static int connect_port(int fd, const struct ph_address *peer)
{
    find(fd, 0)->peer = peer ? *peer : (struct ph_address){.port = 0};
    return 0;
}

static int address_of(int fd, enum ph_end end, struct ph_address *address)
{
    *address = end == PH_PEER ? find(fd, 0)->peer : find(fd, 0)->local;
    return address->port ? 0 : -ENOTCONN;
}

static int send_datagram(int fd, const void *bytes, size_t size, const struct ph_address *to)
{
    const struct port *sender = find(fd, 0);
    to = to ? to : &sender->peer;
    if (size > MAX_PAYLOAD)
        return -EMSGSIZE;
    if (!ph_host_is_local(to->host))
        ph_refuse("the program sends to %s port %u, which it did not start.\n" PH_REFUSAL_ADVICE,
                  to->host, to->port);
    struct port *port = find(-1, to->port);
    if (!port || (port->peer.port && port->peer.port != sender->local.port))
        return (int)size;
    struct datagram *datagram = malloc(sizeof(*datagram) + size);
    if (!datagram)
        return -ENOMEM;
    *datagram =
        (struct datagram){.from = {port->local.family, sender->local.port, ""}, .size = size};
    snprintf(datagram->from.host, sizeof(datagram->from.host), "%s",
             sender->local.family == PH_IPV6 ? "::1"
             : port->local.family == PH_IPV6 ? "::ffff:127.0.0.1"
                                             : "127.0.0.1");
    memcpy(datagram->bytes, bytes, size);
    ph_list_append(&port->datagrams, &datagram->link);
    eventfd_write(port->fd, 1);
    return (int)size;
}

static int receive_datagram(int fd, void *bytes, struct ph_address *from)
{
    struct ph_link *link = ph_list_shift(&find(fd, 0)->datagrams);
    if (!link)
        return -EAGAIN;
    struct datagram *datagram = PH_CONTAINER(link, struct datagram, link);
    int size = (int)datagram->size;
    *from = datagram->from;
    memcpy(bytes, datagram->bytes, datagram->size);
    free(datagram);
    eventfd_read(fd, &(eventfd_t){0});
    return size;
}

static int use_option(int fd, enum ph_udp_option option, int value)
{
    int *kept = &find(fd, 0)->options[option];
    if (value < 0)
        return *kept;
    *kept = value;
    return 0;
}

/* A group's address is not local, so nothing can be sent to it. */
static int multicast(int fd, enum ph_multicast action, const struct ph_address *group,
                     const struct ph_address *interface, const struct ph_address *source)
{
    (void)fd, (void)action, (void)group, (void)interface, (void)source;
    return 0;
}

static void close_port(int fd)
{
    struct port *port = find(fd, 0);
    for (struct ph_link *link; (link = ph_list_shift(&port->datagrams));)
        free(PH_CONTAINER(link, struct datagram, link));
    ph_unlink(&port->link);
    free(port);
    close(fd);
}

const struct ph_datagrams *ph_simulated_datagrams(void)
{
    static const struct ph_datagrams private = {open_port,  bind_port,     connect_port,
                                                address_of, send_datagram, receive_datagram,
                                                use_option, multicast,     close_port};
    if (!ph_simulation->live)
        return &private;
    ph_fork_point();
    ph_scheduler_go_live();
    return &ph_datagrams_real;
}
