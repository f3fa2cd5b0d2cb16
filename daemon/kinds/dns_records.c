#include "daemon/kinds/dns_records.h"

#include <arpa/inet.h>
#include <arpa/nameser.h>
#include <netdb.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "daemon/kinds/resolver.h"

static void add(json_t *records, char *text)
{
    json_array_append_new(records, ph_must(json_string_nocheck(text)));
    free(text);
}

static int take_addresses(int status, struct hostent *host, json_t *records)
{
    if (status != ARES_SUCCESS)
        return status;
    char text[INET6_ADDRSTRLEN];
    for (char **address = host->h_addr_list; *address; address++)
        add(records, ph_format("%s", inet_ntop(host->h_addrtype, *address, text, sizeof(text))));
    ph_ares.free_hostent(host);
    return status;
}

static int read_a(const unsigned char *answer, int size, json_t *records)
{
    struct hostent *host = NULL;
    int status = ph_ares.parse_a_reply(answer, size, &host, NULL, NULL);
    return take_addresses(status, host, records);
}

static int read_aaaa(const unsigned char *answer, int size, json_t *records)
{
    struct hostent *host = NULL;
    int status = ph_ares.parse_aaaa_reply(answer, size, &host, NULL, NULL);
    return take_addresses(status, host, records);
}

/* c-ares has no parser for these alone. That for addresses reports the alias and its target. */
static int read_cname(const unsigned char *answer, int size, json_t *records)
{
    struct hostent *host;
    int status = ph_ares.parse_a_reply(answer, size, &host, NULL, NULL);
    if (status != ARES_SUCCESS)
        return status;
    if (*host->h_aliases)
        add(records, ph_format("%s", host->h_name));
    ph_ares.free_hostent(host);
    return status;
}

static int read_ns(const unsigned char *answer, int size, json_t *records)
{
    struct hostent *host;
    int status = ph_ares.parse_ns_reply(answer, size, &host);
    if (status != ARES_SUCCESS)
        return status;
    for (char **server = host->h_aliases; *server; server++)
        add(records, ph_format("%s", *server));
    ph_ares.free_hostent(host);
    return status;
}

static int read_mx(const unsigned char *answer, int size, json_t *records)
{
    struct ares_mx_reply *first = NULL;
    int status = ph_ares.parse_mx_reply(answer, size, &first);
    for (const struct ares_mx_reply *mx = first; mx; mx = mx->next)
        add(records, ph_format("%u %s", mx->priority, mx->host));
    ph_ares.free_data(first);
    return status;
}

static int read_srv(const unsigned char *answer, int size, json_t *records)
{
    struct ares_srv_reply *first = NULL;
    int status = ph_ares.parse_srv_reply(answer, size, &first);
    for (const struct ares_srv_reply *srv = first; srv; srv = srv->next)
        add(records, ph_format("%u %u %u %s", srv->priority, srv->weight, srv->port, srv->host));
    ph_ares.free_data(first);
    return status;
}

/* A long record comes in pieces, which are joined. */
static int read_txt(const unsigned char *answer, int size, json_t *records)
{
    struct ares_txt_ext *first = NULL;
    int status = ph_ares.parse_txt_reply_ext(answer, size, &first);
    struct ph_buffer text = {0};
    for (const struct ares_txt_ext *piece = first; piece; piece = piece->next) {
        ph_buffer_add(&text, piece->txt, piece->length);
        if (!piece->next || piece->next->record_start) {
            add(records, ph_format("%s", text.size ? text.bytes : ""));
            ph_buffer_free(&text);
        }
    }
    ph_ares.free_data(first);
    return status;
}

const struct ph_dns_type ph_dns_types[PH_DNS_TYPES] = {
    {"A", ns_t_a, AF_INET, false, read_a},      {"AAAA", ns_t_aaaa, AF_INET6, false, read_aaaa},
    {"CNAME", ns_t_cname, 0, true, read_cname}, {"MX", ns_t_mx, 0, true, read_mx},
    {"NS", ns_t_ns, 0, true, read_ns},          {"SRV", ns_t_srv, 0, true, read_srv},
    {"TXT", ns_t_txt, 0, false, read_txt},
};
