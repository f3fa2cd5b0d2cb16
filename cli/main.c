/* Picks the command. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/config.h"
#include "cli/sealed.h"
#include "daemon/suggest.h"
#include "loop/list.h"

static const struct ph_command commands[] = {
    {"run", PH_RUN, ph_command_run, "FILE|-|-e CODE [-- ARG...]",
     "Run a script or a page, or each job of a config once",
     "phased run --mode node10 examples/order.js"},
    {"compare", PH_COMPARE, ph_command_compare, "FILE|-|-e CODE|CONFIG --job NAME",
     "Run it in each mode, and say why the orders differ", "phased compare examples/order.js"},
    {"explore", PH_EXPLORE, ph_command_explore, "FILE|-|-e CODE|CONFIG --job NAME",
     "List the outcomes that the mode's rules allow", "phased explore examples/race.js"},
    {"serve", PH_SERVE, ph_command_serve, "CONFIG", "Run a config's jobs as a service",
     "phased serve examples/service.yaml"},
    {"check", PH_CHECK, ph_command_check, "CONFIG",
     "Find a config's mistakes, or list its jobs' next runs",
     "phased check examples/service.yaml --next 5"},
    {"ctl", PH_CTL, ph_command_ctl, "CONFIG status|run JOB|trace JOB|reload|stop",
     "Talk to the service that runs a config", "phased ctl examples/service.yaml status"},
};

static void print_help(FILE *out)
{
    fputs("Usage: phased COMMAND [OPTION...]\n"
          "       phased FILE [ARG...]\n\n"
          "Runs JavaScript on Node's event loop, Node 10's or a browser's.\n\nCommands:\n",
          out);
    for (size_t i = 0; i < PH_COUNT(commands); i++)
        fprintf(out, "  %-9s%s\n", commands[i].name, commands[i].summary);
    fputs("\n'phased COMMAND --help' lists a command's options, with an example.\n", out);
}

static int run_command(const struct ph_command *command, bool implied, int argc, char **argv)
{
    struct ph_cli cli = {0};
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

int main(int argc, char **argv)
{
    fill_standard_descriptors();
    signal(SIGPIPE, SIG_IGN);
    const char *word = argv[1];
    if (argc < 2) {
        print_help(stderr);
        return PH_EXIT_USAGE;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return 0;
    }
    if (strcmp(word, "--version") == 0 || strcmp(word, "-v") == 0) {
        puts(PACKAGE_STRING);
        return 0;
    }

    struct ph_suggestion suggestion = ph_suggestion_for(word, strlen(word));
    for (size_t i = 0; i < PH_COUNT(commands); i++) {
        if (strcmp(word, commands[i].name) == 0)
            return run_command(&commands[i], false, argc - 2, argv + 2);
        ph_suggestion_offer(&suggestion, commands[i].name);
    }
    if (suggestion.best && access(word, F_OK) != 0)
        return ph_cli_error("'%s' is neither a command nor a file; did you mean '%s'?", word,
                            suggestion.best);
    return run_command(&commands[0], true, argc - 1, argv + 1);
}
