/* A `tcp` job: it passes if any of the host's addresses accepts a connection. */
#include <netdb.h>
#include <stdio.h>
#include <string.h>

#include "daemon/kinds/check.h"
#include "daemon/kinds/endpoint.h"

/* The next address is tried beside one that has been silent for so long, as in RFC 8305. */
#define NEXT_ADDRESS_DELAY (250 * PH_MS)

struct tcp_spec {
    const char *address;
    struct ph_endpoint endpoint;
    uint64_t timeout;
};

struct tcp_attempt {
    struct tcp_check *check;
    struct ph_address address;
    struct ph_tcp tcp;
};

struct tcp_check {
    struct ph_check base;
    struct ph_resolver resolver;
    struct ph_timer next;
    struct ph_buffer attempts; /* complete before the first is started */
    size_t count, started, failed;
};

static const void *parse(const struct ph_spec *spec, const struct ph_job_source *source)
{
    enum { ADDRESS, TIMEOUT, KEYS };
    struct tcp_spec *tcp = ph_arena_take(&spec->config->arena, sizeof(*tcp));
    struct ph_field fields[KEYS];
    ph_field_split(source->field, (const char *const[]){"address", "timeout", NULL}, fields);
    if (source->field->value->kind != PH_YAML_MAP)
        fields[ADDRESS] = *source->field;
    else if (!fields[ADDRESS].value)
        ph_field_refuse(source->field, "has no `address`: add one like `address: db:5432`");
    tcp->address = ph_field_filled(&fields[ADDRESS]);
    if (tcp->address && !ph_endpoint_parse(&tcp->endpoint, tcp->address, 0, &spec->config->arena))
        PH_FIELD_ERROR(&fields[ADDRESS],
                       "`%s` is not a host and a port: write one like `db.internal:5432` or "
                       "`\"[::1]:5432\"`",
                       tcp->address);
    tcp->timeout = ph_field_duration(&fields[TIMEOUT], PH_CHECK_TIMEOUT);
    return tcp;
}

static struct tcp_attempt *attempt_at(const struct tcp_check *check, size_t index)
{
    return (struct tcp_attempt *)(void *)check->attempts.bytes + index;
}

static void on_connect(void *data, int error)
{
    struct tcp_attempt *attempt = data;
    struct tcp_check *check = attempt->check;
    const struct tcp_spec *spec = check->base.settings;
    if (!error)
        ph_check_conclude(&check->base, PH_CHECK_PASSED, "connected to %s", spec->address);
    else if (++check->failed == check->count)
        ph_check_conclude(&check->base, PH_CHECK_UNANSWERED, "cannot connect to %s: %s",
                          spec->address, strerror(-error));
    else
        ph_timer_start(check->base.execution.loop, &check->next, 0);
}

static void try_next(struct ph_loop *loop, void *data)
{
    static const struct ph_tcp_callbacks callbacks = {.on_connect = on_connect};
    struct tcp_check *check = data;
    if (check->started == check->count || check->base.result)
        return;
    struct tcp_attempt *attempt = attempt_at(check, check->started++);
    check->base.awaited = "a connection";
    ph_timer_start(loop, &check->next, NEXT_ADDRESS_DELAY);
    ph_tcp_open(loop, &attempt->tcp, -1, &callbacks, attempt);
    int error = ph_tcp_connect(&attempt->tcp, &attempt->address, NULL);
    if (error)
        on_connect(attempt, error);
}

static void add_address(struct tcp_check *check, enum ph_family family, const char *host)
{
    const struct tcp_spec *spec = check->base.settings;
    struct tcp_attempt attempt = {.check = check,
                                  .address = {.family = family, .port = spec->endpoint.port}};
    snprintf(attempt.address.host, sizeof(attempt.address.host), "%s", host);
    ph_buffer_add(&check->attempts, &attempt, sizeof(attempt));
    check->count++;
}

static void on_resolved(void *data, int status, int timeouts, struct ares_addrinfo *found)
{
    (void)timeouts;
    struct tcp_check *check = data;
    const struct tcp_spec *spec = check->base.settings;
    char host[INET6_ADDRSTRLEN];
    for (const struct ares_addrinfo_node *node = found ? found->nodes : NULL;
         node && check->count < PH_LOOKUP_MAX; node = node->ai_next)
        if (getnameinfo(node->ai_addr, node->ai_addrlen, host, sizeof(host), NULL, 0,
                        NI_NUMERICHOST) == 0)
            add_address(check, node->ai_family == AF_INET6 ? PH_IPV6 : PH_IPV4, host);
    if (found)
        ph_ares.freeaddrinfo(found);
    if (check->count)
        try_next(check->base.execution.loop, check);
    else
        ph_check_conclude(&check->base, PH_CHECK_UNANSWERED, "cannot resolve %s: %s",
                          spec->endpoint.host, ph_resolver_error(status ? status : ARES_ENODATA));
}

static bool start(struct ph_execution *execution)
{
    struct tcp_check *check = (struct tcp_check *)execution;
    const struct tcp_spec *spec = execution->options.spec->settings;
    ph_check_begin(&check->base);
    ph_check_limit(&check->base, spec->timeout, "the name to be resolved");
    ph_timer_init(&check->next, try_next, check);
    if (spec->endpoint.family) {
        add_address(check, spec->endpoint.family, spec->endpoint.host);
        try_next(execution->loop, check);
        return true;
    }
    const char *problem =
        ph_open_resolver(&check->resolver, execution->loop, NULL, 0, spec->timeout);
    if (problem) {
        ph_check_conclude(&check->base, PH_CHECK_UNANSWERED, "cannot start: %s", problem);
        return true;
    }
    const struct ares_addrinfo_hints hints = {.ai_family = AF_UNSPEC, .ai_socktype = SOCK_STREAM};
    ph_ares.getaddrinfo(check->resolver.channel, spec->endpoint.host, NULL, &hints, on_resolved,
                        check);
    ph_resolver_await(&check->resolver);
    return true;
}

static void release(struct ph_execution *execution)
{
    struct tcp_check *check = (struct tcp_check *)execution;
    ph_resolver_close(&check->resolver);
    ph_timer_stop(execution->loop, &check->next);
    for (size_t i = 0; i < check->started; i++)
        ph_tcp_drop(&attempt_at(check, i)->tcp);
    ph_buffer_free(&check->attempts);
    ph_check_release(execution);
}

const struct ph_job_ops ph_tcp_job = {
    .key = "tcp",
    .shorthand = "address",
    .is_check = true,
    .parse = parse,
    .execution_size = sizeof(struct tcp_check),
    .start = start,
    .stop = ph_check_stop,
    .release = release,
    .describe = ph_check_describe,
};
