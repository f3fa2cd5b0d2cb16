/* Each mode's rules of order, in words. */
#include "inspect/compare/comparison.h"

#define NODE_EQUAL_TIMERS                                                                          \
    "timers of one duration run in the order in which they were set (any delay under 1 ms is 1 "   \
    "ms)"
#define NODE_NOT_DUE "a timer waits for a timers phase that finds it due"

/* In the order of ph_modes. Where one is NULL, a more general one holds. */
static const struct rules {
    const char *drained, *undrained, *undrained_timer, *undrained_immediate;
    const char *equal_timers, *zero_timer, *other_timers, *not_due;
    const char *timer_first, *tasks;
} rules_by_mode[PH_MODE_COUNT] = {
    {
        .drained = "Node drains ticks and microtasks after every callback",
        .undrained = "Node skips the drain after a callback that threw",
        .equal_timers = NODE_EQUAL_TIMERS,
        .other_timers =
            "Node keeps a list for each duration, and empties the one that expired first",
        .not_due = NODE_NOT_DUE,
        .timer_first = "it was due when the timers phase came round",
    },
    {
        .drained = "Node 10 drains ticks and microtasks before it leaves a list or phase",
        .undrained = "Node 10 skips the drain after a callback that threw",
        .undrained_timer =
            "Node 10 runs a whole list of timers before it drains ticks and microtasks",
        .undrained_immediate =
            "Node 10 runs a whole batch of immediates before it drains ticks and microtasks",
        .equal_timers = NODE_EQUAL_TIMERS,
        .other_timers =
            "Node 10 keeps a list for each uncut delay, and empties the one that expired first",
        .not_due = NODE_NOT_DUE,
        .timer_first = "Node 10's timers phase goes on while any list is due, and comes first",
    },
    {
        .drained = "a browser empties the microtask queue after every task and listener",
        .undrained = "microtasks wait until no script is on the stack",
        .equal_timers = "timers of equal delay run in the order in which they were set (nested "
                        "ones wait at least 4 ms)",
        .zero_timer = "a browser queues a zero timer at once, and a delayed one only between tasks",
        .other_timers = "a browser runs delayed timers by deadline",
        .not_due = "a delayed timer is queued only once it is due",
        .tasks =
            "a browser runs tasks by priority, and then in the order in which they were queued",
    },
};

static bool is_drained(enum ph_queue queue)
{
    return queue == PH_QUEUE_TICKS || queue == PH_QUEUE_MICROTASKS;
}

static const char *drain_rule(const struct rules *rules, enum ph_queue first, enum ph_queue second)
{
    if (first == second)
        return "that queue runs in the order in which it was filled";
    if (is_drained(first) && is_drained(second))
        return first == PH_QUEUE_TICKS ? "a drain runs its ticks before its microtasks"
                                       : "microtasks, once begun, all run before the next tick";
    const char *rule = is_drained(first)          ? rules->drained
                       : first == PH_QUEUE_TIMERS ? rules->undrained_timer
                       : first == PH_QUEUE_CHECK  ? rules->undrained_immediate
                                                  : NULL;
    return rule ? rule : rules->undrained;
}

const char *ph_rule(const struct ph_mode *mode, const struct ph_history_entry *first,
                    const struct ph_history_entry *second)
{
    const struct rules *rules = &rules_by_mode[ph_mode_number(mode)];
    if (first->queue == PH_QUEUE_SCRIPT)
        return "a script runs to its end before any callback";
    if (is_drained(first->queue) || is_drained(second->queue))
        return drain_rule(rules, first->queue, second->queue);
    if (first->queue == PH_QUEUE_TIMERS && second->queue == PH_QUEUE_TIMERS)
        return first->delay == second->delay        ? rules->equal_timers
               : !first->delay && rules->zero_timer ? rules->zero_timer
                                                    : rules->other_timers;
    if (second->queue == PH_QUEUE_TIMERS && second->delay)
        return rules->not_due;
    if (rules->tasks)
        return rules->tasks;
    if (first->queue == PH_QUEUE_TIMERS)
        return rules->timer_first;
    return first->queue == second->queue
               ? "that phase runs its callbacks in the order in which they became ready"
               : "the phases go pending, poll, check, close, timers";
}
