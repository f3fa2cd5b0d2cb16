/* The command line, parsed, and the commands that act on it. */
#ifndef PH_CLI_CLI_H
#define PH_CLI_CLI_H

#include "phased.h"

enum { PH_EXIT_FAILED = 1, PH_EXIT_USAGE = 2, PH_EXIT_BOUNDED = 3 };

enum ph_command_id {
    PH_RUN = 1 << 0,
    PH_COMPARE = 1 << 1,
    PH_EXPLORE = 1 << 2,
    PH_SERVE = 1 << 3,
    PH_CHECK = 1 << 4,
    PH_CTL = 1 << 5,
    PH_PLAY = 1 << 6,
    PH_IMPORT = 1 << 9,
};

/* Each option as it was typed: NULL or false where it was not given. Lists end in NULL. */
struct ph_cli {
    const struct ph_command *commands; /* every command, then one with no name; set by the caller */
    const char *command;
    bool implied;    /* the command was not typed */
    char **operands; /* FILE or CONFIG first */
    char **args;     /* for the script */
    char **clicks, **preloads;
    const char *user, *port, *source_name;
    bool system, no_search;
    const struct ph_mode *mode;
    const char *mode_name, *eval, *html, *job, *next, *from, *run_id, *limit;
    const char *clock, *trace, *timeout, *schedule, *modes, *mock, *jitter, *latency, *shard, *seed;
    const char *grep, *depth, *junit;
    bool bail, faults, async_mocks, no_reduction;
    bool polyfill, trace_calls, json, daemon, check, live, follow;
};

struct ph_command {
    const char *name;
    enum ph_command_id id;
    int (*run)(const struct ph_cli *cli); /* returns the exit status */
    const char *operands, *summary, *example;
    void (*explain)(void); /* prints more help; may be NULL */
};

/*
 * Fills `cli`. Returns -1 to go on, or an exit status after printing help or a
 * error. If the command was `implied`, as by a #! line, then the program gets
 * whatever follows its name and is not an option of ours.
 */
int ph_cli_parse(struct ph_cli *cli, const struct ph_command *command, bool implied, int argc,
                 char **argv);

/* Prints the command's help, and returns 0. */
int ph_cli_help(const struct ph_command *command);

/* What follows a schedule's ID, which holds the mode, to run the same program. For free(). */
char *ph_cli_replay_words(const struct ph_cli *cli);

/* Finds the mode of that name. Returns 0, or PH_EXIT_USAGE after saying that there is none. */
int ph_cli_mode(const char *name, const struct ph_mode **mode);

/* Prints "phased: MESSAGE" on stderr and returns PH_EXIT_USAGE. */
int ph_cli_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

int ph_command_run(const struct ph_cli *cli);

#endif
