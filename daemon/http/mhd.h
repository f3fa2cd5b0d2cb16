/* libmicrohttpd, opened on first use: linking it would slow the start of every script. */
#ifndef PH_DAEMON_HTTP_MHD_H
#define PH_DAEMON_HTTP_MHD_H

#include <microhttpd.h>
#include <stdbool.h>

#include "phased.h"

/* clang-format off */
#define PH_MHD_FUNCTIONS(X) \
    X(start_daemon) X(stop_daemon) X(get_daemon_info) X(run) X(get_timeout) \
    X(lookup_connection_value) X(get_connection_values) X(suspend_connection) X(resume_connection) \
    X(create_response_from_buffer) X(create_response_from_callback) X(add_response_header) \
    X(queue_response) X(destroy_response) X(get_connection_info) X(get_reason_phrase_for) \
    X(create_response_from_fd64)
/* clang-format on */

struct ph_mhd {
#define PH_MHD_MEMBER(name) __typeof__(MHD_##name) *(name);
    PH_MHD_FUNCTIONS(PH_MHD_MEMBER)
#undef PH_MHD_MEMBER
};

/* Filled in by ph_mhd_open(). */
extern struct ph_mhd ph_mhd;

/* Returns false if the library is missing. */
bool ph_mhd_open(void);

/* Answers with a response, which it takes. `headers` ends with a NULL name. */
enum MHD_Result ph_mhd_queue(struct MHD_Connection *connection, unsigned status,
                             const struct ph_http_header *headers, struct MHD_Response *response);

/* The same, with a copy of these bytes. */
enum MHD_Result ph_mhd_send(struct MHD_Connection *connection, unsigned status,
                            const struct ph_http_header *headers, const char *bytes, size_t size);

/* Answers with a line of plain text, and with one more header unless `name` is NULL. */
enum MHD_Result ph_mhd_reply(struct MHD_Connection *connection, unsigned status, const char *text,
                             const char *name, const char *value);

/* The connection's socket. */
int ph_mhd_socket(struct MHD_Connection *connection);

/* Until it is called with NULL, has replies to this closing connection written straight to it. */
void ph_mhd_bypass(struct MHD_Connection *connection);

#endif
