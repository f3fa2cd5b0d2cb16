#include "cli/node.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "js/node/process/flags.h"
#include "loop/list.h"

#define AS_NODE "PHASED_AS_NODE"

/* `ours` is the option of `run` that does the same. js/node/process/flags.js acts on the others. */
static const struct flag {
    char name[32];
    bool has_value;
    char ours[12];
} flags[] = {
    {"-e", true, "-e"},
    {"--eval", true, "-e"},
    {"-p", true, "-e"},
    {"-pe", true, "-e"},
    {"--print", true, "-e"},
    {"-r", true, "--require"},
    {"--require", true, "--require"},
    {"--mode", true, "--mode"},
    {"--import", true, ""},
    {"--input-type", true, ""},
    {"--env-file", true, ""},
    {"--disable-warning", true, ""},
    {"--max-http-header-size", true, ""},
    {"--no-warnings", false, ""},
    {"--no-deprecation", false, ""},
    {"--throw-deprecation", false, ""},
    {"--trace-deprecation", false, ""},
    {"--trace-warnings", false, ""},
    {"--enable-source-maps", false, ""},
    {"--expose-gc", false, ""},
    /* These tune V8, or turn on what is always on here. */
    {"--max-old-space-size", false, ""},
    {"--max-semi-space-size", false, ""},
    {"--stack-size", false, ""},
    {"--harmony", false, ""},
    {"--experimental-detect-module", false, ""},
    {"--experimental-require-module", false, ""},
    {"--experimental-strip-types", false, ""},
    {"--experimental-transform-types", false, ""},
};

/* Node takes `_` for `-`. */
static const struct flag *flag_named(const char *word)
{
    char name[sizeof(flags->name)] = "";
    size_t size = strcspn(word, "=");
    if (*word != '-' || size >= sizeof(name))
        return NULL;
    for (size_t i = 0; i < size; i++)
        name[i] = (char)(word[i] == '_' ? '-' : word[i]);
    for (size_t i = 0; i < PH_COUNT(flags); i++)
        if (strcmp(name, flags[i].name) == 0)
            return &flags[i];
    return NULL;
}

bool ph_cli_is_node_option(const char *word)
{
    const struct flag *flag = flag_named(word);
    return flag && strcmp(flag->name, flag->ours) != 0;
}

bool ph_cli_is_node(void)
{
    static bool told;
    if (getenv(AS_NODE))
        told = unsetenv(AS_NODE) == 0;
    return told || strcmp(program_invocation_short_name, "node") == 0;
}

static bool is_one_of(const char *word, const char *first, const char *second)
{
    return word && (strcmp(word, first) == 0 || strcmp(word, second) == 0);
}

char **ph_cli_from_node(int *count, char **words)
{
    static char **list, *version[] = {"-p", "process.version", NULL};
    /* `--eval=CODE` becomes two words, and `-` and `--` may be added. Then come those that are
     * kept. */
    size_t room = 2 * (size_t)*count + 3;
    if (!(list = calloc(2 * room, sizeof(char *))))
        return NULL;
    char **out = list, **kept = ph_node_flags = list + room;
    bool evaluates = false, is_node = ph_cli_is_node();
    if (is_node && is_one_of(*words, "-v", "--version"))
        words = version;
    for (const struct flag *flag; *words && (flag = flag_named(*words));) {
        char *word = *kept++ = *words++, *value = strchr(word, '=');
        if (is_one_of(word, "-p", "--print") && is_one_of(*words, "-e", "--eval"))
            continue;
        if (value)
            value++;
        else if (flag->has_value && *words)
            value = *kept++ = *words++;
        evaluates |= strcmp(flag->ours, "-e") == 0;
        if (*flag->ours)
            *out++ = (char *)flag->ours;
        if (*flag->ours && value)
            *out++ = value;
    }
    /* An option that is not known goes on as it is, to be refused by name. */
    if (is_node && !(*words && (*words)[0] == '-' && (*words)[1])) {
        *out++ = "--";
        if (!*words && !evaluates)
            *out++ = "-";
    }
    while (*words)
        *out++ = *words++;
    *count = (int)(out - list);
    return list;
}
