/* A child process is a side effect, so a simulated run starts one only with --live. */
#include "inspect/simulation/scheduler.h"
#include "inspect/simulation/world.h"

static int spawn(struct ph_process *process, const struct ph_process_options *options)
{
    if (!ph_simulation->live)
        ph_refuse("the program starts a child process, %s.\n" PH_REFUSAL_ADVICE, options->program);
    ph_scheduler_go_live();
    return ph_processes_real.spawn(process, options);
}

static int send_signal(struct ph_process *process, int signal)
{
    return ph_processes_real.kill(process, signal);
}

const struct ph_processes ph_simulated_processes = {spawn, send_signal};
