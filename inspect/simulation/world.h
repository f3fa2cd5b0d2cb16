/* A simulated run's network. */
#ifndef PH_INSPECT_SIMULATION_WORLD_H
#define PH_INSPECT_SIMULATION_WORLD_H

#include "base/buffer.h"
#include "inspect/simulation/descriptions.h"
#include "net/http/transport.h"
#include "net/stream/sockets.h"
#include "process/process.h"

/* ---- sockets.c: the script's own ports are private, and all others are out of reach ---- */

extern const struct ph_sockets ph_simulated_sockets;

/* Before forking: ports that any run has listened on are then the script's in every run. */
void ph_simulated_sockets_share(void);

/* The abstract socket behind a host and port of the script's, or false. */
bool ph_simulated_socket_of(const char *host, unsigned port, struct ph_address *real);

bool ph_host_is_local(const char *host);

/* A listener, or one end of a connection. */
struct ph_endpoint {
    enum { PH_ENDPOINT_LISTENER = 1, PH_ENDPOINT_CLIENT, PH_ENDPOINT_SERVER } role;
    struct ph_address local, peer;
    bool ours;   /* it is private to the run */
    ino_t inode; /* tells it from what has its descriptor later */
    struct ph_origin origin;
    char method[16], target[256]; /* of its last HTTP request, or empty */
    bool has_written;
    bool is_reset; /* by a fault */
};

/* NULL for a descriptor that is neither. It lasts until the next one is made. */
struct ph_endpoint *ph_endpoint_of(int fd);

/* ---- traffic.c ---- */

/* From here on, the run looks at what sockets carry, if it has faults or explains itself. */
void ph_traffic_begin(void);

/* Returns how many bytes it could copy, and leaves them to be read. */
size_t ph_socket_peek(int fd, void *bytes, size_t size);

/* Returns whether the bytes begin an HTTP request. */
bool ph_endpoint_note_request(struct ph_endpoint *end, const char *bytes, size_t size);

/* ---- datagrams.c: the same for UDP. With --live, every port is real. ---- */

const struct ph_datagrams *ph_simulated_datagrams(void);

/* ---- http.c: answered by the mock, or fetched once and replayed ---- */

extern const struct ph_http_transport ph_simulated_http;

/* The response from a server of the script's for which this task watches a socket, or NULL. */
const struct ph_description *ph_simulated_response_on(const struct ph_task *task);

#define PH_REFUSAL_REASON                                                                          \
    "The program is run more than once, so it may not act on the outside world.\n"
#define PH_REFUSAL_ADVICE PH_REFUSAL_REASON "Let it do so with --live."

/* ---- processes.c: refused, or with --live real ---- */

extern const struct ph_processes ph_simulated_processes;

/* ---- mock.c ---- */

/*
 * Calls back, maybe in a later call, with an answer to free and the time that the mock took.
 *
 * An answer is text fields that each end in a NUL: the error number, its reason,
 * the status, its text, the URL, whether it was redirected, the number of headers,
 * and their names and values. The rest is the body.
 */
void ph_mock_ask(const struct ph_http_request *request,
                 void (*answered)(uint32_t id, struct ph_buffer answer, uint64_t delay),
                 uint32_t id);

/* Whether the code that runs now is the mock's. */
bool ph_mock_is_running(void);

#endif
