/* phased explore */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/simulation.h"
#include "inspect/explore/search.h"

#define DEFAULT_BUDGET (30 * PH_SECOND)
#define LONGEST_VARIATION (3600 * PH_SECOND)

/* The loop's clock counts whole milliseconds, so a part of one counts as one. */
static int read_milliseconds(const char *option, const char *text, uint64_t fallback,
                             uint32_t *result)
{
    uint64_t duration = fallback;
    if (ph_cli_duration(option, text, &duration))
        return PH_EXIT_USAGE;
    *result = (uint32_t)((duration + PH_MS - 1) / PH_MS);
    return duration > LONGEST_VARIATION ? ph_cli_error("%s is at most 1h", option) : 0;
}

/* Both 0 to N-1 and 1 to N name each shard once. */
static int read_shard(const char *text, struct ph_search *search)
{
    search->shards = 1;
    if (!text)
        return 0;
    char *slash, *end = NULL;
    unsigned long index = strtoul(text, &slash, 10),
                  count = *slash == '/' ? strtoul(slash + 1, &end, 10) : 0;
    if (slash == text || !count || *end || index > count || count > UINT16_MAX)
        return ph_cli_error("--shard takes I/N, such as 2/4, not '%s'", text);
    search->shards = (unsigned)count;
    search->shard = (unsigned)(index % count);
    return 0;
}

static void show_progress(const struct ph_search *search)
{
    fprintf(stderr, "\r\033[K%" PRIu64 " schedules, %zu outcomes, %zu failing, %.0f of %.0f s",
            search->schedules, search->outcome_count, search->failure_count,
            (double)search->elapsed / (double)PH_SECOND,
            (double)search->budget / (double)PH_SECOND);
}

static void put_word(struct ph_buffer *out, const char *option, const char *word)
{
    if (!word)
        return;
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./@%+:,-";
    bool quotes = !word[0] || word[strspn(word, plain)];
    PH_BUFFER_TEXTS(out, out->size ? " " : "", option, quotes ? "'" : "");
    for (; *word; word++)
        ph_buffer_text(out, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    ph_buffer_text(out, quotes ? "'" : "");
}

/* The rest of a command line that runs the same program, for free(). */
static char *replay_tail(const struct ph_cli *cli)
{
    struct ph_buffer text = {0}, *out = &text;
    put_word(out, "--mock ", cli->mock);
    put_word(out, "", cli->live ? "--live" : NULL);
    put_word(out, "", cli->polyfill ? "--polyfill" : NULL);
    put_word(out, "--html ", cli->html);
    for (char **click = cli->clicks; *click; click++)
        put_word(out, "--click ", *click);
    put_word(out, "--job ", cli->job);
    put_word(out, "-e ", cli->eval);
    put_word(out, "", cli->operands[0]);
    for (char **arg = cli->args; *arg; arg++)
        put_word(out, arg == cli->args ? "-- " : "", *arg);
    return text.bytes;
}

static int report(const struct ph_cli *cli, struct ph_search *search)
{
    int interrupted = ph_interrupted;
    ph_interrupted = 0;
    for (size_t i = 0, failing = 0, others = 0; i < search->outcome_count && !cli->live; i++)
        if ((search->outcomes[i].status ? failing++ : others++) < PH_OUTCOMES_SHOWN)
            ph_search_explain(search, &search->outcomes[i]);
    ph_interrupted = interrupted;
    char *tail = replay_tail(cli);
    if (cli->json)
        ph_search_print_json(search);
    else
        ph_search_print(search, tail ? tail : "");
    free(tail);
    if (search->failure_count || (cli->check && search->outcome_count > 1))
        return PH_EXIT_FAILED;
    return ph_search_complete(search) ? 0 : PH_EXIT_BOUNDED;
}

int ph_command_explore(const struct ph_cli *cli)
{
    static struct ph_simulation simulation;
    static struct ph_search search = {.simulation = &simulation, .budget = DEFAULT_BUDGET};
    struct ph_schedule *settings = &search.settings;
    if (ph_cli_duration("--timeout", cli->timeout, &search.budget) ||
        ph_cli_seed(cli, &settings->seed) ||
        read_milliseconds("--jitter", cli->jitter, PH_MS, &settings->jitter) ||
        read_milliseconds("--latency", cli->latency, PH_SECOND, &settings->latency) ||
        read_shard(cli->shard, &search) || ph_cli_simulate(cli, &simulation, &settings->mode))
        return PH_EXIT_USAGE;
    simulation.program->test_globals = true;
    settings->mode = settings->mode ? settings->mode : &ph_mode_node;
    search.progress = isatty(STDERR_FILENO) ? show_progress : NULL;

    ph_search_run(&search);
    if (search.progress)
        fputs("\r\033[K", stderr);
    int status = search.refusal[0] ? ph_cli_error("%s", search.refusal) : report(cli, &search);
    ph_search_free(&search);
    ph_simulation_end(&simulation);
    return status;
}
