#include "daemon/kinds/dns_records.h"

#include <arpa/nameser.h>
#include <sys/socket.h>

#include "base/buffer.h"
#include "daemon/util/memory.h"
#include "net/dns/records.h"

struct listing {
    json_t *records;
    struct ph_buffer text; /* of the record that is being read */
    bool begun;
};

static void end_record(struct listing *listing)
{
    const char *text = listing->text.size ? listing->text.bytes : "";
    if (listing->begun)
        json_array_append_new(listing->records, ph_must(json_string_nocheck(text)));
    ph_buffer_free(&listing->text);
}

/* A long TXT record comes in pieces, which are joined. */
static void add_field(void *data, const struct ph_dns_field *field)
{
    struct listing *listing = data;
    if (field->index == 0)
        end_record(listing);
    else if (field->type != ns_t_txt)
        ph_buffer_text(&listing->text, " ");
    listing->begun = true;
    if (field->text)
        ph_buffer_add(&listing->text, field->text, field->size);
    else
        ph_buffer_format(&listing->text, "%u", field->number);
}

int ph_dns_list(const struct ph_dns_type *type, const uint8_t *answer, size_t size, json_t *records)
{
    struct listing listing = {.records = records};
    int status = ph_dns_read(answer, size, type->code, add_field, &listing);
    end_record(&listing);
    return status;
}

const struct ph_dns_type ph_dns_types[PH_DNS_TYPES] = {
    {"A", ns_t_a, AF_INET, false},  {"AAAA", ns_t_aaaa, AF_INET6, false},
    {"CNAME", ns_t_cname, 0, true}, {"MX", ns_t_mx, 0, true},
    {"NS", ns_t_ns, 0, true},       {"SRV", ns_t_srv, 0, true},
    {"TXT", ns_t_txt, 0, false},
};
