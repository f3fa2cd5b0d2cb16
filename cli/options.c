/* The options of every command, and their help. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "cli/cli.h"
#include "cli/node.h"
#include "daemon/util/suggest.h"
#include "loop/list.h"

enum type { FLAG, TEXT, LIST };

#define PROGRAM (PH_RUN | PH_COMPARE | PH_EXPLORE)
#define FIELD(name) offsetof(struct ph_cli, name)

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows read best in this order */
static const struct option {
    const char *name, *value;
    enum type type;
    size_t field;
    unsigned commands;
    const char *help;
} options[] = {
    {"-e", "CODE", TEXT, FIELD(eval), PROGRAM, "run CODE in place of a file"},
    {"--require", "FILE", LIST, FIELD(preloads), PROGRAM,
     "load a module before the program; repeatable"},
    {"--source-name", "FILE", TEXT, FIELD(source_name), PROGRAM,
     "the file that standard input stands for"},
    {"--mode", "MODE", TEXT, FIELD(mode_name), PROGRAM | PH_SERVE | PH_CHECK,
     "node (the default), node10 or browser; overrides a config's modes"},
    {"--html", "MARKUP|FILE", TEXT, FIELD(html), PROGRAM, "the page around a bare script"},
    {"--click", "SELECTOR[@DELAY]", LIST, FIELD(clicks), PROGRAM,
     "a user's click after load; repeatable"},
    {"--polyfill", NULL, FLAG, FIELD(polyfill), PROGRAM,
     "give browser mode process.nextTick and setImmediate"},
    {"--job", "NAME", TEXT, FIELD(job), PROGRAM, "of a config, only this job"},
    {"--clock", "real|virtual", TEXT, FIELD(clock), PROGRAM,
     "virtual jumps to each deadline, and starts at a fixed date"},
    {"--trace", "OUT.json|OUT.html|-", TEXT, FIELD(trace), PH_RUN | PH_COMPARE | PH_CTL,
     "record every callback: for Perfetto, as a page, or as text"},
    {"--trace-calls", NULL, FLAG, FIELD(trace_calls), PH_RUN,
     "with --trace, record each function call and return too"},
    {"--timeout", "DURATION", TEXT, FIELD(timeout), PH_RUN | PH_COMPARE,
     "end a run that takes longer, and say what held it"},
    {"--timeout", "DURATION", TEXT, FIELD(timeout), PH_EXPLORE, "how long to search (30s)"},
    {"--schedule", "ID", TEXT, FIELD(schedule), PH_RUN, "replay an order that explore found"},
    {"--modes", "A,B", TEXT, FIELD(modes), PH_COMPARE, "the modes to compare"},
    {"--no-search", NULL, FLAG, FIELD(no_search), PH_COMPARE,
     "do not look for a second legal order"},
    {"--check", NULL, FLAG, FIELD(check), PH_COMPARE,
     "exit 1 if they differ; node and browser, unless --modes says"},
    {"--check", NULL, FLAG, FIELD(check), PH_EXPLORE, "exit 1 also if outcomes differ"},
    {"--mock", "FILE", TEXT, FIELD(mock), PROGRAM,
     "in a repeated run, a module that answers the requests"},
    {"--live", NULL, FLAG, FIELD(live), PROGRAM, "in a repeated run, let requests and sockets out"},
    {"--seed", "N", TEXT, FIELD(seed), PH_COMPARE | PH_EXPLORE,
     "another sequence for Math.random (0)"},
    {"--jitter", "DURATION", TEXT, FIELD(jitter), PH_EXPLORE,
     "what the clock may gain between two readings (1ms)"},
    {"--latency", "DURATION", TEXT, FIELD(latency), PH_EXPLORE,
     "how long I/O and messages may take (1s)"},
    {"--shard", "I/N", TEXT, FIELD(shard), PH_EXPLORE, "search only the Ith of N parts"},
    {"--depth", "K", TEXT, FIELD(depth), PH_EXPLORE,
     "succeed once every order with at most K departures has run"},
    {"--no-reduction", NULL, FLAG, FIELD(no_reduction), PH_EXPLORE,
     "also run the orders that cannot differ"},
    {"--grep", "TEXT", TEXT, FIELD(grep), PH_RUN | PH_EXPLORE,
     "in a search or its replay, only tests with TEXT in their title"},
    {"--faults", NULL, FLAG, FIELD(faults), PH_EXPLORE,
     "also let one connection, message or write of a run go wrong"},
    {"--async-mocks", NULL, FLAG, FIELD(async_mocks), PH_RUN | PH_EXPLORE,
     "in a search or its replay, a mock's promise may settle late"},
    {"--bail", NULL, FLAG, FIELD(bail), PH_EXPLORE, "stop at the first failure"},
    {"--junit", "OUT", TEXT, FIELD(junit), PH_EXPLORE, "also write a JUnit report"},
    {"--port", "N", TEXT, FIELD(port), PH_PLAY, "the loopback port (any free one)"},
    {"--daemon", NULL, FLAG, FIELD(daemon), PH_SERVE, "detach, and return once ready"},
    {"--next", "N", TEXT, FIELD(next), PH_CHECK, "how many runs of each job to list"},
    {"--from", "TIME", TEXT, FIELD(from), PH_CHECK,
     "list runs after this time, such as 2027-03-28T00:00:00Z"},
    {"--limit", "N", TEXT, FIELD(limit), PH_CTL, "how many runs history lists (50; 1000 as JSON)"},
    {"--run", "ID", TEXT, FIELD(run_id), PH_CTL, "the run whose logs to show"},
    {"-f", NULL, FLAG, FIELD(follow), PH_CTL, "follow the logs as they are written"},
    {"--follow", NULL, FLAG, FIELD(follow), PH_CTL, "the same"},
    {"--system", NULL, FLAG, FIELD(system), PH_IMPORT, "the crontab has a user column"},
    {"--user", "NAME", TEXT, FIELD(user), PH_IMPORT, "it has none, and belongs to this user"},
    {"--json", NULL, FLAG, FIELD(json), PH_COMPARE | PH_EXPLORE | PH_CHECK | PH_CTL, "print JSON"},
};

int ph_cli_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fputs("phased: ", stderr);
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    return PH_EXIT_USAGE;
}

int ph_cli_mode(const char *name, const struct ph_mode **mode)
{
    *mode = ph_mode_named(name);
    return *mode ? 0 : ph_cli_error("there is no mode '%s'; use node, node10 or browser", name);
}

int ph_cli_help(const struct ph_command *command)
{
    enum { COLUMN = 31 };
    printf("Usage: phased %s [OPTION...] %s\n\n%s.\n", command->name, command->operands,
           command->summary);
    if (command->explain)
        command->explain();
    puts("\nOptions:");
    for (const struct option *option = options; option < options + PH_COUNT(options); option++) {
        if (!(option->commands & command->id))
            continue;
        int width = printf("  %s %s", option->name, option->value ? option->value : "");
        printf("%*s%s\n", COLUMN - width, "", option->help);
    }
    printf("\nExample:\n  %s\n", command->example);
    return 0;
}

/* Quoted for a shell. */
static void put_word(struct ph_buffer *out, const char *word)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./@%+:,-";
    bool quotes = !word[0] || word[strspn(word, plain)];
    PH_BUFFER_TEXTS(out, out->size ? " " : "", quotes ? "'" : "");
    for (; *word; word++)
        ph_buffer_text(out, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
    ph_buffer_text(out, quotes ? "'" : "");
}

static void put_option(struct ph_buffer *out, const struct option *option, const void *field)
{
    if (option->type == FLAG) {
        if (*(const bool *)field)
            put_word(out, option->name);
        return;
    }
    char *const *values =
        option->type == LIST ? *(char **const *)field : (char *[]){*(char *const *)field, NULL};
    for (; *values; values++) {
        put_word(out, option->name);
        put_word(out, *values);
    }
}

char *ph_cli_replay_words(const struct ph_cli *cli)
{
    const unsigned both = PH_RUN | PH_EXPLORE;
    struct ph_buffer text = {0};
    for (const struct option *option = options; option < options + PH_COUNT(options); option++)
        if ((option->commands & both) == both && option->field != FIELD(mode_name))
            put_option(&text, option, (const char *)cli + option->field);
    if (cli->operands[0])
        put_word(&text, cli->operands[0]);
    if (*cli->args)
        put_word(&text, "--");
    for (char **arg = cli->args; *arg; arg++)
        put_word(&text, *arg);
    return text.bytes;
}

static const struct option *find_option(const struct ph_command *command, const char *word)
{
    size_t length = strcspn(word, "=");
    for (const struct option *option = options; option < options + PH_COUNT(options); option++)
        if (option->commands & command->id && strlen(option->name) == length &&
            strncmp(option->name, word, length) == 0)
            return option;
    return NULL;
}

static int reject_option(const struct ph_cli *cli, const struct ph_command *command,
                         const char *word)
{
    struct ph_buffer takers = {0};
    for (const struct ph_command *other = cli->commands; other->name; other++)
        if (find_option(other, word))
            PH_BUFFER_TEXTS(&takers, takers.size ? ", " : "", other->name);
    struct ph_suggestion suggestion = ph_suggestion_for(word, strcspn(word, "="));
    for (size_t i = 0; i < PH_COUNT(options); i++)
        if (options[i].commands & command->id)
            ph_suggestion_offer(&suggestion, options[i].name);
    ph_suggestion_offer(&suggestion, "--help");

    bool runs = strcmp(command->name, "run") == 0;
    if (runs && ph_cli_is_node_option(word))
        ph_cli_error("run has no option %s; see 'phased run --help' (a script's own options go "
                     "after --, and Node's go with no command: phased %s ...)",
                     word, word);
    else if (runs && ph_cli_is_node())
        ph_cli_error("%s is not one of the options of Node's that phased has", word);
    else if (takers.size)
        ph_cli_error("%s has no option %s; it is for %s", command->name, word, takers.bytes);
    else if (suggestion.best)
        ph_cli_error("%s has no option %s; did you mean %s?", command->name, word, suggestion.best);
    else
        ph_cli_error("%s has no option %s; see 'phased %s --help'%s", command->name, word,
                     command->name,
                     command->id & PROGRAM ? " (a script's own options go after --)" : "");
    ph_buffer_free(&takers);
    return PH_EXIT_USAGE;
}

static void append(char **list, char *word)
{
    while (*list)
        list++;
    *list = word;
}

/* Reads the option at `*at` and steps past its value. Returns -1, or an exit status. */
static int take_option(struct ph_cli *cli, const struct ph_command *command, char ***at)
{
    char *word = **at;
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        return ph_cli_help(command);
    const struct option *option = find_option(command, word);
    if (!option)
        return reject_option(cli, command, word);

    void *field = (char *)cli + option->field;
    char *value = strchr(word, '=');
    if (option->type == FLAG) {
        *(bool *)field = true;
        return value ? ph_cli_error("%s takes no value", option->name) : -1;
    }
    value = value ? value + 1 : *++*at;
    if (!value)
        return ph_cli_error("%s needs a value: %s %s", word, word, option->value);
    if (option->type == TEXT)
        *(const char **)field = value;
    else
        append(*(char ***)field, value);
    return -1;
}

int ph_cli_parse(struct ph_cli *cli, const struct ph_command *command, bool implied, int argc,
                 char **argv)
{
    size_t capacity = (size_t)argc + 1;
    char **lists = calloc(4 * capacity, sizeof(char *));
    if (!lists)
        return ph_cli_error("out of memory");
    *cli = (struct ph_cli){.commands = cli->commands,
                           .command = command->name,
                           .implied = implied,
                           .operands = lists,
                           .args = lists + capacity,
                           .clicks = lists + 2 * capacity,
                           .preloads = lists + 3 * capacity};

    size_t operands = 0, args = 0;
    bool options_ended = false;
    for (char **at = argv; *at; at++) {
        int status = -1;
        bool has_program = command->id & PROGRAM && (operands || cli->eval);
        if (!options_ended && strcmp(*at, "--") == 0)
            options_ended = true;
        else if (!options_ended && (*at)[0] == '-' && (*at)[1] &&
                 !(implied && has_program && !find_option(command, *at)))
            status = take_option(cli, command, &at);
        else if (has_program && (command->id != PH_EXPLORE || options_ended || cli->eval))
            cli->args[args++] = *at;
        else
            cli->operands[operands++] = *at;
        if (status >= 0)
            return status;
    }

    if (cli->mode_name && ph_cli_mode(cli->mode_name, &cli->mode))
        return PH_EXIT_USAGE;
    bool needs_operand = command->operands[0] != '[';
    if (needs_operand && !operands == !cli->eval)
        return ph_cli_error("usage: phased %s [OPTION...] %s\nFor example: %s", command->name,
                            command->operands, command->example);
    return -1;
}
