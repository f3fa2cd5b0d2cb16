/* A `dns` job: it passes if the name has records of the type, with all that are expected. */
#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <string.h>
#include <strings.h>

#include "daemon/kinds/check.h"
#include "daemon/kinds/dns_records.h"
#include "daemon/kinds/endpoint.h"

enum { MAX_SHOWN = 300 }; /* bytes of records in a result */

struct dns_spec {
    const char *name;
    const struct ph_dns_type *type;
    const char **expected; /* ending in NULL */
    struct ph_endpoint server;
    uint64_t timeout;
};

struct dns_check {
    struct ph_check base;
    struct ph_resolver resolver;
};

/* ---- The config ---- */

static const struct ph_dns_type *read_type(const struct ph_field *field)
{
    const char *names[PH_DNS_TYPES + 1] = {0};
    for (size_t i = 0; i < PH_DNS_TYPES; i++)
        names[i] = ph_dns_types[i].name;
    return &ph_dns_types[ph_field_choice(field, names, 0)];
}

/* In the form that a record of the type has. */
static const char *read_value(const struct ph_field *field, const struct ph_dns_type *type)
{
    struct ph_arena *arena = &field->reader->config->arena;
    const char *text = ph_field_filled(field);
    if (text && type->has_host && strchr(text, '\0')[-1] == '.')
        return ph_arena_copy(arena, text, strlen(text) - 1);
    if (!text || !type->family)
        return text;
    struct in6_addr bytes;
    char address[INET6_ADDRSTRLEN];
    if (inet_pton(type->family, text, &bytes) == 1)
        return ph_arena_text(arena, inet_ntop(type->family, &bytes, address, sizeof(address)));
    PH_FIELD_ERROR(field, "`%s` is not what an %s record holds: write an %s address, or set `type`",
                   text, type->name, type->family == AF_INET ? "IPv4" : "IPv6");
    return NULL;
}

static const void *parse(const struct ph_spec *spec, const struct ph_job_source *source)
{
    enum { NAME, TYPE, EXPECT, SERVER, TIMEOUT, KEYS };
    static const char *const keys[KEYS + 1] = {"name", "type", "expect", "server", "timeout"};
    struct ph_arena *arena = &spec->config->arena;
    struct dns_spec *dns = ph_arena_take(arena, sizeof(*dns));
    struct ph_field fields[KEYS];
    ph_field_split(source->field, keys, fields);
    if (source->field->value->kind != PH_YAML_MAP)
        fields[NAME] = *source->field;
    else if (!fields[NAME].value)
        ph_field_refuse(source->field, "has no `name`: add one like `name: example.com`");

    if ((dns->name = ph_field_filled(&fields[NAME])) && !ph_is_host_name(dns->name))
        PH_FIELD_ERROR(&fields[NAME],
                       "`%s` is not a domain name: write one like `example.com`, in ASCII",
                       dns->name);
    dns->type = read_type(&fields[TYPE]);
    unsigned count = ph_field_count(&fields[EXPECT]);
    dns->expected = (const char **)ph_arena_take(arena, (count + 1) * sizeof(char *));
    for (unsigned i = 0; i < count; i++) {
        struct ph_field item = ph_field_item(&fields[EXPECT], i);
        dns->expected[i] = read_value(&item, dns->type);
    }
    const char *server = ph_field_filled(&fields[SERVER]);
    if (server &&
        !(ph_endpoint_parse(&dns->server, server, NS_DEFAULTPORT, arena) && dns->server.family))
        PH_FIELD_ERROR(&fields[SERVER],
                       "`%s` is not a server's address: write one like `192.0.2.53`, or "
                       "`192.0.2.53:5353` with a port",
                       server);
    dns->timeout = ph_field_duration(&fields[TIMEOUT], PH_CHECK_TIMEOUT);
    return dns;
}

/* ---- A run ---- */

static bool is_among(const char *wanted, const json_t *records, const struct ph_dns_type *type)
{
    for (size_t i = 0; i < json_array_size(records); i++) {
        const char *record = json_string_value(json_array_get(records, i));
        const char *host = strrchr(record, ' ');
        if (type->has_host
                ? strcasecmp(host && !strchr(wanted, ' ') ? host + 1 : record, wanted) == 0
                : strcmp(record, wanted) == 0)
            return true;
    }
    return false;
}

static void judge(struct ph_check *check, const json_t *records)
{
    const struct dns_spec *spec = check->settings;
    struct ph_buffer list = {0};
    for (size_t i = 0; i < json_array_size(records); i++)
        PH_BUFFER_TEXTS(&list, i ? ", " : " ", json_string_value(json_array_get(records, i)));
    if (list.size > MAX_SHOWN) {
        ph_buffer_truncate(&list, MAX_SHOWN);
        ph_buffer_text(&list, "...");
    }
    const char **missing = spec->expected;
    while (*missing && is_among(*missing, records, spec->type))
        missing++;
    if (*missing)
        ph_check_conclude(check, PH_CHECK_WRONG, "%s has no %s record `%s`, but has%s", spec->name,
                          spec->type->name, *missing, list.bytes);
    else
        ph_check_conclude(check, PH_CHECK_PASSED, "%s%s", spec->type->name, list.bytes);
    ph_buffer_free(&list);
}

static void on_answer(void *data, int status, int timeouts, unsigned char *answer, int size)
{
    (void)timeouts;
    struct ph_check *check = data;
    const struct dns_spec *spec = check->settings;
    json_t *records = ph_must(json_array());
    if (status == ARES_SUCCESS)
        status = ph_dns_list(spec->type, answer, (size_t)size, records);
    if (status == ARES_SUCCESS && json_array_size(records))
        judge(check, records);
    else if (status == ARES_SUCCESS || status == ARES_ENODATA)
        ph_check_conclude(check, PH_CHECK_WRONG, "%s has no %s record", spec->name,
                          spec->type->name);
    else if (status == ARES_ENOTFOUND)
        ph_check_conclude(check, PH_CHECK_WRONG, "%s does not exist (NXDOMAIN)", spec->name);
    else
        ph_check_conclude(check, answer ? PH_CHECK_WRONG : PH_CHECK_UNANSWERED,
                          "cannot resolve %s: %s", spec->name, ph_resolver_error(status));
    json_decref(records);
}

static void explain(const struct ph_execution *execution, struct ph_buffer *out)
{
    const struct dns_check *check = (const struct dns_check *)execution;
    const struct dns_spec *spec = check->base.settings;
    ph_buffer_format(out, "%s query for %s, sent to ", spec->type->name, spec->name);
    ph_resolver_list_servers(&check->resolver, " or ", out);
}

static bool start(struct ph_execution *execution)
{
    struct dns_check *check = (struct dns_check *)execution;
    const struct dns_spec *spec = execution->options.spec->settings;
    /* Without the flag, c-ares reports a SERVFAIL or a refusal as a server that it cannot reach. */
    const char *problem = ph_open_resolver(&check->resolver, execution->loop,
                                           spec->server.host ? &spec->server : NULL,
                                           ARES_FLAG_NOCHECKRESP, spec->timeout);
    ph_check_begin(&check->base);
    if (problem) {
        ph_check_conclude(&check->base, PH_CHECK_UNANSWERED, "cannot start: %s", problem);
        return true;
    }
    execution->explain = explain;
    ph_check_limit(&check->base, spec->timeout, "the name server's answer");
    ph_ares.query(check->resolver.channel, spec->name, ns_c_in, spec->type->code, on_answer, check);
    ph_resolver_await(&check->resolver);
    return true;
}

static void release(struct ph_execution *execution)
{
    ph_resolver_close(&((struct dns_check *)execution)->resolver);
    ph_check_release(execution);
}

const struct ph_job_ops ph_dns_job = {
    .key = "dns",
    .shorthand = "name",
    .is_check = true,
    .parse = parse,
    .execution_size = sizeof(struct dns_check),
    .start = start,
    .stop = ph_check_stop,
    .release = release,
    .describe = ph_check_describe,
};
