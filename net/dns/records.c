/* c-ares on Debian 12 has no parser for some types, nor for a mix of them. It expands the names. */
#include "net/dns/records.h"

#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <string.h>

#include "net/dns/resolver.h"

/*
 * A digit is a number of that many bytes. `a` and `A` are IPv4 and IPv6 addresses, `n` a name, `t`
 * a text after its length, `T` any number of those, and `r` all the rest.
 */
static const char *layout_of(int type)
{
    static const struct {
        uint16_t type;
        char layout[8];
    } types[] = {
        {ns_t_a, "a"},         {ns_t_aaaa, "A"},       {ns_t_caa, "1tr"},   {ns_t_cname, "n"},
        {ns_t_mx, "2n"},       {ns_t_naptr, "22tttn"}, {ns_t_ns, "n"},      {ns_t_ptr, "n"},
        {ns_t_soa, "nn44444"}, {ns_t_srv, "222n"},     {ns_t_tlsa, "111r"}, {ns_t_txt, "T"},
    };
    for (size_t i = 0; i < PH_COUNT(types); i++)
        if (types[i].type == type)
            return types[i].layout;
    return NULL;
}

struct reader {
    const uint8_t *answer;
    size_t size;
    size_t at, end; /* `end` is that of the record that is being read */
    bool failed;
};

static const uint8_t *take(struct reader *reader, size_t size)
{
    if ((reader->failed |= size > reader->end - reader->at))
        return NULL;
    reader->at += size;
    return reader->answer + reader->at - size;
}

static uint32_t take_number(struct reader *reader, size_t size)
{
    const uint8_t *bytes = take(reader, size);
    uint32_t number = 0;
    for (size_t i = 0; bytes && i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

/* For ph_ares.free_string(). May be NULL. */
static char *take_name(struct reader *reader)
{
    char *name = NULL;
    long size = 0;
    reader->failed = reader->failed || reader->at == reader->end ||
                     ph_ares.expand_name(reader->answer + reader->at, reader->answer,
                                         (int)reader->size, &name, &size) != ARES_SUCCESS;
    take(reader, (size_t)size);
    return name;
}

static void read_field(struct reader *reader, char kind, struct ph_dns_field field,
                       void (*visit)(void *, const struct ph_dns_field *), void *data)
{
    char address[INET6_ADDRSTRLEN], *name = NULL;
    if (kind == 'n') {
        field.text = name = take_name(reader);
    } else if (kind == 'a' || kind == 'A') {
        const uint8_t *bytes = take(reader, kind == 'a' ? NS_INADDRSZ : NS_IN6ADDRSZ);
        if (bytes)
            field.text =
                inet_ntop(kind == 'a' ? AF_INET : AF_INET6, bytes, address, sizeof(address));
    } else if (kind <= '9') {
        field.number = take_number(reader, (size_t)(kind - '0'));
    }
    if (field.text) {
        field.size = strlen(field.text);
    } else if (kind == 't' || kind == 'T' || kind == 'r') {
        field.size = kind == 'r' ? reader->end - reader->at : take_number(reader, 1);
        field.text = (const char *)take(reader, field.size);
    }
    if (!reader->failed)
        visit(data, &field);
    ph_ares.free_string(name);
}

int ph_dns_read(const uint8_t *answer, size_t size, int type,
                void (*visit)(void *data, const struct ph_dns_field *field), void *data)
{
    struct reader reader = {.answer = answer, .size = size, .end = size};
    take(&reader, 4);
    uint32_t questions = take_number(&reader, 2), records = take_number(&reader, 2);
    take(&reader, 4);
    while (!reader.failed && questions--) {
        ph_ares.free_string(take_name(&reader));
        take(&reader, NS_QFIXEDSZ);
    }
    bool found = false;
    while (!reader.failed && records--) {
        ph_ares.free_string(take_name(&reader));
        struct ph_dns_field field = {.type = (int)take_number(&reader, 2)};
        bool wanted =
            take_number(&reader, 2) == ns_c_in && (type == ns_t_any || type == field.type);
        field.ttl = take_number(&reader, 4);
        size_t length = take_number(&reader, 2);
        struct reader body = reader;
        take(&reader, length);
        body.end = reader.at;
        const char *kind = wanted && !reader.failed ? layout_of(field.type) : NULL;
        for (; kind && *kind && !body.failed; field.index++) {
            read_field(&body, *kind, field, visit, data);
            kind += *kind != 'T' || body.at == body.end;
            found = true;
        }
        reader.failed |= body.failed;
    }
    return reader.failed ? ARES_EBADRESP : found ? ARES_SUCCESS : ARES_ENODATA;
}
