/* What becomes a config, or a part of one. */
#include <stdio.h>
#include <string.h>

#include "cli/import.h"
#include "daemon/config/load.h"
#include "daemon/config/shell.h"
#include "daemon/config/variables.h"
#include "daemon/util/text_file.h"
#include "tests/fuzz/parsers/targets.h"

/* Whatever was left out, the rest is a sound config. */
void fuzz_crontab(const char *input, size_t size)
{
    fuzz_write("crontab", input, size);
    ph_must(freopen("imported.yaml", "we", stdout));
    int status = ph_command_import(&(struct ph_cli){
        .operands = (char *[]){"crontab", "crontab", NULL}, .system = size % 4 == 0});
    fflush(stdout);
    struct ph_buffer text = {0};
    bool read = ph_bytes_read("imported.yaml", &text, &(struct ph_problem){0});
    assert(read && (status == PH_EXIT_USAGE) == !text.size);
    if (text.size) {
        struct ph_config *config = fuzz_load_config(text.bytes, text.size);
        assert(config);
        ph_config_drop(config);
    }
    ph_buffer_free(&text);
}

/* Each half is a file. */
void fuzz_includes(const char *input, size_t size)
{
    static const char config[] = "include: [part-*.yaml, part-1.yaml]\nlisten: 1\n"
                                 "defaults: {timeout: 1s}\njobs: {main: {command: date}}";
    const char *form_feed = memchr(input, '\f', size);
    size_t first = form_feed ? (size_t)(form_feed - input) : size;
    size_t second = form_feed ? first + 1 : size;
    fuzz_write("part-1.yaml", input, first);
    fuzz_write("part-2.yaml", input + second, size - second);
    ph_config_drop(fuzz_load_config(config, strlen(config)));
}

static void check_variable(void *command, const char *name, bool needed)
{
    (void)needed;
    assert(*name && ph_variable_name_length(name) == strlen(name) && strstr(command, name));
}

void fuzz_shell(const char *input, size_t size)
{
    (void)size;
    ph_shell_variables(input, check_variable, (void *)input);
}
