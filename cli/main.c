/* Picks the command. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/config.h"
#include "cli/import.h"
#include "cli/node.h"
#include "cli/play.h"
#include "cli/simulation.h"
#include "daemon/util/suggest.h"
#include "process/keeper.h"

static const struct ph_command commands[] = {
    {"run", PH_RUN, ph_command_run, "FILE|-|-e CODE [-- ARG...]",
     "Run a script or a page, or each job of a config once",
     "phased run --mode node10 examples/order.js", NULL},
    {"compare", PH_COMPARE, ph_command_compare, "FILE|-|-e CODE|CONFIG --job NAME",
     "Run it in each mode, and say why the orders differ", "phased compare examples/order.js",
     NULL},
    {"explore", PH_EXPLORE, ph_command_explore, "FILE...|-|-e CODE|CONFIG --job NAME",
     "List the outcomes that the mode's rules allow", "phased explore examples/race.js", NULL},
    {"play", PH_PLAY, ph_command_play, "[FILE]", "Type a script in a browser, and watch it run",
     "phased play examples/order.js", NULL},
    {"serve", PH_SERVE, ph_command_serve, "CONFIG", "Run a config's jobs as a service",
     "phased serve examples/service.yaml", NULL},
    {"check", PH_CHECK, ph_command_check, "CONFIG",
     "Find a config's mistakes, or list its jobs' next runs",
     "phased check examples/service.yaml --next 5", NULL},
    {"ctl", PH_CTL, ph_command_ctl, "CONFIG ACTION [JOB]", "Talk to the service that runs a config",
     "phased ctl examples/service.yaml status", ph_ctl_explain},
    {"import", PH_IMPORT, ph_command_import, "crontab FILE|-",
     "Print a config that does what a crontab does",
     "crontab -l | phased import crontab - > jobs.yaml", NULL},
    {0},
};

static void print_help(FILE *out)
{
    fputs("Usage: phased COMMAND [OPTION...]\n"
          "       phased FILE [ARG...]\n\n"
          "Runs JavaScript on Node's event loop, Node 10's or a browser's.\n\nCommands:\n",
          out);
    for (const struct ph_command *command = commands; command->name; command++)
        fprintf(out, "  %-9s%s\n", command->name, command->summary);
    fputs("\nExample:\n  phased -e 'setTimeout(() => console.log(2)); console.log(1)'\n\n'phased "
          "COMMAND --help' lists a command's options, with an example.\n",
          out);
}

static int run_command(const struct ph_command *command, bool implied, int argc, char **argv)
{
    struct ph_cli cli = {.commands = commands};
    int status = ph_cli_parse(&cli, command, implied, argc, argv);
    if (status < 0)
        status = command->run(&cli);
    free(cli.operands);
    return status;
}

/* Else the next descriptor that is opened would be taken for a closed one of these. */
static void fill_standard_descriptors(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", O_RDWR);
}

static const struct ph_command *command_named(const char *word)
{
    const struct ph_command *command = commands;
    while (command->name && strcmp(word, command->name) != 0)
        command++;
    return command->name ? command : NULL;
}

/* The first word is no command. Returns -1 if it may be the start of an implied `run`. */
static int reject_word(char **words)
{
    const char *word = *words;
    if (access(word, F_OK) == 0 || strpbrk(word, "./"))
        return -1;
    if (ph_ctl_has_action(word))
        return ph_cli_error("'%s' is an action of ctl: phased ctl CONFIG %s", word, word);
    struct ph_suggestion suggestion = ph_suggestion_for(word, strlen(word));
    for (const struct ph_command *command = commands; command->name; command++)
        ph_suggestion_offer(&suggestion, command->name);
    ph_suggestion_offer(&suggestion, "--help");
    ph_suggestion_offer(&suggestion, "--version");
    if (suggestion.best)
        return ph_cli_error("'%s' is neither a command nor a file; did you mean '%s'?", word,
                            suggestion.best);
    if (*word != '-')
        return ph_cli_error("'%s' is neither a command nor a file; see 'phased --help'", word);
    /* A command would stand behind this option, or behind its value. */
    for (int i = 1; i <= 2 && word[1] == '-' && words[i] && access(words[i], F_OK) != 0; i++)
        if (command_named(words[i]))
            return ph_cli_error("the command comes first: phased %s %s ...", words[i], word);
    return -1;
}

static int run_implied(int count, char **words)
{
    words = ph_cli_from_node(&count, words);
    return words ? run_command(command_named("run"), true, count, words)
                 : ph_cli_error("out of memory");
}

static int dispatch(int count, char **words)
{
    if (ph_cli_is_node() ? !(count && command_named(*words) && access(*words, F_OK) != 0)
                         : count && ph_cli_is_node_option(*words))
        return run_implied(count, words);
    if (count < 1) {
        print_help(stderr);
        return PH_EXIT_USAGE;
    }
    if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0 || strcmp(*words, "help") == 0) {
        if (words[1] && command_named(words[1]))
            return ph_cli_help(command_named(words[1]));
        print_help(stdout);
        return 0;
    }
    if (strcmp(*words, "--version") == 0 || strcmp(*words, "-v") == 0) {
        puts(PACKAGE_STRING);
        return 0;
    }
    if (command_named(*words))
        return run_command(command_named(*words), false, count - 1, words + 1);
    int status = reject_word(words);
    return status < 0 ? run_implied(count, words) : status;
}

static bool reader_has_left(void)
{
    struct pollfd out = {.fd = STDOUT_FILENO};
    return poll(&out, 1, 0) == 1;
}

int main(int argc, char **argv)
{
    if (argc == 1 && strcmp(*argv, PH_KEEPER_NAME) == 0)
        return ph_keeper_main();
    fill_standard_descriptors();
    signal(SIGPIPE, SIG_IGN);
    int status = dispatch(argc - 1, argv + 1);
    /* A reader that has left has all that it wanted, but a full disk has lost some. */
    if ((fflush(stdout) == 0 && !ferror(stdout)) || reader_has_left())
        return status;
    ph_cli_error("cannot write all of the output");
    return status ? status : PH_EXIT_FAILED;
}
