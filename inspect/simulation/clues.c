#include "inspect/simulation/clues.h"

#include <stdio.h>

enum { CALLS_KEPT = 16, WAITS_TOLD = 8, AWAITS_KEPT = 256, AWAITS_TOLD = 4 };

static struct failed_call {
    const char *code, *syscall;
    char path[256]; /* its start is enough to know it in a message */
    struct ph_description description;
} calls[CALLS_KEPT];

static size_t call_count; /* the array has the last ones */

static void add(struct ph_clue clue)
{
    struct ph_sim_run *run = ph_current_run;
    const char *fields[] = {clue.kind, clue.test, clue.subject, clue.code, clue.path, clue.syscall};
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

/* ---- Failed calls ---- */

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

/* ---- Awaits ---- */

/* Those of the user's that have not resumed, oldest first. Some locations share a site. */
static const struct ph_location *awaits[AWAITS_KEPT];
static size_t await_count;

static _Thread_local struct ph_tracker *watched;

static void drop_await(size_t at)
{
    for (await_count--; at < await_count; at++)
        awaits[at] = awaits[at + 1];
}

static bool is_await(enum ph_job_kind kind)
{
    return kind == PH_JOB_AWAIT || kind == PH_JOB_GENERATOR_AWAIT;
}

static bool take_innermost(JSContext *ctx, const struct ph_frame *frame, void *is_users)
{
    const char *file = frame->file == JS_ATOM_NULL ? NULL : JS_AtomToCString(ctx, frame->file);
    *(bool *)is_users = file && !ph_file_is_ours(file) && !ph_package_of(file, &(size_t){0});
    JS_FreeCString(ctx, file);
    return false;
}

static const void *on_job_made(struct ph_job_observer *observer, enum ph_job_kind kind)
{
    (void)observer;
    const struct ph_location *location = watched->job_observer.made(&watched->job_observer, kind);
    /* An await of the runtime's own is given the location of whatever led to it. */
    bool is_users = false;
    if (is_await(kind) && location)
        ph_engine_walk_stack(watched->js->ctx, JS_UNDEFINED, take_innermost, &is_users);
    if (is_users) {
        if (await_count == AWAITS_KEPT)
            drop_await(0);
        awaits[await_count++] = location;
    }
    return location;
}

static void on_job_queued(struct ph_job_observer *observer, enum ph_job_kind kind,
                          const void *location)
{
    (void)observer;
    for (size_t at = await_count; is_await(kind) && at--;) {
        if (awaits[at] == location) {
            drop_await(at);
            break;
        }
    }
    watched->job_observer.queued(&watched->job_observer, kind, location);
}

void ph_clues_watch_awaits(struct ph_tracker *tracker)
{
    static struct ph_job_observer observer = {on_job_made, on_job_queued};
    watched = tracker;
    tracker->js->engine->job_observer = &observer;
}

static void charge_awaits(const char *test)
{
    for (size_t at = await_count, told = 0; told < AWAITS_TOLD && at--;) {
        size_t later = at + 1;
        while (later < await_count && strcmp(awaits[later]->site, awaits[at]->site) != 0)
            later++;
        if (later < await_count)
            continue;
        add((struct ph_clue){PH_CLUE_AWAIT, test, awaits[at]->site, "", "", ""});
        told++;
    }
}

/* ---- When a test or the program ends ---- */

void ph_clues_charge(const char *test)
{
    for (size_t i = call_count > CALLS_KEPT ? call_count - CALLS_KEPT : 0; i < call_count; i++) {
        const struct failed_call *call = &calls[i % CALLS_KEPT];
        add((struct ph_clue){PH_CLUE_CALL, test, call->description.text, call->code, call->path,
                             call->syscall});
    }
    charge_awaits(test);
    ph_clues_forget();
}

void ph_clues_forget(void)
{
    call_count = await_count = 0;
}

void ph_clues_note_waits(const struct ph_loop *loop)
{
    unsigned told = 0;
    for (const struct ph_pending_task *each = ph_tracker_of(loop)->pending_tasks;
         ph_current_run->explains && each && told < WAITS_TOLD; each = each->hh.next) {
        if (!ph_has_ref(each->task))
            continue;
        add((struct ph_clue){PH_CLUE_WAIT, "", ph_describe_wait(each->task).text, "", "", ""});
        told++;
    }
}
