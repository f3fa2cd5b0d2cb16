#include "inspect/simulation/origins.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/simulation/threads.h"

#define OURS "phased:"

/* A text that is kept once. */
struct text {
    UT_hash_handle hh;
    uint32_t count;
    char bytes[];
};

struct task_origin {
    UT_hash_handle hh;
    const struct ph_task *task;
    struct ph_origin origin;
};

static struct text *texts;
static struct task_origin *by_task;
static _Thread_local struct ph_origin running;

static struct text *intern(const char *bytes, size_t size)
{
    struct text *text;
    HASH_FIND(hh, texts, bytes, size, text);
    if (!text && (text = calloc(1, sizeof(*text) + size + 1))) {
        memcpy(text->bytes, bytes, size);
        HASH_ADD_KEYPTR(hh, texts, text->bytes, size, text);
    }
    if (!text)
        ph_refuse("out of memory");
    return text;
}

static struct ph_tracker *tracker_here(void)
{
    const struct ph_loop *loop = ph_current_thread ? ph_current_thread->loop : NULL;
    return ph_current_run && ph_current_run->explains && loop && loop->handle_observer
               ? ph_tracker_of(loop)
               : NULL;
}

/* ---- From a stack ---- */

struct stack_search {
    struct ph_origin found;
    const char *library_site;
    bool has_frame;
    bool goes_on; /* it is a later request of a file call */
};

/* Takes the next frame outwards. Returns whether to go on. */
static bool take_site(struct stack_search *search, const char *site, size_t size)
{
    const char *kept = intern(site, size)->bytes, *package = ph_package_of(kept, &size);
    if (!package) {
        search->found.site = kept;
        return false;
    }
    search->found.package = intern(package, size)->bytes;
    search->library_site = search->library_site ? search->library_site : kept;
    return true;
}

/* Each form of a file call is a function with the call's name, around those that run its plan. */
static void take_file_call(struct stack_search *search, const char *name)
{
    static const char *const runners[] = {"follow", "runLater", "later", "runNow", ""};
    for (size_t i = 0; i < PH_COUNT(runners); i++)
        if (strcmp(name, runners[i]) == 0)
            return;
    search->goes_on = strcmp(name, "advance") == 0;
    search->found.call = search->goes_on ? running.call : intern(name, strlen(name))->bytes;
}

/* The outermost function of these files is the one that the script called. */
static bool names_its_calls(const char *file)
{
    static const char *const starts[] = {OURS "node:fs", OURS "node/fs/dir.js", OURS "node:zlib",
                                         OURS "node/crypto/"};
    for (size_t i = 0; i < PH_COUNT(starts); i++)
        if (strncmp(file, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* What a tool of ours asks for does not go back to whichever line of the user's ran last. */
static const char *purpose_of(const struct stack_search *search, const char *file, const char *name)
{
    if (!search->has_frame && strcmp(file, OURS "web/page/clicks.js") == 0)
        return "timer of --click";
    bool is_runner = !search->library_site && strcmp(file, OURS "node/test/case.js") == 0;
    /* That file also wraps each callback of a test, and what those ask for is the user's. */
    return is_runner && name && strcmp(name, "limit") == 0 ? "timeout of the test" : NULL;
}

static bool visit(JSContext *ctx, const struct ph_frame *frame, void *data)
{
    struct stack_search *search = data;
    const char *file =
        frame->is_eval || frame->file == JS_ATOM_NULL ? NULL : JS_AtomToCString(ctx, frame->file);
    const char *name = frame->name == JS_ATOM_NULL ? NULL : JS_AtomToCString(ctx, frame->name);
    bool wants_more = true;
    if (file && (search->found.purpose = purpose_of(search, file, name))) {
        wants_more = false;
    } else if (file && frame->line > 0 && !ph_file_is_ours(file)) {
        char site[PATH_MAX];
        snprintf(site, sizeof(site), "%s:%d", ph_short_path(file), frame->line);
        wants_more = take_site(search, site, strlen(site));
    } else if (file && name && !search->goes_on && !search->library_site) {
        if (!search->found.call && strcmp(file, OURS "node/fs/calls.js") == 0)
            take_file_call(search, name);
        else if (*name && names_its_calls(file))
            search->found.call = intern(name, strlen(name))->bytes;
    }
    JS_FreeCString(ctx, name);
    search->has_frame |= file != NULL;
    JS_FreeCString(ctx, file);
    return wants_more;
}

/* A promise job has no task of its own. It goes on from the last that the user's code asked for. */
static void follow_jobs(const struct ph_tracker *tracker)
{
    if (!tracker->last_link || tracker->ticking)
        return;
    struct stack_search search = {0};
    for (const char *line = tracker->last_link->stack, *end; (end = strstr(line, ")\n"));
         line = end + strlen(")\n")) {
        const char *site = strstr(line, " (") + strlen(" (");
        if (!take_site(&search, site, (size_t)(end - site))) {
            running = search.found;
            return;
        }
    }
}

static struct ph_origin search_stack(const struct ph_tracker *tracker)
{
    struct stack_search search = {0};
    JSContext *ctx = tracker->js->exiting ? NULL : tracker->js->ctx;
    follow_jobs(tracker);
    if (ctx && ph_engine_walk_stack(ctx, JS_UNDEFINED, visit, &search) && !search.goes_on)
        ph_engine_walk_awaiters(ctx, visit, &search);
    if (search.goes_on && !search.found.site)
        return running;
    if (!search.found.site && !search.found.purpose) {
        search.found.site = running.site ? running.site : search.library_site;
        search.found.package = running.package ? running.package : search.found.package;
    }
    return search.found;
}

struct ph_origin ph_origin_here(void)
{
    const struct ph_tracker *tracker = tracker_here();
    struct ph_origin origin = tracker ? search_stack(tracker) : (struct ph_origin){0};
    origin.ordinal = 0;
    return origin;
}

void ph_origin_count(struct ph_origin *origin, const char *name)
{
    char key[2 * PATH_MAX];
    snprintf(key, sizeof(key), "%s\n%s", name, origin->site ? origin->site : "");
    origin->ordinal = ++intern(key, strlen(key))->count;
}

/* ---- Tasks ---- */

static struct task_origin *find(const struct ph_task *task)
{
    struct task_origin *found;
    HASH_FIND_PTR(by_task, &task, found);
    return found;
}

struct ph_origin ph_origin_of(const struct ph_task *task)
{
    const struct task_origin *found = find(task);
    return found ? found->origin : (struct ph_origin){0};
}

void ph_origins_enqueued(const struct ph_task *task)
{
    const struct ph_tracker *tracker = tracker_here();
    if (!tracker || ph_tracker_find(tracker, task))
        return;
    struct task_origin *entry = find(task);
    if (!entry && (entry = calloc(1, sizeof(*entry)))) {
        entry->task = task;
        HASH_ADD_PTR(by_task, task, entry);
    }
    if (!entry)
        ph_refuse("out of memory");
    struct ph_origin *origin = &entry->origin;
    *origin = search_stack(tracker);
    if (task->kind != PH_KIND_WORK)
        origin->call = NULL;
    if (!origin->call || !origin->ordinal)
        ph_origin_count(origin, origin->call ? origin->call : ph_task_name(task));
}

void ph_origins_begun(const struct ph_task *task)
{
    struct ph_tracker *tracker = tracker_here();
    if (!tracker)
        return;
    if (task->kind == PH_KIND_SCRIPT)
        ph_tracker_watch_jobs(tracker, true);
    if (task == &tracker->js->job)
        follow_jobs(tracker);
    else
        running = ph_origin_of(task);
}

bool ph_file_is_ours(const char *file)
{
    return strncmp(file, OURS, strlen(OURS)) == 0;
}

const char *ph_package_of(const char *path, size_t *size)
{
    static const char folder[] = "node_modules/";
    const char *name = NULL;
    for (const char *at = path; (at = strstr(at, folder)); at++)
        if (at == path || at[-1] == '/')
            name = at + strlen(folder);
    if (!name)
        return NULL;
    *size = strcspn(name, "/");
    if (name[0] == '@' && name[*size])
        *size += 1 + strcspn(name + *size + 1, "/");
    return name;
}
