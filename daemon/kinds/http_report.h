/* What is kept of a response, to be the run's output if the check fails. */
#ifndef PH_DAEMON_KINDS_HTTP_REPORT_H
#define PH_DAEMON_KINDS_HTTP_REPORT_H

#include "base/buffer.h"
#include "daemon/kinds/http_config.h"
#include "phased.h"

/* Starts zeroed. */
struct ph_http_report {
    int status;      /* 0 until a response comes */
    char *final_url; /* NULL without a redirect */
    char *type;      /* or NULL */
    struct ph_buffer body;
    bool overflowed; /* more came than is kept */
    bool ended;      /* the body came to its end */
};

void ph_http_report_start(struct ph_http_report *report, const struct ph_http_response *response);
void ph_http_report_add(struct ph_http_report *report, const char *bytes, size_t size);

/* Adds lines that tell of the request, and of whatever came of it. */
void ph_http_report_write(const struct ph_http_report *report, const struct ph_http_spec *spec,
                          struct ph_buffer *out);

/* Leaves it zeroed. */
void ph_http_report_free(struct ph_http_report *report);

#endif
