/* A warm process, with the runtime loaded, that forks one simulated run after another. */
#ifndef PH_INSPECT_SIMULATION_FORK_SERVER_H
#define PH_INSPECT_SIMULATION_FORK_SERVER_H

#include <signal.h>

#include "inspect/simulation/run.h"

struct ph_fork_server {
    struct ph_sim_run
        *run; /* filled in before ph_fork_server_start(), and read after ph_fork_server_finish() */
    int status; /* the exit status, or 128 and a signal */
    int signal;
    pid_t pid;
    int socket, output[3];
    uint64_t deadline; /* on CLOCK_MONOTONIC, after which nobody waits for a run; 0 for none */
};

/* Set by SIGINT and SIGTERM, once ph_simulation_begin() has been called. */
extern volatile sig_atomic_t ph_interrupted;

/* Makes the simulation's folder. Both of these return 0 or a negative errno. */
int ph_simulation_begin(struct ph_simulation *simulation);
void ph_simulation_end(struct ph_simulation *simulation);

/* `warm` may be NULL, or a run whose built-in modules are loaded ahead. */
int ph_fork_server_open(struct ph_fork_server *server, const struct ph_simulation *simulation,
                        const struct ph_schedule *settings, const struct ph_sim_run *warm);
void ph_fork_server_close(struct ph_fork_server *server);

/* Makes server->run a plain run of this schedule, for the caller to adjust. */
struct ph_sim_run *ph_fork_server_prepare(struct ph_fork_server *server,
                                          const struct ph_schedule *schedule, uint64_t timeout);
void ph_fork_server_start(struct ph_fork_server *server);

/* Returns false if the result is not to be used: the run was refused or passed the deadline, or we
 * were interrupted. */
bool ph_fork_server_finish(struct ph_fork_server *server);

static inline bool ph_fork_server_run(struct ph_fork_server *server)
{
    ph_fork_server_start(server);
    return ph_fork_server_finish(server);
}

enum { PH_OUTPUT_TESTS = 3 }; /* stands for the run's `tests_fd` */

/* What the last run wrote to descriptor 1 or 2, with a NUL after it. */
struct ph_buffer ph_fork_server_output(const struct ph_fork_server *server, int fd);

/* The whole of a file that is open. */
struct ph_buffer ph_read_output(int fd);

#endif
