#include "inspect/simulation/fork_point.h"

#include <dirent.h>
#include <stdlib.h>

#include "inspect/simulation/overlay.h"
#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/threads.h"

enum { SPARE_HEAP = 8 << 20 };

static bool (*serve_runs)(bool first);
static unsigned descriptors_at_start; /* 0 if this run has no fork points */
static uint32_t point;                /* the last that it has passed; odd at a test's start */
static uint32_t last_shareable;
static bool past_first;

static unsigned count_entries(const char *path)
{
    unsigned count = 0;
    DIR *folder = opendir(path);
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

void ph_fork_point_allow(bool (*serve)(bool first))
{
    descriptors_at_start = count_entries("/proc/self/fd");
    serve_runs = serve;
}

static bool can_be_shared(void)
{
    enum { DOTS = 2 };
    return !ph_overlay_exists() && ph_threads_only_one() &&
           !ph_current_thread->loop->poller.watching &&
           count_entries("/proc/self/fd") == descriptors_at_start &&
           count_entries("/proc/self/task") == DOTS + 1;
}

/* Every forked run would otherwise wait on the same epoll. */
static void renew_poller(struct ph_loop *loop)
{
    struct ph_link wakes, unvisited;
    ph_list_init(&wakes);
    ph_list_init(&unvisited);
    ph_list_move(&wakes, &loop->poller.wakes);
    ph_list_move(&unvisited, &loop->poller.unvisited);
    ph_poller_close(loop);
    if (ph_poller_open(loop) < 0)
        ph_refuse("there are no descriptors left for a run");
    ph_list_move(&loop->poller.wakes, &wakes);
    ph_list_move(&loop->poller.unvisited, &unvisited);
}

static void fork_here(bool first)
{
    if (!serve_runs || !can_be_shared())
        return;
    ph_session_stop_timeout(true);
    if (!serve_runs(first)) {
        ph_session_stop_timeout(false);
        return;
    }
    /* A collection writes to every object, so each run would copy the whole heap. */
    JSRuntime *rt = ph_tracker_of(ph_current_thread->loop)->js->rt;
    JS_SetGCThreshold(rt, JS_GetGCThreshold(rt) + SPARE_HEAP);
    renew_poller(ph_current_thread->loop);
    /* A process that will fork further runs must keep the history for them. */
    if (ph_current_run->shuffle ||
        (ph_current_run->is_short && (!first || !ph_current_run->fork_at)))
        ph_steps_give_up();
    ph_session_restart_timeout(ph_current_run->timeout);
}

static void pass_point(void)
{
    point++;
    if (!past_first)
        return;
    const struct ph_sim_run *run = ph_current_run;
    if (run->surveys && can_be_shared())
        last_shareable = point;
    if (run->fork_at == point && run->choice_count <= run->schedule.departures[0].at)
        fork_here(false);
}

void ph_fork_point(void)
{
    if (!descriptors_at_start)
        return;
    if (point % 2)
        pass_point();
    if (!past_first) {
        past_first = true;
        fork_here(true);
    }
}

void ph_fork_point_begin_test(void)
{
    if (!descriptors_at_start)
        return;
    point += point % 2;
    pass_point();
}

uint32_t ph_fork_point_last(void)
{
    return last_shareable;
}
