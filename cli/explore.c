/* phased explore */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/io.h"
#include "cli/simulation.h"
#include "inspect/explore/report.h"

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

static int read_depth(const char *text, struct ph_search *search)
{
    char *end = NULL;
    unsigned long depth = text ? strtoul(text, &end, 10) : PH_ANY_DEPTH;
    if (text && (end == text || *end || depth >= PH_MAX_DEPARTURES))
        return ph_cli_error("--depth takes a whole number below %d, not '%s'", PH_MAX_DEPARTURES,
                            text);
    search->max_depth = (uint32_t)depth;
    return 0;
}

static void show_progress(const struct ph_search *search)
{
    fprintf(stderr,
            "\r\033[K%" PRIu64 " schedules, %zu outcomes, %zu failing, depth %" PRIu32
            " proved, %.0f of %.0f s",
            search->schedules + search->short_schedules, search->outcome_count,
            search->failure_count, search->depth, (double)search->elapsed / (double)PH_SECOND,
            (double)search->budget / (double)PH_SECOND);
}

static int report(const struct ph_cli *cli, struct ph_search *search, struct ph_buffer *junit)
{
    int interrupted = ph_interrupted;
    ph_interrupted = 0;
    struct ph_failures failures;
    ph_failures_collect(&failures, search);
    if (!cli->live)
        ph_failures_diagnose(&failures);
    ph_interrupted = interrupted;
    char *tail = ph_cli_replay_words(cli);
    if (cli->json)
        ph_report_print_json(&failures);
    else
        ph_report_print(&failures, tail ? tail : "");
    bool differs = cli->check && !search->failure_count && search->outcome_count > 1;
    bool is_proved = ph_search_complete(search) || ph_search_reached_depth(search);
    int status = search->failure_count || differs ? PH_EXIT_FAILED
                 : is_proved                      ? 0
                                                  : PH_EXIT_BOUNDED;
    const char *error = differs                     ? "The outcomes differ, so --check fails."
                        : status == PH_EXIT_BOUNDED ? ph_report_why_incomplete(search)
                                                    : NULL;
    if (differs && !cli->json)
        puts(error);
    if (cli->junit)
        ph_report_junit(&failures, tail ? tail : "", error, junit);
    free(tail);
    ph_failures_free(&failures);
    return status;
}

static bool has_tests(const struct ph_search *search)
{
    for (size_t i = 0; i < search->outcome_count; i++)
        if (search->outcomes[i].tests.size || search->outcomes[i].status)
            return true;
    return !search->outcome_count;
}

/* One of the command's files, and what came of its last search. */
struct file {
    char *name; /* NULL for -e */
    int status; /* PH_EXIT_BOUNDED until it has been searched */
    bool was_searched, wants_time, has_tests;
    uint64_t budget;
    struct ph_buffer junit;
};

/* `search` has its settings. */
static void explore_file(struct ph_cli cli, struct ph_search search, struct file *file)
{
    static struct ph_simulation simulation;
    cli.operands = (char *[]){file->name, NULL};
    ph_buffer_free(&file->junit);
    *file = (struct file){file->name, PH_EXIT_USAGE, .was_searched = true, .budget = search.budget};
    if (ph_cli_simulate(&cli, &simulation, &search.settings.mode)) {
        ph_report_junit_refusal(file->name ? file->name : "[eval]",
                                "it could not be opened; stderr says why", &file->junit);
        return;
    }
    simulation.program->test_globals = simulation.explores = true;
    simulation.reduces = !cli.no_reduction;
    search.simulation = &simulation;
    search.settings.mode = search.settings.mode ? search.settings.mode : &ph_mode_node;

    ph_search_run(&search);
    if (search.progress)
        fputs("\r\033[K", stderr);
    if (search.refusal[0]) {
        ph_cli_error("%s", search.refusal);
        ph_report_junit_refusal(simulation.program->file, search.refusal, &file->junit);
    } else {
        file->status = report(&cli, &search, &file->junit);
    }
    file->has_tests = search.refusal[0] || has_tests(&search);
    /* Standard input cannot be read again. */
    file->wants_time = file->status == PH_EXIT_BOUNDED && !search.exhausted &&
                       !ph_search_full(&search) && file->name && strcmp(file->name, "-") != 0;
    ph_search_free(&search);
    ph_simulation_end(&simulation);
}

/*
 * The files share the time, and what one does not need is left for the rest. An early file gets
 * little, so a second round gives whatever remains to those that ran out of it.
 */
static void explore_files(const struct ph_cli *cli, struct ph_search search, struct file *files,
                          size_t count)
{
    uint64_t end = ph_read_clock(CLOCK_MONOTONIC) + search.budget;
    for (int round = 0; round < 2; round++) {
        size_t left = 0;
        for (size_t i = 0; i < count; i++)
            left += files[i].wants_time;
        for (struct file *file = files; left; file++) {
            if (!file->wants_time)
                continue;
            uint64_t now = ph_read_clock(CLOCK_MONOTONIC);
            search.budget = (end > now ? end - now : 0) / left--;
            if (round && search.budget <= file->budget)
                continue;
            if (count > 1 && !cli->json)
                printf("%s==> %s%s <==\n", files->was_searched ? "\n" : "", file->name,
                       round ? " (again, with the time that is left)" : "");
            fflush(stdout);
            explore_file(*cli, search, file);
            if (ph_interrupted || (cli->bail && file->status == PH_EXIT_FAILED))
                return;
        }
    }
}

/* Returns the status of the whole command. */
static int sum_up(const struct ph_cli *cli, const struct file *files, size_t count)
{
    static const char *const labels[] = {
        [PH_EXIT_FAILED] = "Failed", [PH_EXIT_USAGE] = "Refused", [PH_EXIT_BOUNDED] = "Unfinished"};
    size_t with[PH_COUNT(labels)] = {0};
    bool prints = count > 1 && !cli->json, any_has_tests = false;
    if (prints)
        putchar('\n');
    for (const struct file *file = files; file < files + count; file++) {
        with[file->status]++;
        any_has_tests |= file->has_tests;
        if (prints && file->status && file->was_searched)
            printf("%s: %s\n", labels[file->status], file->name);
    }
    if (prints)
        printf("%zu files: %zu passed, %zu failed, %zu unfinished, %zu refused.\n", count, with[0],
               with[PH_EXIT_FAILED], with[PH_EXIT_BOUNDED], with[PH_EXIT_USAGE]);
    fflush(stdout);
    if (cli->grep && !any_has_tests)
        return ph_cli_error("no test has '%s' in its title", cli->grep);
    return with[PH_EXIT_USAGE]     ? PH_EXIT_USAGE
           : with[PH_EXIT_FAILED]  ? PH_EXIT_FAILED
           : with[PH_EXIT_BOUNDED] ? PH_EXIT_BOUNDED
                                   : 0;
}

static int check_files(const struct ph_cli *cli, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (access(cli->operands[i], R_OK) != 0)
            return ph_cli_error("cannot read %s: %s (a script's own arguments go after --)",
                                cli->operands[i], strerror(errno));
    return 0;
}

static int write_junit(const char *path, const struct file *files, size_t count)
{
    struct ph_buffer xml = {0};
    ph_buffer_text(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for (const struct file *file = files; file < files + count; file++) {
        ph_buffer_text(&xml, file->junit.bytes ? file->junit.bytes : "");
        xml.failed |= file->junit.failed;
    }
    ph_buffer_text(&xml, "</testsuites>\n");
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    int error = fd < 0 ? -errno : xml.failed ? -ENOMEM : ph_write_all(fd, xml.bytes, xml.size);
    ph_buffer_free(&xml);
    if (fd >= 0)
        close(fd);
    return error ? ph_cli_error("cannot write %s: %s", path, strerror(-error)) : 0;
}

int ph_command_explore(const struct ph_cli *cli)
{
    struct ph_search search = {.budget = DEFAULT_BUDGET, .bails = cli->bail};
    struct ph_schedule *settings = &search.settings;
    settings->faults = cli->faults;
    size_t count = 1;
    while (!cli->eval && cli->operands[count])
        count++;
    if (ph_cli_duration("--timeout", cli->timeout, &search.budget) ||
        ph_cli_seed(cli, &settings->seed) ||
        read_milliseconds("--jitter", cli->jitter, PH_DEFAULT_JITTER * PH_MS, &settings->jitter) ||
        read_milliseconds("--latency", cli->latency, PH_DEFAULT_LATENCY * PH_MS,
                          &settings->latency) ||
        read_shard(cli->shard, &search) || read_depth(cli->depth, &search) ||
        check_files(cli, count))
        return PH_EXIT_USAGE;
    search.progress = isatty(STDERR_FILENO) ? show_progress : NULL;

    struct file *files = ph_search_checked(calloc(count, sizeof(*files)));
    for (size_t i = 0; i < count; i++)
        files[i] = (struct file){cli->operands[i], PH_EXIT_BOUNDED, .wants_time = true};
    explore_files(cli, search, files, count);
    int status = sum_up(cli, files, count);
    if (cli->junit && write_junit(cli->junit, files, count))
        status = PH_EXIT_USAGE;
    for (size_t i = 0; i < count; i++)
        ph_buffer_free(&files[i].junit);
    free(files);
    return status;
}
