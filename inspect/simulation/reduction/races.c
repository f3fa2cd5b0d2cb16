#include "inspect/simulation/reduction/races.h"

#include <stdlib.h>
#include <sys/param.h>

#include "inspect/simulation/reduction/footprints.h"

enum { WORD = 64, SET_WORDS = PH_MAX_STEPS / WORD, MAX_WORK = 20000000 };

/* Of steps. */
struct set {
    uint64_t words[SET_WORDS];
};

/* The uses of one location since it was last written. Each number is that of a use, plus one. */
struct trail {
    uint32_t write, reads, changes;
    uint32_t last_reader; /* in the whole run */
    bool changed, is_file;
};

struct link {
    uint32_t step, next;
};

struct analysis {
    struct ph_sim_run *run;
    const struct ph_step *steps;
    struct set *pasts; /* for each step, those that come before it in every equivalent order */
    struct set timers, joins, on_files, traced;
    struct set askers;  /* callbacks of sockets that made a pool request */
    struct set hurried; /* those whose request may matter if it finishes in the same poll */
    struct trail *trails;
    struct link *links;
    uint64_t *latest;        /* of each step, counted from the step `since` */
    uint32_t since, bounded; /* `latest` is known for the steps before this */
    int *turns, *times;      /* how many more ranges of such choices begin than end at each */
    uint64_t work;
};

static bool has(const struct set *set, uint32_t step)
{
    return set->words[step / WORD] >> step % WORD & 1;
}

static void add(struct set *set, uint32_t step)
{
    set->words[step / WORD] |= UINT64_C(1) << step % WORD;
}

static void add_with_past(const struct analysis *analysis, struct set *set, uint32_t step)
{
    for (uint32_t i = 0; i <= step / WORD; i++)
        set->words[i] |= analysis->pasts[step].words[i];
    add(set, step);
}

static const uint32_t *causes_from(uint32_t step)
{
    return PH_ITEMS(ph_history.causes, uint32_t) +
           (step < ph_history.step_count ? ph_history.steps[step].first_cause
                                         : PH_ITEM_COUNT(ph_history.causes, uint32_t));
}

static uint32_t uses_from(uint32_t step)
{
    return step < ph_history.step_count ? ph_history.steps[step].first_use
                                        : PH_ITEM_COUNT(ph_history.uses, struct ph_use);
}

#define EACH_CAUSE(cause, step)                                                                    \
    for (const uint32_t *(cause) = causes_from(step); (cause) < causes_from((step) + 1); (cause)++)

/* ---- Time, whatever the order ---- */

/* How long after the step `since` this one can be. */
static uint64_t latest_after(struct analysis *analysis, uint32_t since, uint32_t step)
{
    if (analysis->since != since)
        analysis->bounded = 0;
    analysis->since = since;
    for (uint32_t each; (each = analysis->bounded) <= step; analysis->bounded++) {
        uint64_t latest = 0;
        bool is_before = each == since || has(&analysis->pasts[since], each);
        EACH_CAUSE(cause, each)
        if (!is_before)
            latest = MAX(latest, analysis->latest[*cause] + analysis->steps[each].max_delay);
        analysis->latest[each] = latest;
        analysis->work++;
    }
    return analysis->latest[step];
}

/* Whether `step` is always over before something that comes at least `delay` after `cause`. */
static bool is_too_early(struct analysis *analysis, uint32_t step, uint32_t cause, uint64_t delay)
{
    for (uint64_t tried = 0;; cause = analysis->steps[cause].cause) {
        if (delay > tried && delay > ph_history.drift &&
            latest_after(analysis, cause, step) + ph_history.drift < delay)
            return true;
        if (!cause || has(&analysis->pasts[step], cause))
            return cause && delay > ph_history.drift &&
                   latest_after(analysis, cause, step) + ph_history.drift < delay;
        tried = delay;
        delay += analysis->steps[cause].min_delay;
    }
}

/* ---- Marking ---- */

static void mark_range(int *ranges, uint32_t first, uint32_t end)
{
    ranges[first]++;
    ranges[MAX(first, end)]--;
}

/* The loop's rules fix where a step comes after its root, so to put it off, the root must wait. */
static void put_off(struct analysis *analysis, uint32_t step)
{
    const struct ph_step *root = &analysis->steps[analysis->steps[step].root];
    if (root->choice != PH_NONE)
        analysis->run->marks[root->choice] |= PH_MATTERS;
    mark_range(analysis->turns, root->first_choice, analysis->steps[step].first_choice);
    mark_range(analysis->times, root->first_choice, analysis->steps[step].first_choice);
}

/* No event can wait longer than the latency, so for a longer wait its causes must come later too.
 */
static void put_off_far(struct analysis *analysis, uint32_t step, const struct set *shared)
{
    for (uint32_t each = 0; each < step; each++) {
        if (!has(&analysis->pasts[step], each) || has(shared, each))
            continue;
        uint32_t began = analysis->steps[analysis->steps[each].cause].first_choice;
        put_off(analysis, each);
        mark_range(analysis->turns, began, analysis->steps[step].first_choice);
        mark_range(analysis->times, began, analysis->steps[step].first_choice);
    }
    analysis->work += step;
}

/* What follows a Promise.all() comes with whichever promise is last, so any of them may wait. */
static void put_off_joined(struct analysis *analysis, uint32_t step)
{
    for (; step != analysis->steps[step].root; step = analysis->steps[step].cause) {
        if (analysis->steps[step].kind != PH_STEP_JOIN || has(&analysis->joins, step))
            continue;
        add(&analysis->joins, step);
        EACH_CAUSE(cause, step)
        {
            put_off(analysis, *cause);
            put_off_joined(analysis, *cause);
        }
    }
}

/* Where a timer leads to only one of two steps, it matters when that timer is due. */
static void trace_timers(struct analysis *analysis, const struct set *a, const struct set *b)
{
    for (uint32_t i = 0; i <= ph_this_step() / WORD; i++) {
        uint64_t timers = (a->words[i] ^ b->words[i]) & analysis->timers.words[i];
        for (timers &= ~analysis->traced.words[i]; timers; timers &= timers - 1) {
            uint32_t number = i * WORD + (uint32_t)__builtin_ctzll(timers);
            const struct ph_step *timer = &analysis->steps[number];
            add(&analysis->traced, number);
            mark_range(analysis->times, analysis->steps[timer->cause].first_choice,
                       timer->first_choice);
        }
    }
}

/* What follows a socket's request can overtake the rest of that iteration only in the same poll. */
static void note_hurried(struct analysis *analysis, uint32_t step, const struct set *later)
{
    for (uint32_t i = 0; !analysis->steps[step].in_poll && i <= step / WORD; i++) {
        uint64_t before = i < step / WORD ? UINT64_MAX : (UINT64_C(1) << step % WORD) - 1;
        analysis->hurried.words[i] |= analysis->askers.words[i] & later->words[i] & before;
    }
}

/* `later` has the later step and what it follows, which is not before `time`. */
static void mark_race(struct analysis *analysis, uint32_t step, const struct set *later,
                      uint64_t time)
{
    struct set earlier = analysis->pasts[step];
    add(&earlier, step);
    uint32_t root = analysis->steps[step].root;
    put_off(analysis, step);
    note_hurried(analysis, step, later);
    trace_timers(analysis, &earlier, later);
    if (has(later, root))
        put_off_joined(analysis, step);
    if (time + ph_history.drift >= analysis->steps[root].born + ph_latency())
        put_off_far(analysis, step, later);
    analysis->work += SET_WORDS;
}

/* ---- Finding the races ---- */

static void add_chain(struct analysis *analysis, struct set *rivals, uint32_t use,
                      bool appends_only)
{
    const struct ph_use *uses = PH_ITEMS(ph_history.uses, struct ph_use);
    for (; use; use = analysis->links[use - 1].next, analysis->work++)
        if (!appends_only || uses[use - 1].how == PH_TOUCH_APPEND)
            add(rivals, analysis->links[use - 1].step);
}

/* Adds the earlier steps with which this use conflicts. */
static void follow_use(struct analysis *analysis, uint32_t step, uint32_t number,
                       struct set *rivals)
{
    struct ph_use use = PH_ITEMS(ph_history.uses, struct ph_use)[number];
    struct trail *trail = &analysis->trails[use.location];
    add_chain(analysis, rivals, trail->write, false);
    if (use.how != PH_TOUCH_READ)
        add_chain(analysis, rivals, trail->reads, false);
    if (use.how == PH_TOUCH_READ || use.how == PH_TOUCH_WRITE)
        add_chain(analysis, rivals, trail->changes, false);
    else if (use.how == PH_TOUCH_APPEND && trail->last_reader >= step)
        add_chain(analysis, rivals, trail->changes, true);

    if (use.how == PH_TOUCH_WRITE)
        trail->write = trail->reads = trail->changes = 0;
    uint32_t *chain = use.how == PH_TOUCH_WRITE  ? &trail->write
                      : use.how == PH_TOUCH_READ ? &trail->reads
                                                 : &trail->changes;
    analysis->links[number] = (struct link){step, *chain};
    *chain = number + 1;
}

/* Then a choice that always matters puts its use of the files first, wherever its callback comes.
 */
static bool was_offered(struct analysis *analysis, uint32_t serial, uint32_t step)
{
    const struct ph_offer *offers = PH_ITEMS(ph_history.offers, struct ph_offer);
    for (uint32_t i = 0; serial && i < PH_ITEM_COUNT(ph_history.offers, struct ph_offer);
         i++, analysis->work++)
        if (offers[i].serial == serial && offers[i].step == step)
            return true;
    return false;
}

static void find_races_of(struct analysis *analysis, uint32_t number)
{
    const struct ph_step *step = &analysis->steps[number];
    struct set *past = &analysis->pasts[number], rivals = {0}, on_files = {0};
    EACH_CAUSE(cause, number)
    add_with_past(analysis, past, *cause);
    if (step->kind == PH_STEP_TIMER)
        add(&analysis->timers, number);
    const struct ph_step *root = &analysis->steps[step->root];
    if (step->starts_work && step->in_poll && root->kind == PH_STEP_EVENT && !root->is_work)
        add(&analysis->askers, number);
    for (uint32_t use = uses_from(number); use < uses_from(number + 1); use++) {
        const struct trail *trail =
            &analysis->trails[PH_ITEMS(ph_history.uses, struct ph_use)[use].location];
        if (trail->changed)
            follow_use(analysis, number, use, trail->is_file ? &on_files : &rivals);
    }
    struct set caused = *past;
    for (uint32_t rival = number; rival--;) {
        if (has(&on_files, rival) && !has(&caused, rival)) {
            add(&analysis->on_files, rival);
            add(&analysis->on_files, number);
        }
        if ((!has(&rivals, rival) && !has(&on_files, rival)) || has(past, rival))
            continue;
        bool is_covered = !has(&rivals, rival) && was_offered(analysis, step->serial, rival);
        if (!is_covered && !is_too_early(analysis, rival, step->cause, step->min_delay)) {
            struct set later = *past;
            add(&later, number);
            mark_race(analysis, rival, &later, step->time);
        }
        add_with_past(analysis, past, rival);
    }
    if (step->wants_delay) {
        put_off(analysis, number);
        put_off_joined(analysis, number);
    }
    /* The end comes with whichever step is last. */
    for (uint32_t each = 0; step->wants_delay && step->kind == PH_STEP_SCRIPT && each < number;
         each++, analysis->work++)
        put_off(analysis, each);
}

static void mark_lost(struct analysis *analysis, const struct ph_lost_step *lost)
{
    const struct ph_step *cause = &analysis->steps[lost->cause];
    struct set later = {0};
    add_with_past(analysis, &later, lost->cause);
    add_with_past(analysis, &later, lost->enabler);
    uint32_t first = lost->by == PH_NONE ? 0 : lost->by;
    for (uint32_t step = first; step <= MIN(lost->by, ph_this_step()); step++) {
        bool may_be_last = lost->by == PH_NONE && analysis->steps[step].kind != PH_STEP_SCRIPT;
        if ((lost->by != step && !may_be_last) || has(&later, step) ||
            is_too_early(analysis, step, lost->cause, lost->min_delay))
            continue;
        mark_race(analysis, step, &later,
                  MAX(cause->time + lost->min_delay, analysis->steps[step].time));
        mark_range(analysis->times, cause->first_choice, analysis->run->choice_count);
    }
    /* In the loop's last iteration, it may have been due already. */
    if (lost->by == PH_NONE)
        mark_range(analysis->times, cause->first_choice, analysis->run->choice_count);
}

static void mark_order(struct analysis *analysis, uint32_t first, uint32_t second)
{
    const struct ph_step *step = &analysis->steps[second];
    struct set later = {0};
    add_with_past(analysis, &later, second);
    if (!has(&later, first) && !is_too_early(analysis, first, step->cause, step->min_delay))
        mark_race(analysis, first, &later, step->time);
}

/*
 * A socket's request finishes in the same poll only behind another that follows the socket there.
 * So the socket races with every other request, although they may share nothing, and whatever
 * else came in that poll may have to stand aside.
 */
static void mark_hurried(struct analysis *analysis, uint32_t asker)
{
    uint32_t socket = analysis->steps[asker].root;
    bool same_poll = true;
    for (uint32_t each = 0; each < ph_history.step_count; each++, analysis->work++) {
        const struct ph_step *step = &analysis->steps[each];
        same_poll &= each < socket || step->in_poll;
        if (step->is_work)
            mark_order(analysis, MIN(each, socket), MAX(each, socket));
        if (each > socket && same_poll && step->kind == PH_STEP_EVENT)
            put_off(analysis, each);
    }
}

static void survey_locations(struct analysis *analysis)
{
    for (uint32_t step = 0; step < ph_history.step_count; step++) {
        for (uint32_t number = uses_from(step); number < uses_from(step + 1); number++) {
            struct ph_use use = PH_ITEMS(ph_history.uses, struct ph_use)[number];
            analysis->trails[use.location].changed |= use.how != PH_TOUCH_READ;
            if (use.how == PH_TOUCH_READ || use.how == PH_TOUCH_WRITE)
                analysis->trails[use.location].last_reader = step;
        }
    }
    analysis->trails[PH_AT_FILE_CLOCK].changed &= ph_history.saw_file_times;
    for (uint32_t i = 0; i < PH_ITEM_COUNT(ph_history.file_locations, uint32_t); i++)
        analysis->trails[PH_ITEMS(ph_history.file_locations, uint32_t)[i]].is_file = true;
}

static void mark_by_kind(const struct analysis *analysis)
{
    int turns = 0, times = 0;
    for (uint32_t choice = 0, step = 0; choice < analysis->run->choice_count; choice++) {
        enum ph_choice_kind kind = ph_history.choice_kinds[choice];
        turns += analysis->turns[choice];
        times += analysis->times[choice];
        while (step < ph_this_step() && analysis->steps[step + 1].first_choice <= choice)
            step++;
        const struct set *on_files = &analysis->on_files;
        if (kind == PH_KIND_OF_OTHER || kind == PH_KIND_OF_FILES ||
            (kind == PH_KIND_OF_TURN && turns) || (kind == PH_KIND_OF_TIME && times) ||
            (kind == PH_KIND_OF_PAUSE &&
             (has(on_files, step) || has(on_files, analysis->steps[step].cause))))
            analysis->run->marks[choice] |= PH_MATTERS;
    }
}

bool ph_mark_choices(struct ph_sim_run *run)
{
    uint32_t count = ph_history.step_count;
    struct analysis analysis = {
        .run = run,
        .steps = ph_history.steps,
        .pasts = calloc(count, sizeof(struct set)),
        .trails = calloc(ph_history.location_count, sizeof(struct trail)),
        .links = calloc(uses_from(count) + 1, sizeof(struct link)),
        .latest = calloc(count, sizeof(uint64_t)),
        .turns = calloc(run->choice_count + 1, sizeof(int)),
        .times = calloc(run->choice_count + 1, sizeof(int)),
    };
    bool whole = analysis.pasts && analysis.trails && analysis.links && analysis.latest &&
                 analysis.turns && analysis.times;
    for (uint32_t choice = 0; choice < run->choice_count; choice++)
        run->marks[choice] &= ~PH_MATTERS;
    if (whole)
        survey_locations(&analysis);
    for (uint32_t step = 0; step < count && (whole &= analysis.work < MAX_WORK); step++)
        find_races_of(&analysis, step);
    for (uint32_t i = 0; i < PH_ITEM_COUNT(ph_history.lost_steps, struct ph_lost_step) &&
                         (whole &= analysis.work < MAX_WORK);
         i++)
        mark_lost(&analysis, &PH_ITEMS(ph_history.lost_steps, struct ph_lost_step)[i]);
    for (uint32_t step = 0; step < count && (whole &= analysis.work < MAX_WORK); step++)
        if (has(&analysis.hurried, step))
            mark_hurried(&analysis, step);
    if (whole)
        mark_by_kind(&analysis);
    free(analysis.pasts);
    free(analysis.trails);
    free(analysis.links);
    free(analysis.latest);
    free(analysis.turns);
    free(analysis.times);
    return whole;
}
