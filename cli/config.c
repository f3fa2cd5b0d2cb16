#include "cli/config.h"

#include <stdio.h>

#include "daemon/once.h"

struct ph_config *ph_cli_config(const struct ph_cli *cli)
{
    if (cli->eval) {
        ph_cli_error("--job needs a config");
        return NULL;
    }
    if (cli->operands[1] || cli->args[0]) {
        ph_cli_error("%s takes one config, and '%s' is one word too many", cli->command,
                     cli->operands[1] ? cli->operands[1] : cli->args[0]);
        return NULL;
    }
    struct ph_buffer report = {0};
    struct ph_config *config = ph_config_load(cli->operands[0], cli->mode, &report);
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
    const struct ph_spec *spec = ph_job_inherit(program, &problem);
    if (!spec)
        return ph_cli_error("%s", problem.text);
    *mode = spec->mode;
    return 0;
}

int ph_cli_run_config(const struct ph_cli *cli)
{
    if (cli->html || cli->clicks[0] || cli->polyfill)
        return ph_cli_error(
            "a config's jobs take `html`, `click` and `polyfill` as keys, not as options");
    struct ph_config *config = ph_cli_config(cli);
    const struct ph_spec *only = config && cli->job ? ph_cli_job(cli, config) : NULL;
    int status = !config || (cli->job && !only) ? PH_EXIT_USAGE : ph_run_once(config, only, NULL);
    ph_config_drop(config);
    return status;
}
