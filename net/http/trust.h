/* The certificate authorities that the system and the environment name. */
#ifndef PH_NET_HTTP_TRUST_H
#define PH_NET_HTTP_TRUST_H

/*
 * libcurl parses its authorities again for every connection unless they are
 * all in one file, so they are gathered into one, in memory.
 */
struct ph_http_trust {
    int fd;
    char path[32];
    char problem[160]; /* a source that could not be read, or "" */
};

/* `system_bundle` may be NULL. Returns 0 or a negative errno. */
int ph_http_trust_gather(struct ph_http_trust *trust, const char *system_bundle,
                         const char *system_folder);

#endif
