/* A simulated run's network. */
#ifndef PH_INSPECT_SIMULATION_WORLD_H
#define PH_INSPECT_SIMULATION_WORLD_H

#include "base/buffer.h"
#include "inspect/simulation/descriptions.h"
#include "inspect/simulation/endpoints.h"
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

/* ---- traffic.c ---- */

/* From here on, the run looks at what sockets carry, if it has faults or explains itself. */
void ph_traffic_begin(void);

/* ---- datagrams.c: the same for UDP. With --live, every port is real. ---- */

const struct ph_datagrams *ph_simulated_datagrams(void);

/* ---- http.c: answered by the mock, or fetched once and replayed ---- */

extern const struct ph_http_transport ph_simulated_http;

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
