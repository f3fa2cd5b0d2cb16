/* phased run */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/config.h"
#include "js/program.h"
#include "loop/files.h"

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

static void exit_at_once(struct ph_js *js, int code)
{
    (void)js;
    _exit(code);
}

int ph_command_run(const struct ph_cli *cli)
{
    if (ph_cli_names_config(cli))
        return ph_cli_run_config(cli);
    struct ph_js_options options = {
        .file = cli->eval ? "[eval]" : cli->operands[0],
        .source = cli->eval,
        .args = cli->args,
        .html = cli->html,
        .clicks = cli->clicks,
        .polyfill = cli->polyfill,
        .exit = exit_at_once,
    };
    bool page = has_extension(options.file, "html") || has_extension(options.file, "htm") ||
                cli->html || cli->clicks[0];
    const struct ph_mode *mode = cli->mode ? cli->mode : page ? &ph_mode_browser : &ph_mode_node;
    if (page && mode != &ph_mode_browser)
        return ph_cli_error("a page, --html and --click need --mode browser");
    if (ph_cli_inherit_job(&options, &mode))
        return PH_EXIT_USAGE;

    char *input = NULL;
    if (strcmp(options.file, "-") == 0) {
        int64_t size = ph_file_read_rest(&ph_world_real, STDIN_FILENO, &input);
        if (size < 0)
            return ph_cli_error("cannot read standard input: %s", strerror((int)-size));
        options.file = "[stdin]";
        options.source = input;
    } else if (!options.source && access(options.file, R_OK) != 0) {
        return ph_cli_error("cannot read %s: %s", options.file, strerror(errno));
    }

    struct ph_loop *loop = NULL;
    int error = ph_loop_new(mode, &loop);
    int status =
        error ? ph_cli_error("cannot start: %s", strerror(-error)) : ph_program_run(loop, &options);
    ph_loop_free(loop);
    free(input);
    return status;
}
