#include "inspect/simulation/file_calls.h"

#include "inspect/simulation/clues.h"
#include "inspect/simulation/faults.h"
#include "inspect/simulation/files.h"
#include "inspect/simulation/reduction/file_uses.h"

const struct ph_task *ph_file_caller;

int64_t ph_simulated_file(const struct ph_world *world, struct ph_file_op *op)
{
    (void)world;
    struct ph_file_names names = ph_steps_file_begins(op);
    int64_t result = ph_disk_fault(op, ph_file_caller, ph_simulated_lookup);
    ph_steps_file_done(op, names, result);
    if (result < 0)
        ph_clues_note_failed_call(op, ph_file_caller, (int)-result);
    return result;
}
