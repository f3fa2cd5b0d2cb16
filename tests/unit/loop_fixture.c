#include "tests/unit/loop_fixture.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PROBES = 256, MAX_DESCRIPTORS = 16, NOTES_SIZE = 4096 };

struct ph_loop *the_loop;
uint64_t the_time;
const struct ph_mode *const all_modes[3] = {&ph_mode_node, &ph_mode_node10, &ph_mode_browser};

static char notes[NOTES_SIZE];
static size_t noted;
static struct probe probes[MAX_PROBES];
static size_t probe_count;
static int descriptors[MAX_DESCRIPTORS];
static size_t descriptor_count;

static uint64_t read_time(struct ph_clock *clock)
{
    (void)clock;
    return the_time;
}

static void jump(struct ph_clock *clock, uint64_t deadline)
{
    (void)clock;
    if (deadline > the_time)
        the_time = deadline;
}

static void poll_or_jump(struct ph_clock *clock, struct ph_loop *loop, uint64_t deadline)
{
    ph_poller_wait(loop, deadline == PH_NEVER ? PH_NEVER : 0);
    if (deadline != PH_NEVER && ph_list_empty(&loop->ready) && !loop->poller.woken)
        jump(clock, deadline);
}

int close_fixture(void **state)
{
    (void)state;
    ph_loop_free(the_loop);
    the_loop = NULL;
    while (descriptor_count)
        close(descriptors[--descriptor_count]);
    noted = probe_count = the_time = 0;
    return 0;
}

void use_loop(const struct ph_mode *mode)
{
    static struct ph_clock clock = {read_time, read_time, poll_or_jump, jump};
    close_fixture(NULL);
    assert_int_equal(ph_loop_new(mode, &the_loop), 0);
    the_loop->clock = &clock;
}

void use_real_clock(void)
{
    the_loop->clock = &the_loop->real_clock;
}

int open_fixture(void **state)
{
    (void)state;
    use_loop(&ph_mode_node);
    return 0;
}

void note(const char *word)
{
    assert_true(noted + strlen(word) + 2 < sizeof(notes));
    noted += (size_t)sprintf(notes + noted, "%s%s", noted ? " " : "", word);
}

const char *take_notes(void)
{
    notes[noted] = '\0';
    noted = 0;
    return notes;
}

void run_probe(struct ph_loop *loop, void *data)
{
    struct probe *self = data;
    assert_ptr_equal(loop, the_loop);
    note(self->name);
    self->calls++;
    if (self->then)
        self->then(self);
}

struct probe *probe(const char *name, void (*then)(struct probe *))
{
    assert_true(probe_count < MAX_PROBES);
    struct probe *made = &probes[probe_count++];
    *made = (struct probe){.name = name, .then = then};
    ph_timer_init(&made->timer, run_probe, made);
    return made;
}

struct probe *queue(ph_queue_fn *how, const char *name, void (*then)(struct probe *))
{
    struct probe *made = probe(name, then);
    ph_task_init(&made->timer.task, run_probe, made);
    how(the_loop, &made->timer.task);
    return made;
}

struct probe *after(unsigned ms, const char *name, void (*then)(struct probe *))
{
    struct probe *made = probe(name, then);
    assert_int_equal(ph_timer_start(the_loop, &made->timer, ms * PH_MS), 0);
    return made;
}

struct probe *every(unsigned ms, const char *name, void (*then)(struct probe *))
{
    struct probe *made = probe(name, then);
    assert_int_equal(ph_timer_repeat(the_loop, &made->timer, ms * PH_MS), 0);
    return made;
}

struct probe *post(enum ph_source source, const char *name, void (*then)(struct probe *))
{
    struct probe *made = probe(name, then);
    ph_post(the_loop, &made->timer.task, source);
    return made;
}

void cancel_self(struct probe *self)
{
    ph_cancel(the_loop, &self->timer.task);
}

void queue_tick(struct probe *self)
{
    (void)self;
    queue(ph_next_tick, "t", NULL);
}

void queue_microtask(struct probe *self)
{
    (void)self;
    queue(ph_microtask, "m", NULL);
}

int readable_pipe(void)
{
    assert_true(descriptor_count + 2 <= MAX_DESCRIPTORS);
    int *ends = descriptors + descriptor_count;
    assert_int_equal(pipe(ends), 0);
    descriptor_count += 2;
    assert_int_equal(write(ends[1], "x", 1), 1);
    return ends[0];
}
