#include "cli/cron_command.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/util/memory.h"

enum { MAX_PART = 40 };

void ph_cron_name_part(struct ph_buffer *name, const char *text)
{
    const char *slash = strrchr(text, '/');
    size_t count = 0;
    for (text = slash ? slash + 1 : text; *text && count < MAX_PART; text++) {
        if (isalnum((unsigned char)*text) || (count && strchr("._-", *text))) {
            ph_buffer_add(name, text, 1);
            count++;
        }
    }
}

/* `words` has a space before and after each. */
static bool is_among(const char *word, const char *words)
{
    const char *slash = strrchr(word, '/');
    char *spaced = ph_format(" %s ", slash ? slash + 1 : word);
    bool found = strstr(words, spaced);
    free(spaced);
    return found;
}

/* The word of a simple command that says most, or NULL if it only prepares for another. */
static const char *subject_of(char *command)
{
    static const char guards[] = " test [ [[ if fi cd command sleep . source perl umask export"
                                 " true false cat sed tail ";
    static const char wrappers[] = " then else { } exec env nice ionice nohup timeout chronic flock"
                                   " run-parts sh bash php python python3 node ruby ";
    char *rest = NULL;
    for (char *word; (word = strtok_r(rest ? NULL : command, " \t()", &rest));) {
        if (is_among(word, guards) || strpbrk(word, "<>") || strstr(word, "=$"))
            break;
        if (!is_among(word, wrappers) && *word != '-' && !isdigit((unsigned char)*word) &&
            !strchr(word, '=') && !strstr(word, ".lock"))
            return word;
    }
    return NULL;
}

void ph_cron_command_name(struct ph_buffer *name, const char *command)
{
    size_t before = name->size;
    char *copy = ph_format("%s", command), *rest = NULL;
    for (char *part; name->size == before && (part = strtok_r(rest ? NULL : copy, ";&|", &rest));) {
        const char *subject = subject_of(part);
        if (subject)
            ph_cron_name_part(name, subject);
    }
    if (name->size == before)
        ph_buffer_text(name, "job");
    free(copy);
}

/* The first of these characters that is neither quoted nor escaped, or NULL. */
static const char *find_unquoted(const char *at, const char *characters)
{
    for (char quote = 0; *at; at++) {
        if (*at == '\\' && quote != '\'' && at[1])
            at++;
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        else if (!quote && strchr(characters, *at))
            return at;
    }
    return NULL;
}

/* `&>` counts, because sh reads it as `&` and then `>`. */
bool ph_cron_command_forks(const char *command)
{
    for (const char *at = command; (at = find_unquoted(at, "<>&|")); at++) {
        if (at[1] == '&')
            at++;
        else if (*at == '&')
            return true;
    }
    return false;
}

bool ph_cron_command_redirects(const char *command)
{
    for (const char *at = command; (at = find_unquoted(at, ">")); at += strspn(at, ">")) {
        bool other_descriptor = at > command && strchr("3456789", at[-1]) &&
                                (at - 1 == command || strchr(" \t)}", at[-2]));
        const char *target = at + strspn(at, "> \t");
        if (!other_descriptor && fnmatch("&[12]*", target, 0) != 0 &&
            fnmatch("/dev/std*", target, 0) != 0)
            return true;
    }
    return false;
}

void ph_cron_command_script(struct ph_buffer *script, const char *command, const char *input)
{
    if (*input) {
        struct ph_buffer end = {0};
        ph_buffer_text(&end, "INPUT");
        for (const char *at = input; (at = strstr(at, end.bytes));)
            while (at[end.size - 1] == end.bytes[end.size - 1])
                ph_buffer_text(&end, "_");
        PH_BUFFER_TEXTS(script, "exec <<'", end.bytes, "'\n", input, end.bytes, "\n");
        ph_buffer_free(&end);
    }
    ph_buffer_text(script, command);
    if (ph_cron_command_forks(command))
        ph_buffer_text(script, "\nset -- $?; wait; exit $1");
}
