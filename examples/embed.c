/*
 * The least that runs libphased: one callback in each of four queues.
 *
 *   cc embed.c -lphased -lev -pthread
 */
#include <phased.h>
#include <stdio.h>

static void say(struct ph_loop *loop, void *text)
{
    (void)loop;
    puts(text);
}

int main(void)
{
    struct ph_loop *loop;
    if (ph_loop_new(&ph_mode_node, &loop) < 0)
        return 1;

    struct ph_timer timer;
    struct ph_task immediate, microtask, tick;
    ph_timer_init(&timer, say, "timer");
    ph_task_init(&immediate, say, "immediate");
    ph_task_init(&microtask, say, "microtask");
    ph_task_init(&tick, say, "tick");

    ph_immediate(loop, &immediate);
    ph_microtask(loop, &microtask);
    ph_next_tick(loop, &tick);
    int status = ph_loop_run(loop, PH_RUN_ALL);

    /* A loop can run again. This time it sleeps. */
    if (status == 0 && (status = ph_timer_start(loop, &timer, 10 * PH_MS)) == 0)
        status = ph_loop_run(loop, PH_RUN_ALL);
    ph_loop_free(loop);
    return status != 0;
}
