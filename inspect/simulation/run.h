/* What a simulated run is given, what it leaves behind, and how it ends early. */
#ifndef PH_INSPECT_SIMULATION_RUN_H
#define PH_INSPECT_SIMULATION_RUN_H

#include "inspect/simulation/schedule.h"
#include "inspect/trace/session.h"

enum {
    PH_MAX_CHOICES = 20000,    /* later ones all take the ordinary option */
    PH_MAX_CALLBACKS = 100000, /* apart from ticks and microtasks */
    PH_MAX_JOBS = 2000000,     /* ticks and microtasks */
    PH_MAX_SHORT_TESTS = 4096, /* after which no run ends early */
    PH_EXIT_UNFINISHED = 124,
};

/* The same for every run of one command. */
struct ph_simulation {
    struct ph_js_options *program;
    const char *mock; /* may be NULL */
    bool live;
    bool reduces;       /* runs mark which of their choices matter */
    bool saves_source;  /* the program's source stands for its file, which each run then has */
    bool explores;      /* a search or its replay, and no comparison of modes */
    const char *grep;   /* picks the tests; may be NULL */
    bool async_mocks;   /* the promise of a test's mock may settle late */
    const char *folder; /* ours, for the overlays and recorded responses */
};

enum ph_sim_ending {
    PH_ENDED,
    PH_ENDLESS, /* stopped at a bound, or waiting for what cannot come */
    PH_REFUSED, /* it tried to get out; the command must stop */
};

/* Why a search that has run out of schedules may still have missed some. */
enum {
    PH_GAP_CHOICES = 1 << 0, /* past PH_MAX_CHOICES */
    PH_GAP_CLOCK = 1 << 1,   /* too many readings of the clock to keep apart */
    PH_GAP_THREADS = 1 << 2, /* shared memory, or a thread that had to be interrupted */
    PH_GAP_LIVE = 1 << 3,
};

/* What a run found out about one of its choices. */
enum {
    PH_MATTERS = 1 << 0, /* another option may lead to another outcome */
};

/* Where a run stood at a poll. Two that have the same key differ only in their times. */
struct ph_sim_state {
    uint64_t key;
    uint32_t choice; /* the next that it made */
    uint32_t bound_count;
    int64_t bounds[]; /* on the differences of its times; larger ones allow more */
};

enum { PH_STATE_WORDS = sizeof(struct ph_sim_state) / sizeof(uint64_t) };

/* The state of a test that has no result yet, for `tests_fd`. */
#define PH_TEST_BEGUN "begun"

/* One run's settings and then its result, in memory that the run shares with whoever asked for it.
 */
struct ph_sim_run {
    uint64_t timeout;
    uint64_t shuffle;     /* if not 0, seeds random priorities, and the schedule is filled in */
    uint32_t length;      /* for those: about how many choices to expect */
    bool explains;        /* fill in `explanation` */
    bool paints;          /* frames record DOM changes, which adds frames */
    bool inherits_output; /* it writes to our stdout and stderr */
    const struct ph_trace_format *format;
    int trace_fd;
    int tests_fd;     /* takes each test's state, title and message, each with a NUL */
    bool may_fork;    /* see fork_point.h */
    bool surveys;     /* fill in `fork_points` and `ordinary_results` */
    bool is_short;    /* see short_runs.h */
    uint32_t fork_at; /* the last fork point before its first departure, or 0 */
    bool handed_back; /* the run that forks others does not suit this one */

    enum ph_sim_ending ending;
    bool timed_out, diverged; /* diverged: a departure that the program did not offer */
    bool ended_early;         /* as a short run may */
    unsigned gaps;
    bool used_curl, used_libcrypto;
    bool analysed; /* else every choice matters */
    uint32_t choice_count, callbacks, jobs, test_count;
    uint32_t state_words;
    uint64_t longest_wait; /* that anything from outside had to take */
    uint32_t window_end;   /* later choices belong to the search of a later test; 0 if none do */
    uint16_t builtin_count, builtins[1024]; /* in the order of loading */
    char explanation[64 << 10];             /* each departure in a line, or why it was refused */
    char clues[64 << 10];                   /* see clues.h */
    size_t clues_size;
    struct ph_schedule schedule;
    uint8_t options[PH_MAX_CHOICES]; /* worth trying at each choice */
    uint8_t marks[PH_MAX_CHOICES];
    uint32_t fork_points[PH_MAX_CHOICES];          /* the last before each choice, or 0 */
    uint64_t ordinary_results[PH_MAX_SHORT_TESTS]; /* hashed, at each test's start */
    uint64_t states[1 << 16]; /* of struct ph_sim_state, from its last departure on */
};

extern const struct ph_simulation *ph_simulation;
extern struct ph_sim_run *ph_current_run;

static inline uint64_t ph_latency(void)
{
    return ph_current_run->schedule.latency * PH_MS;
}

/* Ends the run, and with it the command. */
_Noreturn void ph_refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends a run that would not end by itself. */
_Noreturn void ph_give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
