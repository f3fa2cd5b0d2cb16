/* What users are told that tasks, queues and phases are called. */
#include "inspect/trace/event.h"

const char *ph_queue_name(enum ph_queue queue)
{
    static const char *const names[PH_QUEUE_COUNT] = {
        "script",        "nextTick",   "microtasks", "timers",    "pending",
        "idle/prepare",  "poll",       "check",      "close",     "input",
        "user-blocking", "timers",     "messages",   "network",   "DOM",
        "user-visible",  "background", "idle",       "rendering",
    };
    return names[queue];
}

const char *ph_phase_name(enum ph_phase phase)
{
    static const char *const names[] = {
        [PH_PHASE_NONE] = "script",     [PH_PHASE_TIMERS] = "timers",
        [PH_PHASE_PENDING] = "pending", [PH_PHASE_PREPARE] = "idle/prepare",
        [PH_PHASE_POLL] = "poll",       [PH_PHASE_CHECK] = "check",
        [PH_PHASE_CLOSE] = "close",     [PH_PHASE_TASK] = "task",
    };
    return names[phase];
}

const char *ph_task_name(const struct ph_task *task)
{
    static const char *const kinds[] = {
        [PH_KIND_SCRIPT] = "script",          [PH_KIND_TICK] = "tick",
        [PH_KIND_MICROTASK] = "microtask",    [PH_KIND_TIMER] = "timer",
        [PH_KIND_PENDING] = "completion",     [PH_KIND_IDLE] = "idle hook",
        [PH_KIND_PREPARE] = "prepare hook",   [PH_KIND_IO] = "socket event",
        [PH_KIND_HTTP] = "HTTP request",      [PH_KIND_WORK] = "pool request",
        [PH_KIND_WAKE] = "message or signal", [PH_KIND_IMMEDIATE] = "immediate",
        [PH_KIND_CHECK] = "check hook",       [PH_KIND_CLOSE] = "close callback",
    };
    static const char *const sources[] = {
        [PH_SOURCE_INPUT] = "user input",
        [PH_SOURCE_BLOCKING] = "user-blocking task",
        [PH_SOURCE_TIMER] = "timer",
        [PH_SOURCE_MESSAGE] = "message",
        [PH_SOURCE_NETWORK] = "network event",
        [PH_SOURCE_DOM] = "document task",
        [PH_SOURCE_VISIBLE] = "user-visible task",
        [PH_SOURCE_BACKGROUND] = "background task",
        [PH_SOURCE_IDLE] = "idle callback",
        [PH_SOURCE_FRAME] = "frame",
    };
    if (task->kind == PH_KIND_WORK && PH_CONTAINER(task, struct ph_work, task)->name)
        return PH_CONTAINER(task, struct ph_work, task)->name;
    if (task->flags & PH_TASK_CHILD)
        return "child exit";
    if (task->kind == PH_KIND_IO && task->flags & PH_TASK_FILES)
        return "file change";
    if (task->source == PH_SOURCE_INPUT)
        return sources[task->source];
    if (task->kind == PH_KIND_TIMER && task->flags & PH_TASK_REPEATS)
        return "interval";
    return task->kind == PH_KIND_POSTED ? sources[task->source] : kinds[task->kind];
}

enum ph_queue ph_queue_of(const struct ph_loop *loop, const struct ph_task *task)
{
    static const enum ph_queue queues[] = {
        [PH_KIND_SCRIPT] = PH_QUEUE_SCRIPT,
        [PH_KIND_TICK] = PH_QUEUE_TICKS,
        [PH_KIND_MICROTASK] = PH_QUEUE_MICROTASKS,
        [PH_KIND_TIMER] = PH_QUEUE_TIMERS,
        [PH_KIND_PENDING] = PH_QUEUE_PENDING,
        [PH_KIND_IDLE] = PH_QUEUE_PREPARE,
        [PH_KIND_PREPARE] = PH_QUEUE_PREPARE,
        [PH_KIND_IO] = PH_QUEUE_POLL,
        [PH_KIND_HTTP] = PH_QUEUE_POLL,
        [PH_KIND_WORK] = PH_QUEUE_POLL,
        [PH_KIND_WAKE] = PH_QUEUE_POLL,
        [PH_KIND_POSTED] = PH_QUEUE_POLL,
        [PH_KIND_IMMEDIATE] = PH_QUEUE_CHECK,
        [PH_KIND_CHECK] = PH_QUEUE_CHECK,
        [PH_KIND_CLOSE] = PH_QUEUE_CLOSE,
    };
    enum ph_queue queue = queues[task->kind];
    if (loop->mode->has_task_sources && (queue == PH_QUEUE_POLL || task->source == PH_SOURCE_INPUT))
        return PH_QUEUE_SOURCES + task->source;
    return queue;
}

const char *ph_step_name(const char *step)
{
    static const char *const names[][2] = {
        {"main", "main script"}, {"idle", "beforeExit"}, {"rejections", "rejection report"}};
    for (size_t i = 0; step && i < PH_COUNT(names); i++)
        if (strcmp(step, names[i][0]) == 0)
            return names[i][1];
    return "exit";
}
