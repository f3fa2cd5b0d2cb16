#include "cli/config.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/program.h"
#include "daemon/config/load.h"
#include "daemon/kinds/kinds.h"
#include "daemon/once.h"
#include "daemon/util/text_file.h"
#include "js/modules/typescript/esbuild.h"

struct ph_config *ph_cli_config(const struct ph_cli *cli)
{
    ph_buffer_out_of_memory = ph_out_of_memory;
    if (cli->eval) {
        ph_cli_error("--job needs a config");
        return NULL;
    }
    if (cli->operands[1] || cli->args[0]) {
        ph_cli_error("%s takes one config, and '%s' is one word too many", cli->command,
                     cli->operands[1] ? cli->operands[1] : cli->args[0]);
        return NULL;
    }
    if (cli->preloads[0]) {
        ph_cli_error("--require is for a program; a job's script can import the module itself");
        return NULL;
    }
    const char *path = cli->operands[0];
    if (ph_page_named(path) || ph_has_extension(path, "js") || ph_has_extension(path, "mjs") ||
        ph_has_extension(path, "cjs") || ph_esbuild_is_needed(path)) {
        ph_cli_error(
            "%s takes a YAML or JSON config, and %s is a program: name it in a job's `file`",
            cli->job ? "--job" : cli->command, path);
        return NULL;
    }
    struct ph_buffer report = {0};
    struct ph_config *config = ph_config_load(path, ph_job_kinds, cli->mode, &report);
    if (!config)
        fputs(report.bytes, stderr);
    ph_buffer_free(&report);
    return config;
}

const struct ph_spec *ph_cli_job(const struct ph_cli *cli, const struct ph_config *config)
{
    struct ph_problem problem;
    const struct ph_spec *spec = ph_config_job(config, cli->job, &problem);
    if (!spec)
        ph_cli_error("%s", problem.text);
    return spec;
}

bool ph_cli_names_config(const struct ph_cli *cli)
{
    return !ph_job_is_handed_over() &&
           (cli->job || (!cli->eval && ph_config_named(cli->operands[0])));
}

int ph_cli_inherit_job(struct ph_js_options *program, const struct ph_mode **mode)
{
    if (!ph_job_is_handed_over())
        return 0;
    struct ph_problem problem;
    return (*mode = ph_job_inherit(program, &problem)) ? 0 : ph_cli_error("%s", problem.text);
}

json_t *ph_cli_script_options(const struct ph_cli *cli)
{
    json_t *args = ph_must(json_array());
    if (cli->clock) {
        json_array_append_new(args, json_string("--clock"));
        json_array_append_new(args, json_string_nocheck(cli->clock));
    }
    if (cli->trace) {
        bool relative = *cli->trace != '/' && strcmp(cli->trace, "-") != 0;
        char *here = relative ? getcwd(NULL, 0) : NULL;
        char *option = ph_format("--trace=%s%s%s", here ? here : "", here ? "/" : "", cli->trace);
        json_array_append_new(args, json_string_nocheck(option));
        free(option);
        free(here);
    }
    return args;
}

static int run_jobs(const struct ph_cli *cli, struct ph_config *config)
{
    const struct ph_spec *only = cli->job ? ph_cli_job(cli, config) : NULL;
    if (cli->job && !only)
        return PH_EXIT_USAGE;
    const struct ph_spec *traced = only ? only : config->count == 1 ? config->specs : NULL;
    if (cli->trace && (!traced || !traced->kind->is_script))
        return ph_cli_error("--trace needs one job with a `script` or `file`; name it with --job");
    for (size_t i = 0; i < config->count; i++)
        if (ph_cli_duration("--timeout", cli->timeout, &config->specs[i].timeout))
            return PH_EXIT_USAGE;
    if (!only)
        fputs(config->warnings, stderr);
    json_t *args = ph_cli_script_options(cli);
    int status = ph_run_once(config, only, json_array_size(args) ? args : NULL);
    json_decref(args);
    return status;
}

int ph_cli_run_config(const struct ph_cli *cli)
{
    const char *path = cli->operands[0];
    if (cli->implied && path)
        return ph_cli_error("%s is a config, so say what to do with it:\n"
                            "  phased serve %s    runs its jobs on their schedules\n"
                            "  phased check %s    finds its mistakes, and runs nothing\n"
                            "  phased run %s      runs each job once, now",
                            path, path, path, path);
    if (cli->html || cli->clicks[0] || cli->polyfill)
        return ph_cli_error(
            "a config's jobs take `html`, `click` and `polyfill` as keys, not as options");
    struct ph_config *config = ph_cli_config(cli);
    int status = config ? run_jobs(cli, config) : PH_EXIT_USAGE;
    ph_config_drop(config);
    return status;
}
