/* phased ctl */
#include <stdio.h>
#include <string.h>

#include "cli/config.h"
#include "daemon/control/client.h"
#include "daemon/util/suggest.h"

/* Each takes the request, with its `command` and `job` set, and returns the exit status. */

static int ask(const struct ph_cli *cli, json_t *request)
{
    return ph_control_ask(cli->operands[0], request);
}

static int show_status(const struct ph_cli *cli, json_t *request)
{
    if (!cli->json)
        json_object_set_new(request, "command", json_string("table"));
    return ask(cli, request);
}

static int run(const struct ph_cli *cli, json_t *request)
{
    json_object_set_new(request, "command", json_string("run"));
    if (cli->trace)
        json_object_set_new(request, "args", ph_cli_script_options(cli));
    return ask(cli, request);
}

static int trace(const struct ph_cli *cli, json_t *request)
{
    struct ph_cli traced = *cli;
    traced.trace = cli->trace ? cli->trace : "-";
    return run(&traced, request);
}

static const struct action {
    const char *name;
    enum { NO_JOB, JOB, ANY_JOB } takes;
    int (*run)(const struct ph_cli *cli, json_t *request);
    const char *help;
} actions[] = {
    {"status", NO_JOB, show_status, "show each job's state, last result and next run"},
    {"run", JOB, run, "run the job in the service, and show its output"},
    {"trace", JOB, trace, "the same, and record its callbacks"},
    {"history", ANY_JOB, ph_ctl_history, "list past runs, newest first"},
    {"logs", JOB, ph_ctl_logs, "show the output of its last run"},
    {"pause", JOB, ask, "start none of its runs, and stop it if it is a service"},
    {"resume", JOB, ask, "undo a pause"},
    {"restart", JOB, ask, "stop its run, and start another"},
    {"kill", JOB, ask, "end its run, which has then failed"},
    {"open", NO_JOB, ask, "print a link that signs in to the dashboard"},
    {"reload", NO_JOB, ask, "read the config again; one with a mistake changes nothing"},
    {"stop", NO_JOB, ask, "stop the service, and return when it is done"},
};

static const char *const job_usages[] = {[NO_JOB] = "", [JOB] = " JOB", [ANY_JOB] = " [JOB]"};

static const struct action *action_named(const char *word)
{
    for (size_t i = 0; i < PH_COUNT(actions); i++)
        if (strcmp(word, actions[i].name) == 0)
            return &actions[i];
    return NULL;
}

bool ph_ctl_has_action(const char *word)
{
    return action_named(word) != NULL;
}

void ph_ctl_explain(void)
{
    enum { COLUMN = 17 };
    puts("\nActions:");
    for (size_t i = 0; i < PH_COUNT(actions); i++) {
        int width = printf("  %s%s", actions[i].name, job_usages[actions[i].takes]);
        printf("%*s%s\n", COLUMN - width, "", actions[i].help);
    }
}

static int act(const struct ph_cli *cli, const struct action *action)
{
    const char *job = cli->operands[2];
    if ((job ? action->takes == NO_JOB || cli->operands[3] : action->takes == JOB) ||
        (cli->trace && action->run != run && action->run != trace))
        return ph_cli_error("usage: phased ctl CONFIG %s%s", action->name,
                            job_usages[action->takes]);
    if ((cli->run_id || cli->follow) && action->run != ph_ctl_logs)
        return ph_cli_error("--run and -f are for `phased ctl CONFIG logs JOB`");
    if (cli->limit && action->run != ph_ctl_history)
        return ph_cli_error("--limit is for `phased ctl CONFIG history`");
    json_t *request = json_pack("{s:s, s:s*}", "command", action->name, "job", job);
    int status = request && (!job || json_object_get(request, "job"))
                     ? action->run(cli, request)
                     : ph_cli_error("a job's name is UTF-8");
    json_decref(request);
    return status;
}

int ph_command_ctl(const struct ph_cli *cli)
{
    ph_buffer_out_of_memory = ph_out_of_memory;
    const char *word = cli->operands[1] ? cli->operands[1] : "";
    if (action_named(word))
        return act(cli, action_named(word));
    if (action_named(cli->operands[0]))
        return ph_cli_error("the config comes first: phased ctl %s %s",
                            ph_config_named(word) ? word : "CONFIG", cli->operands[0]);
    struct ph_suggestion suggestion = ph_suggestion_for(word, strlen(word));
    for (size_t i = 0; i < PH_COUNT(actions); i++)
        ph_suggestion_offer(&suggestion, actions[i].name);
    if (suggestion.best)
        return ph_cli_error("ctl has no action '%s'; did you mean '%s'?", word, suggestion.best);
    return ph_cli_error(
        "after the config, ctl takes status or another action; see 'phased ctl --help'");
}
