#include "inspect/simulation/file_order.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/simulation/choices.h"
#include "inspect/simulation/file_calls.h"
#include "inspect/simulation/files.h"
#include "inspect/simulation/path_index.h"
#include "inspect/simulation/reduction/file_uses.h"
#include "inspect/simulation/reduction/history.h"

enum { MAX_OVERTAKEN = 64 }; /* operations that may overtake a request in an ordinary run */
enum { MIN_INDEXED = 32 };   /* of pending requests, from which on their paths are indexed */

static struct ph_link pending = {&pending, &pending};
static size_t pending_count;
static struct ph_effect *working;

/* An operation that is about to happen, and the one that is waiting for it. */
struct access {
    const struct ph_file_op *op;
    char **names;
    const struct access *outer;
};

static struct ph_effect *effect_of(struct ph_link *link)
{
    return PH_CONTAINER(link, struct ph_effect, link);
}

/* ---- Which operations can tell each other's order ---- */

static bool has_two_files(const struct ph_file_op *op)
{
    return op->other && op->verb != PH_FILE_SYMLINK;
}

static bool writes(const struct ph_file_op *op, int which)
{
    return which || ph_file_changes(op) || op->verb == PH_FILE_WRITE ||
           op->verb == PH_FILE_TRUNCATE;
}

static bool moves_descriptor(const struct ph_file_op *op)
{
    return !op->path && (op->verb == PH_FILE_CLOSE || op->verb == PH_FILE_OPEN ||
                         (op->verb == PH_FILE_READ && op->offset < 0));
}

static bool exists(const char *path)
{
    return ph_simulated_lookup(&(struct ph_file_op){PH_FILE_ACCESS, .path = path}) == 0;
}

static const char *name_of(const struct access *access, int which)
{
    if (!access->names[which])
        access->names[which] = ph_simulated_path(access->op, which);
    return access->names[which];
}

/* Whether the file of `a` is that of `b`, or a folder above it that matters. */
static bool covers(const struct access *a, int i, const struct access *b, int j)
{
    const char *above = name_of(a, i), *below = name_of(b, j);
    size_t length = strlen(above);
    if (!length || strncmp(above, below, length) != 0)
        return false;
    /* To make a folder that is there changes nothing below it. */
    if (below[length] == '/' && a->op->verb == PH_FILE_MKDIR)
        return !exists(above);
    bool sees_entries = a->op->verb == PH_FILE_LIST || a->op->verb == PH_FILE_WATCH;
    return !below[length] ||
           (below[length] == '/' &&
            (writes(a->op, i) || (sees_entries && !strchr(below + length + 1, '/'))));
}

static bool conflict(const struct access *a, const struct access *b)
{
    const struct ph_file_op *x = a->op, *y = b->op;
    if (!x->path && !y->path && x->fd == y->fd && (moves_descriptor(x) || moves_descriptor(y)))
        return true;
    if (x->verb == PH_FILE_CLOSE || y->verb == PH_FILE_CLOSE)
        return false;
    for (int i = 0; i <= has_two_files(x); i++)
        for (int j = 0; j <= has_two_files(y); j++)
            if ((writes(x, i) || writes(y, j)) && (covers(a, i, b, j) || covers(b, j, a, i)))
                return true;
    return false;
}

static struct access access_of(struct ph_effect *effect)
{
    return (struct access){effect->work->file, effect->names, NULL};
}

/* ---- Among many requests, an index of their paths rules out most conflicts ---- */

/* Counts the operation's uses if `change` is not 0; else returns whether one of them clashes. */
static bool visit_index(const struct access *access, int change)
{
    const struct ph_file_op *op = access->op;
    char descriptor[sizeof("-2147483648")] = "";
    if (!op->path)
        snprintf(descriptor, sizeof(descriptor), "%d", op->fd);
    const struct {
        const char *name;
        bool writes;
    } paths[] = {
        {descriptor, moves_descriptor(op)},
        {op->verb == PH_FILE_CLOSE ? "" : name_of(access, 0), writes(op, 0)},
        {has_two_files(op) ? name_of(access, 1) : "", true},
    };
    for (size_t i = 0; i < PH_COUNT(paths); i++) {
        if (change)
            ph_path_index_count(paths[i].name, paths[i].writes, change);
        else if (ph_path_index_conflicts(paths[i].name, paths[i].writes))
            return true;
    }
    return false;
}

static void set_indexed(struct ph_effect *effect, bool indexed)
{
    struct access its = access_of(effect);
    if (its.op && effect->indexed != indexed)
        visit_index(&its, indexed ? 1 : -1);
    effect->indexed = indexed;
}

static bool may_conflict(const struct access *access)
{
    if (pending_count < MIN_INDEXED)
        return true;
    /* Those that have yet to be indexed are the newest. */
    for (struct ph_link *at = pending.prev; at != &pending && !effect_of(at)->indexed;
         at = at->prev)
        set_indexed(effect_of(at), true);
    return visit_index(access, 0);
}

static void settle(struct ph_effect *effect)
{
    set_indexed(effect, false);
    ph_unlink(&effect->link);
    pending_count--;
}

/* ---- Doing them early ---- */

struct file_step {
    struct ph_effect *effect; /* NULL: no more */
    bool in_part;             /* it makes only its next system call */
};

/* One that conflicts with an outer operation too has been offered there. */
static bool is_offered(const struct access *access, struct ph_effect *effect)
{
    struct access its = access_of(effect);
    if (!its.op || !conflict(access, &its))
        return false;
    for (const struct access *outer = access->outer; outer; outer = outer->outer)
        if (conflict(outer, &its))
            return false;
    return true;
}

/* Of the orders of requests that cannot tell each other's, only the oldest first is offered. */
static struct file_step choose_step(const struct access *access, struct ph_effect *last)
{
    struct file_step steps[PH_MAX_OPTIONS];
    unsigned count = 1;
    steps[0] = (struct file_step){0};
    for (struct ph_link *at = pending.next; at != &pending; at = at->next) {
        struct ph_effect *effect = effect_of(at);
        if (!is_offered(access, effect))
            continue;
        if (last && effect->serial < last->serial) {
            struct access its = access_of(effect), lasts = access_of(last);
            if (!conflict(&its, &lasts))
                continue;
        }
        if (!working && ++effect->passed > MAX_OVERTAKEN)
            return (struct file_step){effect, false};
        if (count + 2 > PH_MAX_OPTIONS) {
            ph_current_run->gaps |= PH_GAP_CHOICES;
            break;
        }
        ph_steps_request_offered(effect->serial);
        if (!last || effect != last)
            steps[count++] = (struct file_step){effect, false};
        if (ph_whole_file_can_pause(&effect->whole, effect->work->file))
            steps[count++] = (struct file_step){effect, true};
    }
    unsigned option = ph_decide(count, NULL);
    if (count > 1)
        ph_steps_note_choice(PH_KIND_OF_FILES);
    return steps[option];
}

static void perform(struct file_step step, const struct access *outer);

static void let_others_go_first(const struct access *access)
{
    if (!may_conflict(access))
        return;
    for (struct file_step step = {0}; (step = choose_step(access, step.effect)).effect;)
        perform(step, access);
}

static void finish(struct ph_effect *effect, const struct access *access)
{
    struct ph_whole_file *whole = &effect->whole;
    settle(effect);
    if (access->op)
        let_others_go_first(access);
    if (whole->kind != PH_WHOLE_COPY &&
        (whole->begun || (pending_count && ph_whole_file_can_pause(whole, access->op))))
        while (ph_whole_file_step(whole, access->op))
            let_others_go_first(access);
    effect->work->run(effect->work->task.data);
}

static void work_on(struct ph_effect *effect)
{
    working = effect;
    ph_file_caller = effect ? &effect->work->task : NULL;
}

static void perform(struct file_step step, const struct access *outer)
{
    struct ph_effect *effect = step.effect, *former = working;
    struct access access = {effect->work->file, effect->names, outer};
    work_on(effect);
    if (step.in_part)
        ph_whole_file_step(&effect->whole, access.op);
    if (outer && ph_current_run->explains)
        ph_explain_choice("%s had %s when its file was next used, by %s",
                          ph_describe_task(effect->loop, &effect->work->task).text,
                          step.in_part ? ph_whole_file_progress(&effect->whole)
                                       : "already taken effect",
                          former ? ph_describe_task(former->loop, &former->work->task).text
                                 : ph_describe_file_step(NULL).text);
    if (!step.in_part)
        finish(effect, &access);
    work_on(former);
}

void ph_effect_add(struct ph_effect *effect, struct ph_loop *loop, struct ph_work *work)
{
    static uint32_t last_serial;
    *effect = (struct ph_effect){
        .loop = loop, .work = work, .serial = ++last_serial, .whole = ph_whole_file_of(work)};
    ph_list_append(&pending, &effect->link);
    pending_count++;
}

uint64_t ph_effect_hash(const struct ph_effect *effect)
{
    const struct ph_whole_file *whole = &effect->whole;
    if (!ph_linked(&effect->link) || !whole->begun)
        return ph_stir_in(effect->results, ph_linked(&effect->link));
    const int64_t progress[] = {
        whole->ended,
        (int64_t)ph_steps_hash_result(&(struct ph_file_op){.verb = PH_FILE_OPEN}, whole->fd),
        whole->error, (int64_t)whole->done, (int64_t)whole->size};
    return ph_stir_bytes_in(ph_stir_bytes_in(0, progress, sizeof(progress)), whole->bytes.bytes,
                            whole->bytes.size);
}

void ph_effect_finish(struct ph_effect *effect)
{
    if (ph_linked(&effect->link))
        perform((struct file_step){effect, false}, NULL);
    ph_steps_note_input(effect->results);
    ph_effect_drop(effect);
}

void ph_effect_drop(struct ph_effect *effect)
{
    if (ph_linked(&effect->link))
        settle(effect);
    free(effect->names[0]);
    free(effect->names[1]);
    ph_buffer_free(&effect->whole.bytes);
}

void ph_file_order_observe(const struct ph_file_op *op)
{
    char *names[2] = {0};
    let_others_go_first(&(struct access){op, names, NULL});
    free(names[0]);
    free(names[1]);
}

int64_t ph_file_order_perform(const struct ph_world *world, struct ph_file_op *op)
{
    /* A worker that ends closes its files after it has freed its requests. */
    if (!working && op->verb != PH_FILE_CLOSE)
        ph_file_order_observe(op);
    int64_t result = working && working->whole.begun ? ph_whole_file_answer(&working->whole, op)
                                                     : ph_simulated_file(world, op);
    if (working)
        working->results = ph_stir_in(working->results, ph_steps_hash_result(op, result));
    else
        ph_steps_note_input(ph_steps_hash_result(op, result));
    return result;
}
