#include "inspect/simulation/fork_point.h"

#include <dirent.h>
#include <stdlib.h>

#include "inspect/simulation/overlay.h"
#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/threads.h"

enum { SPARE_HEAP = 8 << 20 };

static void (*serve_runs)(bool first);
static unsigned descriptors_at_start;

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

void ph_fork_point_allow(void (*serve)(bool first))
{
    descriptors_at_start = count_entries("/proc/self/fd");
    serve_runs = descriptors_at_start ? serve : NULL;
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
    if (!can_be_shared())
        return;
    ph_session_stop_timeout(true);
    /* A collection writes to every object, so each run would copy the whole heap. */
    JSRuntime *rt = ph_tracker_of(ph_current_thread->loop)->js->rt;
    JS_SetGCThreshold(rt, JS_GetGCThreshold(rt) + SPARE_HEAP);
    serve_runs(first);
    renew_poller(ph_current_thread->loop);
    if (ph_current_run->shuffle)
        ph_steps_give_up();
    ph_session_restart_timeout(ph_current_run->timeout);
}

void ph_fork_point(void)
{
    static bool past_first, past_second;
    if (!serve_runs)
        return;
    if (!past_first) {
        past_first = true;
        fork_here(true);
    }
    if (!past_second && ph_current_run->fork_at &&
        ph_current_run->fork_at == ph_current_run->choice_count) {
        past_second = true;
        fork_here(false);
    }
}
