#include "cli/program.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cli/node.h"
#include "daemon/kinds/handover.h"
#include "daemon/log/mask.h"
#include "daemon/time/duration.h"
#include "daemon/util/text_file.h"
#include "loop/files.h"

bool ph_cli_is_page(const struct ph_js_options *program)
{
    return ph_page_named(program->file) || program->html || (program->clicks && program->clicks[0]);
}

int ph_cli_program(const struct ph_cli *cli, struct ph_js_options *program,
                   const struct ph_mode **mode)
{
    static char *input;
    bool reads_input = !cli->eval && strcmp(cli->operands[0], "-") == 0;
    if (cli->source_name && (!reads_input || !*cli->source_name))
        return ph_cli_error("--source-name takes a file's name, and goes with - as the program");
    *program = (struct ph_js_options){
        .file = cli->eval          ? "[eval]"
                : !reads_input     ? cli->operands[0]
                : cli->source_name ? cli->source_name
                                   : "[stdin]",
        .source = cli->eval,
        .args = cli->args,
        .html = cli->html,
        .clicks = cli->clicks,
        .preloads = cli->preloads,
        .polyfill = cli->polyfill,
    };
    bool page = ph_cli_is_page(program);
    *mode = cli->mode ? cli->mode : page ? &ph_mode_browser : NULL;
    if (page && *mode != &ph_mode_browser)
        return ph_cli_error("a page, --html and --click need --mode browser");

    if (reads_input) {
        int64_t size = ph_file_read_rest(&ph_world_real, STDIN_FILENO, &input);
        if (size < 0)
            return ph_cli_error("cannot read standard input: %s", strerror((int)-size));
        program->source = input;
    } else if (!program->source && !ph_job_is_handed_over() && !ph_cli_is_node() &&
               access(program->file, R_OK) != 0) {
        return ph_cli_error("cannot read %s: %s", program->file, strerror(errno));
    }
    return 0;
}

int ph_cli_duration(const char *option, const char *text, uint64_t *duration)
{
    struct ph_problem problem;
    if (!text || ph_duration_parse(text, duration, &problem))
        return 0;
    return ph_cli_error("%s: %s", option, problem.text);
}

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return a && b && stat(a, &first) == 0 && stat(b, &second) == 0 &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static char *without_secrets(const char *text, size_t *size)
{
    struct ph_buffer masked = {0};
    ph_buffer_text(&masked, "");
    ph_mask(&masked, text, *size, false);
    if (masked.failed)
        ph_out_of_memory();
    *size = masked.size;
    return masked.bytes;
}

int ph_cli_trace(const struct ph_cli *cli, const struct ph_trace_format **format, int *fd)
{
    *format = cli->trace ? ph_trace_format_for(cli->trace) : NULL;
    *fd = STDOUT_FILENO;
    ph_trace_mask = without_secrets;
    if (cli->trace && !*format)
        return ph_cli_error("--trace takes OUT.json, OUT.html or -, not '%s'", cli->trace);
    if (is_same_file(cli->trace, cli->operands[0]) || is_same_file(cli->trace, cli->html))
        return ph_cli_error("--trace would overwrite the program, %s", cli->trace);
    if (*format && *format != &ph_trace_text &&
        (*fd = open(cli->trace, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) < 0)
        return ph_cli_error("cannot write %s: %s", cli->trace, strerror(errno));
    return 0;
}
