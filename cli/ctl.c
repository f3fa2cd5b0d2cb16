/* phased ctl */
#include <stdio.h>
#include <string.h>

#include "cli/config.h"
#include "daemon/control.h"
#include "daemon/status.h"
#include "daemon/suggest.h"

/* Each takes the request, with its `command` and `job` set, and returns the exit status. */

static int ask(const struct ph_cli *cli, json_t *request)
{
    return ph_control_ask(cli->operands[0], request, NULL);
}

static int show_status(const struct ph_cli *cli, json_t *request)
{
    struct ph_buffer answer = {0}, table = {0};
    int status = ph_control_ask(cli->operands[0], request, cli->json ? NULL : &answer);
    if (answer.size) {
        json_t *parsed = json_loadb(answer.bytes, answer.size, 0, NULL);
        ph_status_tabulate(parsed, &table);
        fputs(table.bytes, stdout);
        json_decref(parsed);
    }
    ph_buffer_free(&table);
    ph_buffer_free(&answer);
    return status;
}

static int trace(const struct ph_cli *cli, json_t *request)
{
    struct ph_cli traced = *cli;
    traced.trace = cli->trace ? cli->trace : "-";
    json_object_set_new(request, "command", json_string("run"));
    json_object_set_new(request, "args", ph_cli_script_options(&traced));
    return ask(cli, request);
}

static const struct action {
    const char *name;
    bool takes_job;
    int (*run)(const struct ph_cli *cli, json_t *request);
} actions[] = {
    {"status", false, show_status}, {"run", true, ask},   {"trace", true, trace},
    {"reload", false, ask},         {"stop", false, ask},
};

static int act(const struct ph_cli *cli, const struct action *action)
{
    const char *job = cli->operands[2];
    if (action->takes_job ? !job || cli->operands[3] : job != NULL)
        return ph_cli_error("usage: phased ctl CONFIG %s%s", action->name,
                            action->takes_job ? " JOB" : "");
    json_t *request = json_pack("{s:s, s:s*}", "command", action->name, "job", job);
    int status = request && (!job || json_object_get(request, "job"))
                     ? action->run(cli, request)
                     : ph_cli_error("a job's name is UTF-8");
    json_decref(request);
    return status;
}

int ph_command_ctl(const struct ph_cli *cli)
{
    const char *word = cli->operands[1] ? cli->operands[1] : "";
    struct ph_suggestion suggestion = ph_suggestion_for(word, strlen(word));
    for (size_t i = 0; i < PH_COUNT(actions); i++) {
        if (strcmp(word, actions[i].name) == 0)
            return act(cli, &actions[i]);
        ph_suggestion_offer(&suggestion, actions[i].name);
    }
    if (suggestion.best)
        return ph_cli_error("ctl has no action '%s'; did you mean '%s'?", word, suggestion.best);
    return ph_cli_error("ctl takes a config and then an action, as in 'phased ctl jobs.yaml "
                        "status'; see 'phased ctl --help'");
}
