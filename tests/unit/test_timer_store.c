/* The timer store, and the order that mode node takes from it, against naive models. */
#include "tests/unit/loop_fixture.h"

#include <stdlib.h>

enum { SEEDS = 40, STEPS = 2000, DURATIONS = 300, TIMERS = 60 };

/* The model of the store: a row for each duration, searched from end to end. */
static struct row {
    struct ph_timer_list *list;
    bool exists;
    uint64_t expiry, order;
} rows[DURATIONS];
static uint64_t order;

static void forget_rows(unsigned seed)
{
    srandom(seed);
    for (int i = 0; i < DURATIONS; i++)
        rows[i] = (struct row){0};
}

static void set_expiry(struct row *row, uint64_t expiry)
{
    *row = (struct row){row->list, true, expiry, order++};
}

static struct row *first_row(void)
{
    struct row *first = NULL;
    for (struct row *row = rows; row < rows + DURATIONS; row++)
        if (row->exists && (!first || row->expiry < first->expiry ||
                            (row->expiry == first->expiry && row->order < first->order)))
            first = row;
    return first;
}

TEST(the_store_finds_and_orders_lists_as_a_linear_search_does)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        struct ph_timer_store store = {0};
        forget_rows(seed);
        for (int step = 0; step < STEPS; step++) {
            struct row *row = first_row();
            if (!row || random() % 4)
                row = &rows[random() % DURATIONS];
            uint64_t duration = (row - rows) * PH_MS, expiry = random() % (seed * seed + 1);
            assert_ptr_equal(ph_timer_list_find(&store, duration), row->list);
            if (!row->exists) {
                row->list = ph_timer_list_new(&store, duration, expiry, true);
                set_expiry(row, expiry);
            } else if (random() % 2) {
                ph_timer_list_expire_at(&store, row->list, expiry);
                set_expiry(row, expiry);
            } else {
                ph_timer_list_delete(&store, row->list);
                *row = (struct row){0};
            }
            row = first_row();
            assert_int_equal(ph_timer_store_expiry(&store), row ? row->expiry : PH_NEVER);
            assert_ptr_equal(ph_timer_store_due(&store, expiry),
                             row && row->expiry <= expiry ? row->list : NULL);
        }
        ph_timer_store_free(&store);
    }
}

/* The model of the timers, in milliseconds. A list's order is that of its timers' starts. */
static struct entry {
    struct ph_timer timer;
    int duration; /* 0 while it is stopped */
    uint64_t deadline, order;
} entries[TIMERS];

static struct entry *oldest_of(long duration)
{
    struct entry *oldest = NULL;
    for (struct entry *entry = entries; entry < entries + TIMERS; entry++)
        if (entry->duration == duration && (!oldest || entry->order < oldest->order))
            oldest = entry;
    return oldest;
}

static void model_stop(struct entry *entry)
{
    int duration = entry->duration;
    entry->duration = 0;
    if (duration && !oldest_of(duration))
        rows[duration].exists = false;
}

static void model_start(struct entry *entry, int duration, uint64_t now)
{
    if (entry->duration != duration)
        model_stop(entry);
    entry->duration = duration;
    entry->deadline = now + duration;
    entry->order = order++;
    if (!rows[duration].exists)
        set_expiry(&rows[duration], entry->deadline);
}

/* The next timer that a pass should run, or NULL. */
static struct entry *model_next(uint64_t now)
{
    for (struct row *row; (row = first_row()) && row->expiry <= now;) {
        struct entry *entry = oldest_of(row - rows);
        if (entry->deadline <= now) {
            model_stop(entry);
            return entry;
        }
        set_expiry(row, entry->deadline);
    }
    return NULL;
}

static long fired;

static void check_turn(struct ph_loop *loop, void *data)
{
    (void)loop;
    assert_ptr_equal(data, model_next(the_time / PH_MS));
    fired++;
}

TEST(random_starts_and_stops_fire_in_the_order_of_the_model)
{
    for (unsigned seed = 1; seed <= SEEDS; seed++) {
        use_loop(&ph_mode_node);
        forget_rows(seed);
        for (int i = 0; i < TIMERS; i++) {
            entries[i].duration = 0;
            ph_timer_init(&entries[i].timer, check_turn, &entries[i]);
        }
        for (int step = 0; step < STEPS; step++) {
            struct entry *entry = &entries[random() % TIMERS];
            int duration = 1 + random() % seed, action = step ? random() % 10 : 0;
            if (action < 6) {
                assert_int_equal(ph_timer_start(the_loop, &entry->timer, duration * PH_MS), 0);
                model_start(entry, duration, the_time / PH_MS);
            } else if (action < 7) {
                ph_timer_stop(the_loop, &entry->timer);
                model_stop(entry);
            } else if (action < 9) {
                the_time += random() % 3 * PH_MS;
            } else {
                int alive = ph_loop_run(the_loop, PH_RUN_NOWAIT);
                assert_null(model_next(the_time / PH_MS));
                assert_int_equal(alive, first_row() != NULL);
            }
        }
    }
    assert_true(fired > SEEDS * STEPS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(the_store_finds_and_orders_lists_as_a_linear_search_does),
        CASE(random_starts_and_stops_fire_in_the_order_of_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
