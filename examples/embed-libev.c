/*
 * libphased as a guest in a program's own libev loop. The program's timer hands
 * work to the guest's pool, and the guest's last callback ends the program.
 *
 *   cc embed-libev.c -lphased -lev -pthread
 */
#include <ev.h>
#include <phased.h>
#include <stdio.h>

/* ---- The glue, which suits any libev program ---- */

struct guest {
    struct ph_loop *loop;
    ev_io readable;
    ev_timer due;
    ev_prepare before_wait;
};

static void on_readable(struct ev_loop *host, ev_io *watcher, int events)
{
    (void)host, (void)events;
    ph_loop_run(watcher->data, PH_RUN_NOWAIT);
}

static void on_due(struct ev_loop *host, ev_timer *watcher, int events)
{
    (void)host, (void)events;
    ph_loop_run(watcher->data, PH_RUN_NOWAIT);
}

/* Any of the host's callbacks may have given the guest work, so ask before every wait. */
static void on_before_wait(struct ev_loop *host, ev_prepare *watcher, int events)
{
    (void)events;
    struct guest *guest = watcher->data;
    int timeout = ph_loop_timeout(guest->loop);
    ev_timer_stop(host, &guest->due);
    if (timeout < 0)
        return;
    ev_now_update(host);
    ev_timer_set(&guest->due, timeout / 1000.0, 0);
    ev_timer_start(host, &guest->due);
}

static int guest_start(struct guest *guest, struct ev_loop *host)
{
    int fd = ph_loop_fd(guest->loop);
    if (fd < 0)
        return fd;
    ev_io_init(&guest->readable, on_readable, fd, EV_READ);
    ev_init(&guest->due, on_due);
    ev_prepare_init(&guest->before_wait, on_before_wait);
    guest->readable.data = guest->due.data = guest->loop;
    guest->before_wait.data = guest;
    ev_io_start(host, &guest->readable);
    ev_prepare_start(host, &guest->before_wait);
    return 0;
}

/* ---- The program ---- */

struct program {
    struct ev_loop *host;
    struct guest guest;
    struct ph_work work;
    struct ph_task tick, immediate;
    struct ph_timer timer;
    long sum;
    int status;
};

static void end(struct program *program, int status)
{
    program->status = status;
    ev_break(program->host, EVBREAK_ALL);
}

static void on_timer(struct ph_loop *loop, void *data)
{
    (void)loop;
    puts("phased: timer");
    end(data, 0);
}

static void on_immediate(struct ph_loop *loop, void *data)
{
    struct program *program = data;
    puts("phased: immediate");
    if (ph_timer_start(loop, &program->timer, 10 * PH_MS) < 0)
        end(program, 1);
}

static void on_tick(struct ph_loop *loop, void *data)
{
    (void)loop, (void)data;
    puts("phased: tick");
}

/* On a thread of the pool. */
static void add_up(void *data)
{
    struct program *program = data;
    for (long i = 1; i <= 1000; i++)
        program->sum += i;
}

static void on_added(struct ph_loop *loop, void *data)
{
    struct program *program = data;
    printf("phased: the sum is %ld\n", program->sum);
    ph_immediate(loop, &program->immediate);
    ph_next_tick(loop, &program->tick);
}

static void on_host_timer(struct ev_loop *host, ev_timer *watcher, int events)
{
    (void)host, (void)events;
    struct program *program = watcher->data;
    puts("libev: timer");
    if (ph_work_submit(program->guest.loop, &program->work, add_up, on_added, program) < 0)
        end(program, 1);
}

int main(void)
{
    struct program program = {.host = EV_DEFAULT};
    if (!program.host || ph_loop_new(&ph_mode_node, &program.guest.loop) < 0 ||
        guest_start(&program.guest, program.host) < 0)
        return 1;
    ph_task_init(&program.tick, on_tick, &program);
    ph_task_init(&program.immediate, on_immediate, &program);
    ph_timer_init(&program.timer, on_timer, &program);

    ev_timer timer;
    ev_timer_init(&timer, on_host_timer, 0.01, 0);
    timer.data = &program;
    ev_timer_start(program.host, &timer);
    ev_run(program.host, 0);

    ev_loop_destroy(program.host);
    ph_loop_free(program.guest.loop);
    return program.status;
}
