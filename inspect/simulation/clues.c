#include "inspect/simulation/clues.h"

#include <stdio.h>

enum { CALLS_KEPT = 16, WAITS_TOLD = 8 };

static struct failed_call {
    const char *code, *syscall;
    char path[256]; /* its start is enough to know it in a message */
    struct ph_description description;
} calls[CALLS_KEPT];

static size_t call_count; /* the array has the last ones */

static void add(struct ph_clue clue)
{
    struct ph_sim_run *run = ph_current_run;
    const char *fields[] = {clue.test, clue.code, clue.path, clue.syscall, clue.subject};
    size_t end = run->clues_size;
    for (size_t i = 0; i < PH_COUNT(fields); i++) {
        size_t size = strlen(fields[i]) + 1;
        if (size > sizeof(run->clues) - end)
            return;
        memcpy(run->clues + end, fields[i], size);
        end += size;
    }
    run->clues_size = end;
}

static const char *syscall_of(enum ph_file_verb verb)
{
    static const char *const names[] = {
        [PH_FILE_OPEN] = "open",     [PH_FILE_CLOSE] = "close",   [PH_FILE_READ] = "read",
        [PH_FILE_WRITE] = "write",   [PH_FILE_STAT] = "stat",     [PH_FILE_ACCESS] = "access",
        [PH_FILE_LIST] = "scandir",  [PH_FILE_MKDIR] = "mkdir",   [PH_FILE_RMDIR] = "rmdir",
        [PH_FILE_UNLINK] = "unlink", [PH_FILE_RENAME] = "rename",
    };
    return verb < PH_COUNT(names) && names[verb] ? names[verb] : "";
}

void ph_clues_note_failed_call(const struct ph_file_op *op, const struct ph_task *caller, int error)
{
    const char *code = ph_current_run && ph_current_run->explains ? strerrorname_np(error) : NULL;
    if (!code)
        return;
    struct ph_origin origin = caller ? ph_origin_of(caller) : ph_origin_here();
    /* A call that is not made from the loop has the script on its error's stack. */
    if (!origin.call || strstr(origin.call, "Sync"))
        return;
    origin.ordinal = 0;
    struct failed_call *call = &calls[call_count++ % CALLS_KEPT];
    call->code = code;
    call->syscall = syscall_of(op->verb);
    snprintf(call->path, sizeof(call->path), "%s", op->path ? op->path : "");
    call->description = ph_describe_file_call(origin, origin.call, op);
}

void ph_clues_charge(const char *test)
{
    for (size_t i = call_count > CALLS_KEPT ? call_count - CALLS_KEPT : 0; i < call_count; i++) {
        const struct failed_call *call = &calls[i % CALLS_KEPT];
        add((struct ph_clue){test, call->code, call->path, call->syscall, call->description.text});
    }
    ph_clues_forget();
}

void ph_clues_forget(void)
{
    call_count = 0;
}

void ph_clues_note_waits(const struct ph_loop *loop)
{
    unsigned told = 0;
    for (const struct ph_pending_task *each = ph_tracker_of(loop)->pending_tasks;
         ph_current_run->explains && each && told < WAITS_TOLD; each = each->hh.next) {
        if (!ph_has_ref(each->task))
            continue;
        add((struct ph_clue){"", "", "", "", ph_describe_wait(each->task).text});
        told++;
    }
}
