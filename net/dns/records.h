/* The records in a name server's answer. */
#ifndef PH_NET_DNS_RECORDS_H
#define PH_NET_DNS_RECORDS_H

#include <stddef.h>
#include <stdint.h>

/* One part of a record, in the order of its zone file's line. */
struct ph_dns_field {
    int type;         /* of the record, such as ns_t_mx */
    uint32_t ttl;     /* of the record */
    unsigned index;   /* 0 begins a record */
    const char *text; /* an address, a name or any bytes, with no NUL after; NULL for a number */
    size_t size;
    uint32_t number;
};

/*
 * Visits each field of the A, AAAA, CAA, CNAME, MX, NAPTR, NS, PTR, SOA, SRV, TLSA and TXT records
 * of `type`, which may be ns_t_any. A resolver must have been opened. Returns ARES_SUCCESS,
 * ARES_ENODATA if there are none, or ARES_EBADRESP, in which case some may have been visited.
 */
int ph_dns_read(const uint8_t *answer, size_t size, int type,
                void (*visit)(void *data, const struct ph_dns_field *field), void *data);

#endif
