#include "daemon/config/yaml_errors.h"

#include <stdbool.h>
#include <string.h>

#include "loop/list.h"

#define QUOTE_IT "put the value in quotes, or after `|` on lines of its own"

/* By words of libyaml's context or problem. The first that fits is given. */
static const struct {
    const char *words, *fix;
} fixes[] = {
    {"an alias", "put a value that begins with `*` in quotes, as in \"*/5 * * * *\""},
    {"cannot start any token", "put a value that begins with `@`, `%` or a backtick in quotes"},
    {"mapping values are not allowed", "check the indentation; if the value holds `: `, " QUOTE_IT},
    {"unknown escape", "write `\\\\` for a backslash, or use single quotes"},
    {"a quoted scalar", "close the quotes"},
    {"a flow", "close the bracket, and put quotes around values in it that hold `${`, `,` or `: `"},
    {"a simple key", "write `key: value`, with a space after the colon"},
    {"a block", "line it up with its neighbours; if text follows a closing quote, " QUOTE_IT},
};

static const char *line_at(const char *text, size_t line)
{
    for (const char *end; line && (end = strchr(text, '\n')); line--)
        text = end + 1;
    return text;
}

static unsigned line_of(const char *text, const char *place)
{
    unsigned line = 1;
    for (; text < place && *text; text++)
        line += *text == '\n';
    return line;
}

/* Looks above `end` for what text from elsewhere brings, which libyaml trips over further down. */
static bool explain_foreign(const char *text, const char *end, struct ph_config_errors *errors)
{
    static const char *const marks[][2] = {
        {"```", "this is Markdown's fence around the config: remove it"},
        {"//", "a comment begins with `#`, in JSON too"},
    };
    const char *first = text + strspn(text, " \n{");
    for (size_t i = 0; i < PH_COUNT(marks); i++) {
        if (strncmp(first, marks[i][0], strlen(marks[i][0])) == 0) {
            ph_config_error(errors, line_of(text, first), "%s", marks[i][1]);
            return true;
        }
    }
    const char *odd = strstr(text, ":" PH_NO_BREAK_SPACE);
    if (odd && odd < end)
        ph_config_error(errors, line_of(text, odd),
                        "write `key: value`, with a space after the colon");
    return odd && odd < end;
}

void ph_yaml_explain(const yaml_parser_t *yaml, const char *text, struct ph_config_errors *errors)
{
    if (!yaml->problem) {
        ph_config_error(errors, 1, "there is not enough memory to read this");
        return;
    }
    if (yaml->error == YAML_READER_ERROR) {
        ph_config_error(errors, line_of(text, text + yaml->problem_offset),
                        "%s: save the file as UTF-8, without control characters", yaml->problem);
        return;
    }
    const char *context = yaml->context ? yaml->context : "";
    const char *start = line_at(text, yaml->problem_mark.line);
    unsigned line = (unsigned)yaml->problem_mark.line + 1;
    if (explain_foreign(text, strchrnul(start, '\n'), errors))
        return;
    size_t indent = strspn(start, " \t");
    if (yaml->problem_mark.column < indent && memchr(start, '\t', indent)) {
        ph_config_error(errors, line, "a tab is used to indent: YAML needs spaces");
        return;
    }
    /* These are noticed lines after they were made. */
    if (strstr(context, "a quoted scalar") || strstr(context, "a simple key") ||
        (strstr(context, "a flow") && !*start))
        line = (unsigned)yaml->context_mark.line + 1;
    const char *fix = "check the YAML here";
    for (size_t i = PH_COUNT(fixes); i--;)
        if (strstr(context, fixes[i].words) || strstr(yaml->problem, fixes[i].words))
            fix = fixes[i].fix;
    ph_config_error(errors, line, "%s%s%s: %s", yaml->problem, *context ? " " : "", context, fix);
}
