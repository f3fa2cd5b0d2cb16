/*
 * Any callback may start, stop or free anything. Each item has a page to itself, which is closed
 * once the loop has no right to it, so a later touch is a crash.
 */
#include "tests/unit/loop_fixture.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SEEDS = 150, ITEMS = 120, AT_FIRST = 25, TURNS = 60, PAGE = 1 << 16 };

static ph_queue_fn *const queues[] = {ph_next_tick,     ph_microtask,  ph_pending,
                                      ph_immediate,     ph_close,      ph_idle_start,
                                      ph_prepare_start, ph_check_start};
enum { POSTED = PH_COUNT(queues), TIMEOUT, INTERVAL, WATCH, WAKE, KINDS };

struct item {
    union {
        struct ph_task task;
        struct ph_timer timer;
        struct ph_watch watch;
        struct ph_wake wake;
    };
    int kind, number;
};

static char *pages;
static struct item *live[ITEMS];
static int made, callbacks, ready_fd;

static void on_item(struct ph_loop *loop, void *data);

static void start(struct item *item)
{
    uint64_t delay = random() % 4 * PH_MS;
    if (item->kind < POSTED)
        queues[item->kind](the_loop, &item->task);
    else if (item->kind == POSTED)
        ph_post(the_loop, &item->task, random() % (PH_SOURCE_FRAME + 1));
    else if (item->kind == TIMEOUT)
        assert_int_equal(ph_timer_start(the_loop, &item->timer, delay), 0);
    else if (item->kind == INTERVAL)
        assert_int_equal(ph_timer_repeat(the_loop, &item->timer, delay), 0);
    else if (item->kind == WATCH)
        assert_int_equal(ph_watch_start(the_loop, &item->watch, PH_READABLE | random() % 4), 0);
    else
        ph_wake_send(&item->wake);
}

static void make(void)
{
    if (made == ITEMS)
        return;
    struct item *item = live[made] = (void *)(pages + made * PAGE);
    item->number = made++;
    item->kind = random() % 3 ? random() % KINDS : TIMEOUT + random() % 2;
    if (item->kind <= POSTED)
        ph_task_init(&item->task, on_item, item);
    else if (item->kind <= INTERVAL)
        ph_timer_init(&item->timer, on_item, item);
    else if (item->kind == WATCH)
        ph_watch_init(&item->watch, ready_fd, on_item, item);
    else
        ph_wake_start(the_loop, &item->wake, on_item, item);
    start(item);
}

static void forget(struct item *item)
{
    live[item->number] = NULL;
    assert_int_equal(mprotect(item, PAGE, PROT_NONE), 0);
}

static void stop_and_forget(struct item *item)
{
    if (item->kind <= POSTED)
        ph_cancel(the_loop, &item->task);
    else if (item->kind <= INTERVAL)
        ph_timer_stop(the_loop, &item->timer);
    else if (item->kind == WATCH)
        ph_watch_stop(the_loop, &item->watch);
    else
        ph_wake_stop(the_loop, &item->wake);
    forget(item);
}

static void meddle_with(struct item *item)
{
    long action = random() % 6;
    if (action < 3)
        stop_and_forget(item);
    else if (action == 3)
        start(item);
    else
        (action == 4 ? ph_unref : ph_ref)(the_loop, &item->task);
}

static void on_item(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct item *self = data;
    int number = self->number;
    callbacks++;
    the_time += random() % 2 * PH_MS;
    for (int i = 0; i < 3; i++) {
        struct item *other = live[random() % 5 ? random() % made : number];
        if (other)
            meddle_with(other);
        else
            make();
    }
    if (live[number] && !ph_task_active(&self->task))
        forget(self);
    else if (live[number] && self->kind == WAKE)
        start(self);
}

static size_t count_referenced(void)
{
    size_t count = ph_task_active(&the_loop->timers.closer);
    for (int i = 0; i < made; i++)
        count += live[i] && ph_has_ref(&live[i]->task);
    return count;
}

TEST(random_meddling_never_touches_what_was_freed_or_miscounts_what_is_alive)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        use_loop(all_modes[seed % PH_COUNT(all_modes)]);
        srandom(seed + 1);
        pages =
            mmap(NULL, ITEMS * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        assert_ptr_not_equal(pages, MAP_FAILED);
        ready_fd = readable_pipe();
        for (made = 0; made < AT_FIRST;)
            make();
        for (int turn = 0; turn < TURNS; turn++, the_time += PH_MS) {
            assert_true(ph_loop_run(the_loop, PH_RUN_NOWAIT) >= 0);
            assert_int_equal(the_loop->alive, count_referenced());
        }
        for (int i = 0; i < made; i++)
            if (live[i])
                stop_and_forget(live[i]);
        assert_run("");
        munmap(pages, ITEMS * PAGE);
    }
    assert_true(callbacks > SEEDS * AT_FIRST);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(random_meddling_never_touches_what_was_freed_or_miscounts_what_is_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
