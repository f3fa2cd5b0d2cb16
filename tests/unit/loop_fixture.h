/* A loop on a clock that the test moves, and callbacks that note their names. */
#ifndef PH_TESTS_UNIT_LOOP_FIXTURE_H
#define PH_TESTS_UNIT_LOOP_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>

#include "loop/loop.h"

extern struct ph_loop *the_loop;
extern uint64_t the_time; /* a sleep jumps it to the deadline */

extern const struct ph_mode *const all_modes[3];

/* Replaces the_loop with a new one, and forgets the notes. */
void use_loop(const struct ph_mode *mode);
void use_real_clock(void);

/* cmocka's hooks, which start a test in mode node. */
int open_fixture(void **state);
int close_fixture(void **state);

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test_setup_teardown(name, open_fixture, close_fixture)

void note(const char *word);

/* The notes since the last call, separated by spaces. */
const char *take_notes(void);

#define assert_notes(expected) assert_string_equal(take_notes(), expected)
#define assert_run(expected)                                                                       \
    do {                                                                                           \
        assert_int_equal(ph_loop_run(the_loop, PH_RUN_ALL), 0);                                    \
        assert_notes(expected);                                                                    \
    } while (0)

/* A task or timer whose callback notes its name, then calls `then` if that is not NULL. */
struct probe {
    struct ph_timer timer;
    const char *name;
    void (*then)(struct probe *probe);
    struct probe *other;
    int calls;
};

/* Lives until the loop is replaced. */
struct probe *probe(const char *name, void (*then)(struct probe *probe));

/* Queues or starts a new probe. */
struct probe *queue(ph_queue_fn *how, const char *name, void (*then)(struct probe *probe));
struct probe *after(unsigned ms, const char *name, void (*then)(struct probe *probe));
struct probe *every(unsigned ms, const char *name, void (*then)(struct probe *probe));
struct probe *post(enum ph_source source, const char *name, void (*then)(struct probe *probe));

/* A callback whose data is a probe, for handles. */
void run_probe(struct ph_loop *loop, void *data);

/* For `then`. */
void cancel_self(struct probe *probe);
void queue_tick(struct probe *probe);      /* named "t" */
void queue_microtask(struct probe *probe); /* named "m" */

/* A pipe with a byte to read, closed when the loop is replaced. Returns its read end. */
int readable_pipe(void);

#endif
