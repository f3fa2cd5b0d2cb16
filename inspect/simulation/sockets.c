/* Each port or path of the script's is an abstract Unix socket that is named after this run. */
#include <errno.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "inspect/simulation/choices.h"
#include "inspect/simulation/faults.h"
#include "inspect/simulation/fork_point.h"
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/world.h"

enum {
    FIRST_SERVER_PORT = 40000,
    FIRST_CLIENT_PORT = 50000,
    CLIENT_PORTS = 15000,
    NAMES = 1 << 17
};

static volatile bool *listened; /* by name; shared by all runs */
static struct ph_address last_target;

void ph_simulated_sockets_share(void)
{
    void *shared = mmap(NULL, NAMES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    listened = shared == MAP_FAILED ? NULL : shared;
}

/* A port, or above those a hash of a path. */
static unsigned name_of(const struct ph_address *address)
{
    uint64_t hash = 0;
    for (size_t i = 0; i == 0 || (i < sizeof(address->host) && address->host[i]); i++)
        hash = ph_mix(hash ^ (unsigned char)address->host[i]);
    return address->family == PH_UNIX ? (unsigned)(hash % (NAMES / 2)) + NAMES / 2 : address->port;
}

static struct ph_address abstract(const char *role, unsigned name)
{
    struct ph_address address = {.family = PH_UNIX};
    snprintf(address.host + 1, sizeof(address.host) - 1, "phased %d %s %u", (int)getpid(), role,
             name);
    return address;
}

bool ph_host_is_local(const char *host)
{
    static const char *const hosts[] = {"localhost", "::1",     "[::1]",
                                        "::",        "0.0.0.0", "::ffff:127.0.0.1"};
    for (size_t i = 0; i < PH_COUNT(hosts); i++)
        if (strcmp(host, hosts[i]) == 0)
            return true;
    return strncmp(host, "127.", strlen("127.")) == 0 && !host[strspn(host, "0123456789.")];
}

bool ph_simulated_socket_of(const char *host, unsigned port, struct ph_address *real)
{
    *real = abstract("server", port);
    return ph_host_is_local(host) && listened && port < NAMES / 2 && listened[port];
}

static int simulated_listen(const struct ph_world *world, const struct ph_address *address,
                            int backlog, unsigned flags)
{
    (void)backlog, (void)flags;
    static uint16_t next_port = FIRST_SERVER_PORT;
    ph_fork_point();
    struct ph_endpoint ends = {PH_ENDPOINT_LISTENER, *address, .ours = true,
                               .origin = ph_origin_here()};
    if (address->family != PH_UNIX && !address->port)
        ends.local.port = next_port++;
    struct ph_address real = abstract("server", name_of(&ends.local));
    if (listened)
        listened[name_of(&ends.local)] = true;
    return ph_endpoint_add(ph_sockets_real.listen(world, &real, SOMAXCONN, 0), ends);
}

/* Whether any process of this machine listens on the port. The kernel lists those sockets first. */
static bool may_be_served(unsigned port)
{
    static const char *const tables[] = {"/proc/net/tcp", "/proc/net/tcp6"};
    enum { LOCAL_PORT = 2, STATE = 5 }; /* among the fields of a line, parted by colons too */
    bool served = false;
    for (size_t i = 0; i < PH_COUNT(tables) && !served; i++) {
        FILE *table = fopen(tables[i], "re");
        char line[256];
        served = !table && i == 0;
        for (bool heading = true; table && !served && fgets(line, sizeof(line), table);
             heading = false) {
            unsigned long fields[STATE + 1] = {0};
            char *rest = line, *field;
            for (size_t at = 0; at <= STATE && (field = strtok_r(rest, " :", &rest)); at++)
                fields[at] = strtoul(field, NULL, 16);
            if (!heading && fields[STATE] != TCP_LISTEN)
                break;
            served = !heading && fields[LOCAL_PORT] == port;
        }
        if (table)
            fclose(table);
    }
    return served;
}

static bool is_refused(const struct ph_endpoint *client)
{
    bool refused = ph_fault_choose(1);
    if (refused && ph_current_run->explains)
        ph_explain_choice(PH_FAULT_LABEL "%s was refused (ECONNREFUSED)",
                          ph_describe_connection(client->origin, &client->peer).text);
    return refused;
}

static int simulated_connect(const struct ph_world *world, const struct ph_address *to,
                             const struct ph_address *from)
{
    static unsigned clients;
    bool by_path = to->family == PH_UNIX;
    struct ph_endpoint ends = {PH_ENDPOINT_CLIENT, *to, *to, .origin = ph_origin_here()};
    bool is_own = listened && listened[name_of(to)] && (by_path || ph_host_is_local(to->host));
    /* What the machine would answer is known without asking it. */
    if (!is_own && !by_path && ph_host_is_local(to->host) && !may_be_served(to->port))
        return -ECONNREFUSED;
    if (is_refused(&ends))
        return -ECONNREFUSED;
    if (!is_own) {
        if (!ph_simulation->live && by_path)
            ph_refuse("the program connects to %s, which it did not start.\n" PH_REFUSAL_ADVICE,
                      to->host);
        if (!ph_simulation->live)
            ph_refuse(
                "the program connects to %s port %u, which it did not start.\n" PH_REFUSAL_ADVICE,
                to->host, to->port);
        ph_scheduler_go_live();
        return ph_endpoint_add(ph_sockets_real.connect(world, to, from), ends);
    }
    ends.ours = true;
    ends.local.port = (uint16_t)(FIRST_CLIENT_PORT + clients++ % CLIENT_PORTS);
    last_target = *to;
    struct ph_address server = abstract("server", name_of(to)),
                      client = abstract("client", ends.local.port);
    return ph_endpoint_add(ph_sockets_real.connect(world, &server, &client), ends);
}

static int simulated_accept(const struct ph_world *world, int listener)
{
    int fd = ph_sockets_real.accept(world, listener);
    if (fd < 0 || !ph_own_endpoint_of(listener))
        return fd;
    struct ph_endpoint ends = *ph_own_endpoint_of(listener);
    ends.role = PH_ENDPOINT_SERVER;
    if (ends.local.family != PH_UNIX) {
        bool v4 = last_target.family != PH_IPV6;
        snprintf(ends.local.host, sizeof(ends.local.host), "%s",
                 !v4                            ? "::1"
                 : ends.local.family == PH_IPV6 ? "::ffff:127.0.0.1"
                                                : "127.0.0.1");
    }
    struct ph_address client = {0};
    ph_sockets_real.address(world, fd, PH_PEER, &client);
    const char *port = strrchr(client.host + 1, ' ');
    ends.peer = ends.local;
    ends.peer.port = port ? (uint16_t)strtoul(port, NULL, 10) : FIRST_CLIENT_PORT - 1;
    return ph_endpoint_add(fd, ends);
}

static int simulated_address(const struct ph_world *world, int fd, enum ph_end end,
                             struct ph_address *address)
{
    const struct ph_endpoint *ends = ph_own_endpoint_of(fd);
    if (!ends)
        return ph_sockets_real.address(world, fd, end, address);
    *address = end == PH_PEER ? ends->peer : ends->local;
    return 0;
}

/* TCP's options tune what a Unix socket does not have. */
static int simulated_option(const struct ph_world *world, int fd, enum ph_tcp_option option,
                            int value)
{
    return ph_own_endpoint_of(fd) ? 0 : ph_sockets_real.option(world, fd, option, value);
}

static int simulated_resolve(const struct ph_world *world, const char *name, enum ph_family family,
                             struct ph_address *addresses)
{
    if (strcmp(name, "localhost") == 0) {
        addresses[0] = family == PH_IPV6 ? (struct ph_address){PH_IPV6, 0, "::1"}
                                         : (struct ph_address){PH_IPV4, 0, "127.0.0.1"};
        return 1;
    }
    if (!ph_simulation->live)
        ph_refuse("the program looks up %s, which it did not start.\n" PH_REFUSAL_ADVICE, name);
    return ph_sockets_real.resolve(world, name, family, addresses);
}

static int simulated_query(const struct ph_world *world, const char *name)
{
    (void)world;
    if (!ph_simulation->live)
        ph_refuse("the program asks a name server about %s.\n" PH_REFUSAL_ADVICE, name);
    ph_scheduler_go_live();
    return 0;
}

static bool simulated_relays_http(const struct ph_world *world, const char *host, unsigned port)
{
    (void)world;
    struct ph_address own;
    return (ph_simulation->mock || !ph_simulation->live) &&
           !ph_simulated_socket_of(host, port, &own);
}

const struct ph_sockets ph_simulated_sockets = {
    simulated_listen,  simulated_connect,     simulated_accept,
    simulated_address, simulated_option,      simulated_resolve,
    simulated_query,   simulated_relays_http, ph_simulated_datagrams};
