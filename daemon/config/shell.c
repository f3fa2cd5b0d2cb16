/* This follows quotes, comments and here-documents, but no grammar: `needed` is a good guess. */
#include "daemon/config/shell.h"

#include <string.h>

#include "daemon/config/variables.h"
#include "daemon/util/limits.h"

struct scan {
    const char *at;
    struct ph_arena arena;
    struct ph_table set;    /* the names that the command gives values */
    struct ph_buffer needs; /* of pointers to names */
    bool sets_any;          /* it runs `.`, `source` or `eval` */
    void (*visit)(void *data, const char *name, bool needed);
    void *data;

    /* A here-document that begins on the next line. */
    const char *delimiter;
    bool delimiter_quoted;
};

/* `words` has spaces between them. */
static bool is_among(const char *word, const char *words)
{
    for (size_t length; (length = strcspn(words += *words == ' ', " ")); words += length)
        if (strncmp(word, words, length) == 0 && !word[length])
            return true;
    return false;
}

static const char *take_name(struct scan *scan)
{
    size_t length = ph_variable_name_length(scan->at);
    scan->at += length;
    return length ? ph_arena_copy(&scan->arena, scan->at - length, length) : NULL;
}

/* From just after a `$`. */
static void read_reference(struct scan *scan, bool expands)
{
    if (*scan->at == '$') {
        scan->at++;
        return;
    }
    bool braced = *scan->at == '{';
    scan->at += braced ? 1 + (scan->at[1] == '#') : 0;
    const char *name = take_name(scan);
    if (!name)
        return;
    scan->visit(scan->data, name, false);
    char operation = scan->at[*scan->at == ':'];
    /* A command that tests for a variable knows that it may be unset. */
    if (braced && operation && strchr("-+=?", operation))
        ph_table_set(&scan->set, name, name);
    else if (expands)
        ph_buffer_add(&scan->needs, &name, sizeof(name));
}

/* Text in which quotes mean nothing. */
static void read_flat(struct scan *scan, const char *end, bool expands)
{
    for (char before = 0; scan->at < end; before = scan->at[-1])
        if (*scan->at++ == '$')
            read_reference(scan, expands && before != '\\');
}

static void read_delimiter(struct scan *scan)
{
    scan->at += strspn(scan->at, "- \t");
    size_t quotes = strspn(scan->at, "'\"\\"),
           length = strcspn(scan->at + quotes, "'\" \t\n;|&)<>");
    scan->delimiter = length ? ph_arena_copy(&scan->arena, scan->at + quotes, length) : NULL;
    scan->delimiter_quoted = quotes;
    scan->at += quotes + length;
    scan->at += strspn(scan->at, "'\"");
}

static void read_here_document(struct scan *scan)
{
    size_t length = strlen(scan->delimiter);
    for (bool last = false; *scan->at && !last; scan->at += *scan->at == '\n') {
        const char *line = scan->at + strspn(scan->at, "\t"), *end = strchrnul(line, '\n');
        last = (size_t)(end - line) == length && memcmp(line, scan->delimiter, length) == 0;
        read_flat(scan, end, !scan->delimiter_quoted);
    }
    scan->delimiter = NULL;
}

/* Inside $((…)), a name needs no `$`. */
static void read_arithmetic(struct scan *scan)
{
    for (unsigned open = 1; *scan->at && open;) {
        const char *name = take_name(scan);
        if (name) {
            scan->visit(scan->data, name, false);
            continue;
        }
        open += *scan->at == '(';
        open -= *scan->at++ == ')';
    }
}

static void read_commands(struct scan *scan, unsigned depth);

static void read_expansion(struct scan *scan, unsigned depth)
{
    if (*scan->at != '(' || depth == PH_MAX_DEPTH)
        read_reference(scan, true);
    else if (*++scan->at == '(')
        read_arithmetic(scan);
    else
        read_commands(scan, depth + 1);
}

static void read_escape(struct scan *scan)
{
    if (*scan->at && *scan->at++ == '$')
        read_reference(scan, false);
}

static void read_double_quotes(struct scan *scan, unsigned depth)
{
    for (char next; *scan->at && (next = *scan->at++) != '"';) {
        if (next == '\\')
            read_escape(scan);
        else if (next == '$')
            read_expansion(scan, depth);
    }
}

/* Returns whether the names that follow this one, in the same command, are given values. */
static bool read_word(struct scan *scan, const char *word, bool assigning)
{
    /* NAME=$NAME only passes a value on. */
    const char *value = scan->at + strspn(scan->at, "=\"${");
    bool passes = strchr("${", value[-1]) && ph_variable_name_length(value) == strlen(word) &&
                  strncmp(value, word, strlen(word)) == 0;
    if (assigning || (*scan->at == '=' && !passes))
        ph_table_set(&scan->set, word, word);
    return !is_among(word, "in") &&
           (assigning || is_among(word, "for read getopts select mapfile readarray local"));
}

/* Up to the end, or the parenthesis that closes this level. */
static void read_commands(struct scan *scan, unsigned depth)
{
    bool assigning = false, first = true;
    for (char before = ' '; *scan->at; before = scan->at[-1]) {
        bool starts_word = strchr(" \t\n;&|(`", before);
        const char *word = starts_word ? take_name(scan) : NULL;
        if (word) {
            scan->sets_any |= first && is_among(word, "source eval");
            assigning = read_word(scan, word, assigning);
            first = is_among(word, "if while until then do else");
            continue;
        }
        char next = *scan->at++;
        scan->sets_any |= first && next == '.' && *scan->at == ' ';
        first = strchr("\n;&|({", next) || (first && strchr(" \t", next));
        assigning &= !first;
        if (next == '\\') {
            read_escape(scan);
        } else if (next == '$') {
            read_expansion(scan, depth);
        } else if (next == '"') {
            read_double_quotes(scan, depth);
        } else if (next == '\'') {
            read_flat(scan, strchrnul(scan->at, '\''), false);
            scan->at += *scan->at == '\'';
        } else if (next == '#' && starts_word) {
            scan->at = strchrnul(scan->at, '\n');
        } else if (next == '<' && *scan->at == '<') {
            scan->at++;
            if (before != '<')
                read_delimiter(scan);
        } else if (next == '\n' && scan->delimiter) {
            read_here_document(scan);
        } else if (next == '(' && depth < PH_MAX_DEPTH) {
            read_commands(scan, depth + 1);
        } else if (next == ')' && depth) {
            return;
        }
    }
}

void ph_shell_variables(const char *command,
                        void (*visit)(void *data, const char *name, bool needed), void *data)
{
    struct scan scan = {command, .visit = visit, .data = data};
    read_commands(&scan, 0);
    const char **needs = (void *)scan.needs.bytes;
    for (size_t i = 0; !scan.sets_any && i < scan.needs.size / sizeof(*needs); i++) {
        if (!ph_table_get(&scan.set, needs[i]) &&
            !is_among(needs[i], "PWD OLDPWD PPID IFS PATH LINENO OPTARG OPTIND PS1 PS2 PS4 _"))
            visit(data, needs[i], true);
        ph_table_set(&scan.set, needs[i], needs[i]);
    }
    ph_buffer_free(&scan.needs);
    ph_table_free(&scan.set);
    ph_arena_free(&scan.arena);
}
