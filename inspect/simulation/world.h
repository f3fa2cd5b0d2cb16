/* The parts of a simulated run's world. */
#ifndef PH_INSPECT_SIMULATION_WORLD_H
#define PH_INSPECT_SIMULATION_WORLD_H

#include "loop/files.h"
#include "net/http/transport.h"
#include "net/stream/sockets.h"

/* ---- files.c: reads see the real files, and writes go to a private overlay over them ---- */

int64_t ph_simulated_file(const struct ph_world *world, struct ph_file_op *op);

/* Whether it takes a copy of its file in the overlay. */
bool ph_file_changes(const struct ph_file_op *op);

/* The absolute path of its file, or of its `other`, for free(). Empty if there is none. */
char *ph_simulated_path(const struct ph_file_op *op, bool other);

/* ---- overlay.c ---- */

/* Removes the overlay of the run that had this process id, if it made one. */
void ph_overlay_remove(const char *folder, pid_t run);
void ph_remove_tree(const char *path);

/* ---- sockets.c: the script's own ports are private, and all others are out of reach ---- */

extern const struct ph_sockets ph_simulated_sockets;

/* Before forking: ports that any run has listened on are then the script's in every run. */
void ph_simulated_sockets_share(void);

/* The abstract socket behind a host and port of the script's, or false. */
bool ph_simulated_socket_of(const char *host, unsigned port, struct ph_address *real);

/* ---- http.c: answered by the mock, or fetched once and replayed ---- */

extern const struct ph_http_transport ph_simulated_http;

#define PH_REFUSAL_ADVICE                                                                          \
    "The program is run more than once, so it may not act on the outside world.\n"                 \
    "Answer its requests with --mock FILE (a module whose default export takes a Request and\n"    \
    "returns a Response), or let it out with --live."

/*
 * A whole answer as text fields that each end in a NUL: the error number, its
 * reason, the status, its text, the URL, whether it was redirected, the number
 * of headers, and their names and values. The rest is the body.
 */
struct ph_answer {
    char *bytes;
    size_t size;
};

/* ---- mock.c ---- */

/* Calls back with an answer to free, and the time that the mock took over it; maybe in a later
 * call. */
void ph_mock_ask(const struct ph_http_request *request,
                 void (*answered)(uint32_t id, struct ph_answer answer, uint64_t delay),
                 uint32_t id);

#endif
