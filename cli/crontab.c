#include "cli/crontab.h"

#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/buffer.h"

#define BLANKS " \t"

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

const char *ph_crontab_word(const char **text, struct ph_arena *arena)
{
    size_t length = strcspn(*text, BLANKS);
    const char *word = ph_arena_copy(arena, *text, length);
    *text = skip_blanks(*text + length);
    return word;
}

/* Quotes only keep the blanks at a value's ends. Nothing is escaped or expanded. */
static bool read_variable(struct ph_crontab_line *line, struct ph_arena *arena)
{
    const char *at = line->text;
    bool quoted = *at == '"' || *at == '\'';
    size_t length = strcspn(at + quoted, quoted ? (char[]){*at, '=', '\0'} : BLANKS "=");
    if (!length || (quoted && at[length + 1] != *at))
        return false;
    const char *value = skip_blanks(at + length + 2 * (size_t)quoted);
    if (*value != '=')
        return false;
    line->name = ph_arena_copy(arena, at + quoted, length);
    value = skip_blanks(value + 1);
    for (length = strlen(value); length && strchr(BLANKS, value[length - 1]);)
        length--;
    quoted = *value == '"' || *value == '\'';
    if (!quoted || (length > 1 && value[length - 1] == *value))
        line->value = ph_arena_copy(arena, value + quoted, length - 2 * (size_t)quoted);
    return true;
}

static void read_entry(struct ph_crontab_line *line, struct ph_arena *arena)
{
    /* cronie takes a leading dash to mean that it should not log the run. */
    const char *at = line->text + (*line->text == '-');
    struct ph_buffer schedule = {0};
    ph_buffer_text(&schedule, "");
    for (int fields = *at == '@' ? 1 : 5; fields && *at; fields--)
        PH_BUFFER_TEXTS(&schedule, schedule.size ? " " : "", ph_crontab_word(&at, arena));
    line->schedule = ph_arena_text(arena, schedule.bytes);
    line->rest = at;
    ph_buffer_free(&schedule);
}

struct ph_crontab_line ph_crontab_next(const char **text, struct ph_arena *arena)
{
    const char *start = skip_blanks(*text), *end = strchrnul(start, '\n');
    struct ph_crontab_line line = {.text = ph_arena_copy(arena, start, (size_t)(end - start))};
    *text = end + (*end == '\n');
    line.kind = !*line.text                   ? PH_CRONTAB_BLANK
                : *line.text == '#'           ? PH_CRONTAB_COMMENT
                : read_variable(&line, arena) ? PH_CRONTAB_VARIABLE
                                              : PH_CRONTAB_ENTRY;
    if (line.kind == PH_CRONTAB_ENTRY)
        read_entry(&line, arena);
    return line;
}

static bool is_program(const char *name)
{
    char *path = ph_format("/usr/bin/%s", name);
    bool found = access(path, X_OK) == 0;
    free(path);
    return found;
}

/* Some names, such as `mail` and `sync`, are both a user and a program, and count for neither. */
bool ph_crontab_has_users(const char *text)
{
    enum { ENOUGH = 1000 };
    struct ph_arena arena = {0};
    int balance = 0, users = 0;
    for (int entries = 0; *text && entries < ENOUGH;) {
        struct ph_crontab_line line = ph_crontab_next(&text, &arena);
        if (line.kind != PH_CRONTAB_ENTRY || !*line.rest)
            continue;
        entries++;
        const char *word = ph_crontab_word(&line.rest, &arena);
        bool command = strpbrk(word, "/=$[(~") || strchr("-<>|&;", *line.rest) || is_program(word);
        bool user = !strchr("-<>|&;", *line.rest) && getpwnam(word);
        balance += user - command;
        users += user && !command;
    }
    ph_arena_free(&arena);
    return users && balance >= 0;
}

void ph_crontab_split(const char *text, struct ph_arena *arena, const char **command,
                      const char **input)
{
    char *out = ph_arena_take(arena, strlen(text) + 3), *start = out;
    *command = out;
    for (; *text && *text != '%'; *out++ = *text++)
        text += *text == '\\' && (text[1] == '%' || text[1] == '\\');
    while (out > start + 1 && strchr(BLANKS, out[-1]) && out[-2] != '\\')
        out--;
    *out++ = '\0';
    *input = start = out;
    for (text += *text == '%'; *text; text++) {
        bool escaped = *text == '\\' && text[1] == '%';
        text += escaped;
        *out++ = (char)(*text == '%' && !escaped ? '\n' : *text);
    }
    if (out > start && out[-1] != '\n')
        *out++ = '\n';
    *out = '\0';
}
