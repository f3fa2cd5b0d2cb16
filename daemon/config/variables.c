#include "daemon/config/variables.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/config/secrets.h"
#include "daemon/util/limits.h"
#include "daemon/util/text_file.h"

size_t ph_variable_name_length(const char *at)
{
    size_t length = 0;
    while (at[length] == '_' || (length ? isalnum : isalpha)((unsigned char)at[length]))
        length++;
    return length;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, " \t");
}

/* ---- The env_file ---- */

/* Returns what follows the closing quote, or NULL if there is none. */
static const char *read_quoted(const char *at, struct ph_buffer *value)
{
    char quote = *at++;
    for (; *at != quote; at++) {
        if (!*at)
            return NULL;
        bool escape = quote == '"' && *at == '\\' && at[1] && strchr("\"\\$n", at[1]);
        at += escape;
        ph_buffer_add(value, escape && *at == 'n' ? "\n" : at, 1);
    }
    return at + 1;
}

static const char *read_bare(const char *at, struct ph_buffer *value)
{
    const char *end = at;
    for (const char *next = at;
         *next && *next != '\n' && !(*next == '#' && isblank((unsigned char)next[-1])); next++)
        if (!isblank((unsigned char)*next))
            end = next + 1;
    ph_buffer_add(value, at, (size_t)(end - at));
    return end;
}

/* Returns the end of the assignment at `at`, or NULL if it is not one. */
static const char *read_assignment(struct ph_variables *variables, const char *at)
{
    if (strncmp(at, "export ", strlen("export ")) == 0)
        at = skip_blanks(at + strlen("export "));
    size_t length = ph_variable_name_length(at);
    const char *name = ph_arena_copy(&variables->arena, at, length);
    at = skip_blanks(at + length);
    if (!length || *at != '=')
        return NULL;
    at = skip_blanks(at + 1);
    struct ph_buffer value = {0};
    at = *at == '"' || *at == '\'' ? read_quoted(at, &value) : read_bare(at, &value);
    ph_table_set(&variables->from_file, name,
                 ph_arena_copy(&variables->arena, value.bytes, value.size));
    ph_secrets_consider(name, ph_table_get(&variables->from_file, name), false);
    ph_buffer_free(&value);
    return at && strchr("#\n", *skip_blanks(at)) ? at : NULL;
}

void ph_variables_read(struct ph_variables *variables, const char *path,
                       struct ph_config_errors *errors, unsigned line)
{
    struct ph_buffer text = {0};
    struct ph_problem problem;
    bool readable = ph_text_read(path, &text, &problem);
    if (!readable)
        ph_config_error(errors, line, "%s", problem.text);
    unsigned number = 1;
    for (const char *at = readable ? text.bytes : ""; *(at = skip_blanks(at));) {
        const char *end = strchr("#\n", *at) ? at : read_assignment(variables, at);
        if (!end)
            ph_config_error(errors, line, "%s:%u: write NAME=value, and close any quotes", path,
                            number);
        end = strchrnul(end ? end : at, '\n');
        for (end += *end == '\n'; at < end; at++)
            number += *at == '\n';
    }
    ph_buffer_free(&text);
}

/* ---- Expanding ---- */

const char *ph_variables_use(struct ph_variables *variables, const char *name)
{
    const char *value = getenv(name);
    if (!value)
        value = ph_table_get(&variables->from_file, name);
    if (value && !ph_table_get(&variables->used, name)) {
        ph_table_set(&variables->used, ph_arena_text(&variables->arena, name), value);
        ph_secrets_consider(name, value, true);
        if (variables->warnings)
            ph_secrets_warn_if_short(name, value, variables->warnings);
    }
    return value;
}

struct expansion {
    struct ph_variables *variables;
    struct ph_config_errors *errors;
    unsigned line;
    struct ph_buffer out;
    bool failed;
};

/* The brace that closes a reference, past those of any references inside it; or NULL. */
static const char *closing_brace(const char *at, const char *end)
{
    for (unsigned open = 0; at < end; at++) {
        open += *at == '{';
        if (*at == '}' && !open--)
            return at;
    }
    return NULL;
}

static void add_value(struct expansion *expansion, const char *value)
{
    struct ph_variables *variables = expansion->variables;
    bool was_over = variables->expanded_bytes > PH_MAX_EXPANDED_BYTES;
    if (!was_over && (variables->expanded_bytes += strlen(value)) <= PH_MAX_EXPANDED_BYTES) {
        ph_buffer_text(&expansion->out, value);
        return;
    }
    if (!was_over)
        ph_config_error(expansion->errors, expansion->line,
                        "with its variables expanded, the config is over the limit of %d MiB",
                        PH_MAX_EXPANDED_BYTES / PH_MIB);
    expansion->failed = true;
}

static void expand(struct expansion *expansion, const char *at, const char *end, unsigned depth);

/* Expands the reference whose name is at `at`, and returns what follows it. */
static const char *expand_reference(struct expansion *expansion, const char *at, const char *end,
                                    unsigned depth)
{
    struct ph_variables *variables = expansion->variables;
    size_t length = ph_variable_name_length(at);
    const char *close = closing_brace(at, end);
    bool has_default = strncmp(at + length, ":-", 2) == 0;
    if (!close || !length || (!has_default && at + length != close) || depth == PH_MAX_DEPTH) {
        ph_config_error(
            expansion->errors, expansion->line,
            "write a variable as `${NAME}` or `${NAME:-default}`, and a plain `${` as `$${`");
        expansion->failed = true;
        return end;
    }
    const char *name = ph_arena_copy(&variables->arena, at, length);
    const char *value = ph_variables_use(variables, name);
    if (has_default && (!value || !*value)) {
        expand(expansion, at + length + 2, close, depth + 1);
    } else if (value) {
        add_value(expansion, value);
    } else {
        ph_config_error(expansion->errors, expansion->line,
                        "the variable %s is not set: set it in the environment or the env_file, or "
                        "write `${%s:-default}`",
                        name, name);
        expansion->failed = true;
    }
    return close + 1;
}

static void expand(struct expansion *expansion, const char *at, const char *end, unsigned depth)
{
    for (const char *open; (open = memmem(at, (size_t)(end - at), "${", 2));) {
        ph_buffer_add(&expansion->out, at, (size_t)(open - at));
        bool escaped = open > at && open[-1] == '$';
        at = escaped ? open + 1 : expand_reference(expansion, open + 2, end, depth);
    }
    ph_buffer_add(&expansion->out, at, (size_t)(end - at));
}

const char *ph_variables_expand(struct ph_variables *variables, const char *text,
                                struct ph_arena *arena, struct ph_config_errors *errors,
                                unsigned line)
{
    struct expansion expansion = {.variables = variables, .errors = errors, .line = line};
    expand(&expansion, text, text + strlen(text), 0);
    const char *result = expansion.failed ? NULL : ph_arena_text(arena, expansion.out.bytes);
    ph_buffer_free(&expansion.out);
    return result;
}

void ph_variables_free(struct ph_variables *variables)
{
    ph_table_free(&variables->from_file);
    ph_table_free(&variables->used);
    ph_arena_free(&variables->arena);
}
