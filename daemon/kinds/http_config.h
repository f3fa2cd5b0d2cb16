/* The keys of a job's `http`. */
#ifndef PH_DAEMON_KINDS_HTTP_CONFIG_H
#define PH_DAEMON_KINDS_HTTP_CONFIG_H

#include "daemon/kinds/http_json.h"

enum { PH_STATUS_LIMIT = 600 };

struct ph_http_spec {
    const char *url, *method, *body, *contains;
    struct ph_pairs headers;
    struct ph_json_conditions json;
    const char *ca_file, *cert_file, *key_file;
    uint64_t timeout, max_time, cert_valid_for; /* 0: none */
    unsigned retries;
    bool expects_redirect, reuse_connection;
    uint8_t expected[PH_STATUS_LIMIT / 8]; /* a bit for each status */
};

/* Returns a ph_http_spec. */
const void *ph_http_job_parse(const struct ph_spec *spec, const struct ph_job_source *source);

#endif
