/* The certificate authorities that the system and the environment name. */
#ifndef PH_NET_HTTP_TRUST_H
#define PH_NET_HTTP_TRUST_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Parsing the system's bundle blocks for 30 ms, while its indexed folder costs
 * only the one certificate that is needed. So the folder stands in until a peer
 * fails to verify. All else is gathered into one file in memory, since libcurl
 * keeps what it has parsed only for a single file and no folder.
 */
struct ph_http_trust {
    int fd; /* -1 until gathered */
    char path[32];
    size_t size;
    const char *folder, *bundle; /* the system's, while the one stands in for the other */
    char problem[160];           /* a source that could not be read, or "" */
};

/* Both of the system's may be NULL. Returns 0 or a negative errno. */
int ph_http_trust_gather(struct ph_http_trust *trust, const char *system_bundle,
                         const char *system_folder);

/* Puts the system's bundle in its folder's place, unless that is done. */
void ph_http_trust_settle(struct ph_http_trust *trust);

#endif
