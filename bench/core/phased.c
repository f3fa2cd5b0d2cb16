/* The workloads on libphased. */
#include <phased.h>
#include <pthread.h>

#include "bench/core/workloads.h"

static long tally, goal;
static struct ph_timer *timers;

static struct ph_loop *new_loop(void)
{
    struct ph_loop *loop;
    check(ph_loop_new(&ph_mode_node, &loop));
    return loop;
}

static long finish(struct ph_loop *loop)
{
    check(ph_loop_run(loop, PH_RUN_ALL));
    return tally;
}

static void count_call(struct ph_loop *loop, void *data)
{
    (void)loop, (void)data;
    tally++;
}

static struct ph_loop *start_timers(long count, long shortest, long delays)
{
    struct ph_loop *loop = new_loop();
    timers = allocate(count, sizeof(*timers));
    for (long i = 0; i < count; i++) {
        ph_timer_init(&timers[i], count_call, NULL);
        check(ph_timer_start(loop, &timers[i], (shortest + draw(delays)) * PH_MS));
    }
    return loop;
}

long fire_timers(long count, long width)
{
    return finish(start_timers(count, 1, width));
}

long restart_timers(long count, long width)
{
    struct ph_loop *loop = start_timers(width, 60000, 1);
    start_clock();
    for (long i = 0; i < count; i++)
        check(ph_timer_start(loop, &timers[draw(width)], 60000 * PH_MS));
    for (long i = 0; i < width; i++)
        tally += ph_task_active(&timers[i].task);
    return tally;
}

static void on_immediate(struct ph_loop *loop, void *task)
{
    if (++tally < goal)
        ph_immediate(loop, task);
}

long iterate(long count, long width)
{
    (void)width;
    static struct ph_task task;
    struct ph_loop *loop = new_loop();
    goal = count;
    ph_task_init(&task, on_immediate, &task);
    ph_immediate(loop, &task);
    return finish(loop);
}

/* Two loops on two threads wake each other in turn. */
static struct ph_wake ping, pong;

static void on_ping(struct ph_loop *loop, void *data)
{
    (void)data;
    if (++tally == goal)
        ph_wake_stop(loop, &ping);
    ph_wake_send(&pong);
}

static void on_pong(struct ph_loop *loop, void *data)
{
    (void)data;
    if (tally == goal)
        ph_wake_stop(loop, &pong);
    else
        ph_wake_send(&ping);
}

static void *run_loop(void *loop)
{
    finish(loop);
    return NULL;
}

long wake_up(long count, long width)
{
    (void)width;
    struct ph_loop *here = new_loop(), *there = new_loop();
    pthread_t thread;
    goal = count;
    ph_wake_start(there, &ping, on_ping, NULL);
    ph_wake_start(here, &pong, on_pong, NULL);
    check(-pthread_create(&thread, NULL, run_loop, there));
    ph_wake_send(&ping);
    return finish(here);
}

static void do_nothing(void *data)
{
    (void)data;
}

static void on_done(struct ph_loop *loop, void *work)
{
    if (++tally <= goal)
        check(ph_work_submit(loop, work, do_nothing, on_done, work));
}

long run_work(long count, long width)
{
    static struct ph_work *jobs;
    struct ph_loop *loop = new_loop();
    jobs = allocate(width, sizeof(*jobs));
    goal = count - width;
    for (long i = 0; i < width; i++)
        check(ph_work_submit(loop, &jobs[i], do_nothing, on_done, &jobs[i]));
    return finish(loop);
}

/* Both ends send back what they get, until enough has gone round. */
static struct ph_loop *echo_loop;

static void on_data(void *tcp, const char *bytes, size_t size)
{
    tally += (long)size;
    if (goal-- > 0)
        check(ph_tcp_try_write(tcp, bytes, size));
    else
        ph_loop_stop(echo_loop);
}

long echo(long count, long width)
{
    static const struct ph_tcp_callbacks callbacks = {.on_data = on_data};
    static const char message[MESSAGE_SIZE];
    static struct ph_tcp *sockets;
    struct ph_loop *loop = echo_loop = new_loop();
    sockets = allocate(2 * width, sizeof(*sockets));
    for (long i = 0; i < width; i++) {
        int ends[2];
        connect_pair(ends);
        for (int end = 0; end < 2; end++) {
            struct ph_tcp *tcp = &sockets[2 * i + end];
            ph_tcp_open(loop, tcp, ends[end], &callbacks, tcp);
            check(ph_tcp_resume(tcp));
        }
        check(ph_tcp_try_write(&sockets[2 * i], message, sizeof(message)));
    }
    goal = 2 * count - width;
    start_clock();
    while (finish(loop) < 2 * count * MESSAGE_SIZE)
        continue;
    return tally;
}
