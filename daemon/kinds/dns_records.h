/* The types of DNS record that a check can ask for, and their values as text. */
#ifndef PH_DAEMON_KINDS_DNS_RECORDS_H
#define PH_DAEMON_KINDS_DNS_RECORDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { PH_DNS_TYPES = 7 };

struct ph_dns_type {
    const char *name;
    int code;
    int family;    /* AF_INET or AF_INET6 if its value is an address, else 0 */
    bool has_host; /* its value ends in a host's name */
};

extern const struct ph_dns_type ph_dns_types[PH_DNS_TYPES];

/* Adds a string to `records` for each in the answer. Returns the status of c-ares. */
int ph_dns_list(const struct ph_dns_type *type, const uint8_t *answer, size_t size,
                json_t *records);

#endif
