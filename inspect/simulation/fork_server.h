/* Sealed runs, each forked from a warm process. There is one such process for each lane. */
#ifndef PH_INSPECT_SIMULATION_FORK_SERVER_H
#define PH_INSPECT_SIMULATION_FORK_SERVER_H

#include <signal.h>

#include "inspect/simulation/run.h"

struct ph_lane {
    struct ph_trial *run; /* filled in before ph_lane_start(), and read after ph_lane_finish() */
    int status;           /* the exit status, or 128 and a signal */
    int signal;
    pid_t server;
    int socket, output[2];
};

/* Set by SIGINT and SIGTERM, once ph_seal_begin() has been called. */
extern volatile sig_atomic_t ph_interrupted;

/* Makes the seal's folder. Both of these return 0 or a negative errno. */
int ph_seal_begin(struct ph_seal *seal);
void ph_seal_end(struct ph_seal *seal);

/* `warm` may be NULL, or a run whose built-in modules are loaded ahead. */
int ph_lane_open(struct ph_lane *lane, const struct ph_seal *seal,
                 const struct ph_schedule *settings, const struct ph_trial *warm);
void ph_lane_close(struct ph_lane *lane);

/* Makes lane->run a plain run of this schedule, for the caller to adjust. */
struct ph_trial *ph_lane_prepare(struct ph_lane *lane, const struct ph_schedule *schedule,
                                 uint64_t timeout);
void ph_lane_start(struct ph_lane *lane);

/* Returns false if the result is not to be used: the run was refused, or we were interrupted. */
bool ph_lane_finish(struct ph_lane *lane);

static inline bool ph_lane_run(struct ph_lane *lane)
{
    ph_lane_start(lane);
    return ph_lane_finish(lane);
}

struct ph_text {
    char *bytes; /* ends in a NUL; for the caller to free */
    size_t size;
};

/* What the last run wrote to descriptor 1 or 2. */
struct ph_text ph_lane_output(const struct ph_lane *lane, int fd);

/* The whole of a file that is open. */
struct ph_text ph_text_of(int fd);

/* Writes a JSON array of its lines. */
void ph_put_lines(struct ph_writer *out, struct ph_text text);

#endif
