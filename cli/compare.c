/* phased compare */
#include "inspect/compare/compare.h"

#include "cli/simulation.h"

static int choose_modes(const struct ph_cli *cli, bool page, struct ph_comparison *comparison)
{
    const char *names = cli->modes   ? cli->modes
                        : cli->mode  ? cli->mode_name
                        : page       ? "browser"
                        : cli->check ? "node,browser"
                                     : "node,node10,browser";
    for (const char *at = names; *(at += strspn(at, ", "));) {
        char name[32] = "";
        size_t length = strcspn(at, ", ");
        strncat(name, at, length < sizeof(name) ? length : sizeof(name) - 1);
        const struct ph_mode *mode;
        if (ph_cli_mode(name, &mode))
            return PH_EXIT_USAGE;
        if (page && mode != &ph_mode_browser)
            return ph_cli_error("a page, --html and --click need mode browser");
        for (size_t i = 0; i < comparison->count; i++)
            if (comparison->columns[i].mode == mode)
                return ph_cli_error("--modes names %s twice", name);
        comparison->columns[comparison->count++].mode = mode;
        at += length;
    }
    return comparison->count ? 0 : ph_cli_error("--modes takes a list such as node,browser");
}

static int compare(const struct ph_cli *cli, struct ph_comparison *comparison)
{
    if (choose_modes(cli, ph_cli_is_page(comparison->simulation->program), comparison))
        return PH_EXIT_USAGE;
    if (!ph_compare(comparison))
        return ph_interrupted ? 128 + ph_interrupted : ph_cli_error("%s", comparison->refusal);
    (cli->json ? ph_comparison_print_json : ph_comparison_print)(comparison);
    return cli->check && !comparison->same ? PH_EXIT_FAILED : 0;
}

int ph_command_compare(const struct ph_cli *cli)
{
    static struct ph_simulation simulation;
    struct ph_comparison comparison = {
        .simulation = &simulation, .timeout = PH_RUN_TIMEOUT, .searches = !cli->no_search};
    const struct ph_mode *implied;
    if (ph_cli_duration("--timeout", cli->timeout, &comparison.timeout) ||
        ph_cli_seed(cli, &comparison.seed) ||
        ph_cli_trace(cli, &comparison.format, &comparison.trace_fd))
        return PH_EXIT_USAGE;
    if (cli->live && comparison.format && comparison.format != &ph_trace_page)
        return ph_cli_error("with --live each mode runs only once, so --trace must be OUT.html");
    int status = ph_cli_simulate(cli, &simulation, &implied);
    status = status ? status : compare(cli, &comparison);
    ph_comparison_free(&comparison);
    ph_simulation_end(&simulation);
    return status;
}
