#include "daemon/kinds/endpoint.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define MAX_FIRST_WAIT (2 * PH_SECOND)

enum { MAX_NAME = 253, MAX_LABEL = 63 };

bool ph_is_host_name(const char *text)
{
    size_t label = 0;
    for (const char *at = text; *at; at++) {
        if (*at == '.' ? !label : !isalnum((unsigned char)*at) && !strchr("-_*", *at))
            return false;
        if ((label = *at == '.' ? 0 : label + 1) > MAX_LABEL)
            return false;
    }
    return *text && strlen(text) - !label <= MAX_NAME;
}

static enum ph_family family_of(const char *host)
{
    struct in6_addr bytes;
    return inet_pton(AF_INET, host, &bytes) == 1    ? PH_IPV4
           : inet_pton(AF_INET6, host, &bytes) == 1 ? PH_IPV6
                                                    : PH_ANY_FAMILY;
}

bool ph_endpoint_parse(struct ph_endpoint *endpoint, const char *text, uint16_t default_port,
                       struct ph_arena *arena)
{
    bool bracketed = *text == '[';
    text += bracketed;
    size_t length = family_of(text) ? strlen(text) : strcspn(text, bracketed ? "]" : ":");
    if (bracketed && text[length] != ']')
        return false;
    const char *rest = text + length + bracketed;
    if (*rest && (*rest != ':' || rest[1 + strspn(rest + 1, "0123456789")]))
        return false;
    unsigned long port = *rest ? strtoul(rest + 1, NULL, 10) : default_port;
    const char *host = ph_arena_copy(arena, text, length);
    *endpoint = (struct ph_endpoint){host, (uint16_t)port, family_of(host)};
    return port && port <= UINT16_MAX && (endpoint->family || ph_is_host_name(host));
}

const char *ph_open_resolver(struct ph_resolver *resolver, struct ph_loop *loop,
                             const struct ph_endpoint *server, int flags, uint64_t timeout)
{
    int first_wait = (int)(MIN(timeout / 4, MAX_FIRST_WAIT) / PH_MS) + 1;
    const char *problem = ph_resolver_open(resolver, loop, flags, first_wait, 3);
    if (problem || !server)
        return problem;
    char *place =
        ph_format(server->family == PH_IPV6 ? "[%s]:%d" : "%s:%d", server->host, server->port);
    int status = ph_resolver_set_servers(resolver, place);
    free(place);
    return status == ARES_SUCCESS ? NULL : ph_resolver_error(status);
}
