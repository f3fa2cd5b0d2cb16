/* Turns a crontab into a config. The settings of its first entry become the `defaults`. */
#include "cli/import.h"

#include <fnmatch.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/utf8.h"
#include "cli/cron_command.h"
#include "cli/crontab.h"
#include "cli/yaml_text.h"
#include "daemon/config/errors.h"
#include "daemon/time/cron.h"
#include "daemon/util/limits.h"
#include "daemon/util/table.h"
#include "daemon/util/text_file.h"

enum {
    MAX_LINE_BYTES = 64 << 10,
    MAX_MAIL_BYTES = 1 << 10,
    MAX_VARIABLES = 1000,
    MAX_LINES = 100000
};

/* Job keys that follow from the variables and the user. */
enum { USER, CWD, SHELL, TIMEZONE, JITTER, NOTIFY, KEYS };
static const char *const keys[KEYS] = {"user", "cwd", "shell", "timezone", "jitter", "notify"};

struct variable {
    const char *name, *value;
    const char *usual; /* its value in `defaults`, or NULL; `value` points here if it is equal */
};

struct importer {
    struct ph_arena arena;
    const char *owner;  /* NULL where each entry names its user */
    const char *prefix; /* of names, so that several files' results can be included together */
    unsigned line, job_count, channel_count;
    bool lost;
    struct ph_config_errors notes;

    struct variable variables[MAX_VARIABLES];
    size_t variable_count;
    const char *settings[KEYS], *usual[KEYS];
    const char *home, *from, *recipients; /* the last is a YAML list */
    struct ph_table names, channel_names;
    struct ph_buffer channels, defaults, jobs, comments;
};

#define NOTE(importer, ...)                                                                        \
    ph_config_error(&(importer)->notes, (importer)->line, "note: " __VA_ARGS__)

/* Takes the buffer. */
static const char *keep(struct importer *importer, struct ph_buffer *text)
{
    const char *kept = ph_arena_copy(&importer->arena, text->bytes, text->size);
    ph_buffer_free(text);
    return kept;
}

/* ---- Variables ---- */

static bool set_variable(struct importer *importer, const char *name, const char *value,
                         struct ph_problem *problem)
{
    size_t index = 0;
    while (index < importer->variable_count && strcmp(importer->variables[index].name, name) != 0)
        index++;
    if (index == MAX_VARIABLES)
        return ph_problem(problem, "it is over the limit of %d variables", MAX_VARIABLES);
    importer->variable_count += index == importer->variable_count;
    struct variable *variable = &importer->variables[index];
    variable->name = name;
    variable->value =
        variable->usual && strcmp(value, variable->usual) == 0 ? variable->usual : value;
    return true;
}

/* Returns NULL unless it is one address, or a local user's name. */
static const char *address_of(struct importer *importer, const char *word)
{
    const char *at = strchr(word, '@');
    for (const char *next = word; *next; next++)
        if (*next <= ' ' || *next > '~' || strchr("\"$(),:;<>[\\]", *next))
            return NULL;
    if (at && (at == word || !at[1] || strchr(at + 1, '@')))
        return NULL;
    struct ph_buffer address = {0};
    PH_BUFFER_TEXTS(&address, word, at ? "" : "@localhost");
    return keep(importer, &address);
}

static bool read_recipients(struct importer *importer, const char *value,
                            struct ph_problem *problem)
{
    struct ph_buffer list = {0};
    char *copy = ph_arena_text(&importer->arena, value), *rest = NULL;
    importer->recipients = NULL;
    for (char *word; (word = strtok_r(rest ? NULL : copy, ", \t", &rest));) {
        const char *address = address_of(importer, word);
        if (!address) {
            ph_buffer_free(&list);
            return ph_problem(problem, "`%s` is not an e-mail address", word);
        }
        ph_buffer_text(&list, "\n        - ");
        ph_yaml_scalar(&list, address);
    }
    if (list.size)
        importer->recipients = keep(importer, &list);
    return true;
}

static bool read_zone(struct importer *importer, const char *value, struct ph_problem *problem)
{
    struct ph_zone zone;
    if (*value && !ph_zone_named(&zone, value, &importer->arena, problem))
        return false;
    importer->settings[TIMEZONE] = *value ? value : NULL;
    NOTE(importer, "the jobs below follow CRON_TZ, as in cronie; Debian's cron ignores it");
    return true;
}

static bool read_delay(struct importer *importer, const char *value, struct ph_problem *problem)
{
    enum { MAX_MINUTES = 24 * 60 };
    char *end;
    long minutes = strtol(value, &end, 10);
    if (*end || minutes < 0 || minutes > MAX_MINUTES)
        return ph_problem(problem, "RANDOM_DELAY takes minutes, from 0 to %d", MAX_MINUTES);
    struct ph_buffer text = {0};
    ph_buffer_format(&text, "%ldm", minutes);
    const char *jitter = keep(importer, &text);
    importer->settings[JITTER] = minutes ? jitter : NULL;
    return true;
}

static bool read_variable(struct importer *importer, const char *name, const char *value,
                          struct ph_problem *problem)
{
    if (!value)
        return ph_problem(problem, "the quote that begins its value does not end it");
    if ((strcmp(name, "MAILTO") == 0 || strcmp(name, "MAILFROM") == 0) &&
        strlen(value) > MAX_MAIL_BYTES)
        return ph_problem(problem, "it is over the limit of %d KiB", MAX_MAIL_BYTES >> 10);
    if (strcmp(name, "MAILTO") == 0)
        return read_recipients(importer, value, problem) &&
               set_variable(importer, name, value, problem);
    if (strcmp(name, "MAILFROM") == 0) {
        importer->from = *value ? address_of(importer, value) : NULL;
        return importer->from || !*value ||
               ph_problem(problem, "`%s` is not an e-mail address", value);
    }
    if (strcmp(name, "CRON_TZ") == 0)
        return read_zone(importer, value, problem);
    if (strcmp(name, "RANDOM_DELAY") == 0)
        return read_delay(importer, value, problem);
    if (strcmp(name, "CONTENT_TYPE") == 0 || strcmp(name, "CONTENT_TRANSFER_ENCODING") == 0)
        return ph_problem(problem, "phased's mail is always plain text");
    if (strcmp(name, "LOGNAME") == 0) {
        NOTE(importer, "cron does not let a crontab set LOGNAME, so this is left out");
        return true;
    }
    if (strcmp(name, "SHELL") == 0) {
        if (*value != '/' || strpbrk(value, " \t'\"") || access(value, X_OK) != 0)
            return ph_problem(problem, "`%s` is not the path of a shell on this machine", value);
        importer->settings[SHELL] = strcmp(value, "/bin/sh") == 0 ? NULL : value;
    }
    if (strcmp(name, "HOME") == 0)
        importer->home = value;
    if (strcmp(name, "TZ") == 0 && !importer->settings[TIMEZONE])
        NOTE(importer, "as in cron, TZ is for the commands and does not move their schedules");
    if (strstr(value, "$PATH") || strstr(value, "$HOME") || strstr(value, "${"))
        NOTE(importer, "cron expands no variable in a value, so this one is kept as it is written");
    return set_variable(importer, name, value, problem);
}

/* ---- Settings ---- */

static const char *channel_for(struct importer *importer)
{
    if (!importer->recipients)
        return NULL;
    struct ph_buffer text = {0}, name = {0};
    ph_buffer_text(&text, "    email:\n      smtp: ${SMTP_URL:-smtp://localhost}\n      from: ");
    ph_yaml_scalar(&text, importer->from ? importer->from : "root@localhost");
    PH_BUFFER_TEXTS(&text, "\n      to:", importer->recipients, "\n");
    const char *channel = ph_table_get(&importer->channel_names, text.bytes);
    if (channel) {
        ph_buffer_free(&text);
        return channel;
    }
    const char *settings = keep(importer, &text);
    ph_buffer_format(&name, "%smail", importer->prefix);
    if (importer->channel_count++)
        ph_buffer_format(&name, "-%u", importer->channel_count);
    ph_table_set(&importer->channel_names, settings, channel = keep(importer, &name));
    PH_BUFFER_TEXTS(&importer->channels, "  ", channel, ":\n", settings);
    return channel;
}

/* Writes what differs from the `defaults`, or those themselves while they are empty. */
static void write_settings(const struct importer *importer, struct ph_buffer *out, int indent)
{
    for (size_t i = 0; i < KEYS; i++) {
        const char *value = importer->settings[i], *usual = importer->usual[i];
        if (value && usual ? strcmp(value, usual) == 0 : value == usual)
            continue;
        ph_buffer_format(out, "%*s%s: ", indent, "", keys[i]);
        if (value)
            ph_yaml_unexpanded(out, value);
        ph_buffer_text(out, value ? "\n" : "null\n");
    }
    bool begun = false;
    for (size_t i = 0; i < importer->variable_count; i++) {
        const struct variable *variable = &importer->variables[i];
        if (variable->value == variable->usual)
            continue;
        if (!begun)
            ph_buffer_format(out, "%*senv:\n", indent, "");
        begun = true;
        ph_buffer_format(out, "%*s", indent + 2, "");
        ph_yaml_scalar(out, variable->name);
        ph_buffer_text(out, ": ");
        ph_yaml_unexpanded(out, variable->value);
        ph_buffer_text(out, "\n");
    }
}

static void make_defaults(struct importer *importer)
{
    write_settings(importer, &importer->defaults, 2);
    memcpy(importer->usual, importer->settings, sizeof(importer->usual));
    for (size_t i = 0; i < importer->variable_count; i++)
        importer->variables[i].usual = importer->variables[i].value;
}

/* ---- Entries ---- */

static const char *name_for(struct importer *importer, const char *command)
{
    struct ph_buffer text = {0};
    ph_buffer_text(&text, importer->prefix);
    ph_cron_command_name(&text, command);
    size_t length = strlen(importer->prefix);
    if (length && strncmp(text.bytes + length, importer->prefix, length - 1) == 0)
        ph_buffer_drop(&text, length);
    const char *base = keep(importer, &text), *name = base;
    unsigned *uses = ph_table_get(&importer->names, base);
    while (ph_table_get(&importer->names, name)) {
        ph_buffer_format(&text, "%s-%u", base, ++*uses + 1);
        name = keep(importer, &text);
    }
    ph_table_set(&importer->names, name, ph_arena_take(&importer->arena, sizeof(unsigned)));
    return name;
}

static bool read_user(struct importer *importer, const char **rest, struct ph_problem *problem)
{
    const char *name = importer->owner ? importer->owner : ph_crontab_word(rest, &importer->arena);
    const struct passwd *user = getpwnam(name);
    if (!user)
        return ph_problem(problem, "there is no user `%s` on this machine", name);
    importer->settings[USER] = name;
    /* Debian's cron runs a job even if it cannot enter the home, which many accounts lack. */
    const char *home = importer->home ? importer->home : user->pw_dir;
    bool missing = *home != '/' || access(home, F_OK) != 0;
    importer->settings[CWD] = missing ? "/" : importer->home ? home : "~";
    return true;
}

static bool is_bourne_shell(const char *path)
{
    return !path || (fnmatch("*sh", path, 0) == 0 && fnmatch("*csh", path, 0) != 0 &&
                     fnmatch("*fish", path, 0) != 0);
}

static void write_job(struct importer *importer, const char *schedule, const char *command,
                      const char *input)
{
    struct ph_buffer *out = &importer->jobs, script = {0};
    importer->settings[NOTIFY] = channel_for(importer);
    if (!importer->job_count++)
        make_defaults(importer);
    if (ph_cron_command_redirects(command))
        ph_yaml_comment(
            &importer->comments,
            "Output that this command redirects will be missing from its history and messages.", 2);
    PH_BUFFER_TEXTS(out, keep(importer, &importer->comments), "  ");
    ph_yaml_scalar(out, name_for(importer, command));
    ph_buffer_text(out, ":\n    cron: ");
    ph_yaml_scalar(out, schedule);
    ph_buffer_text(out, "\n    command: ");
    ph_cron_command_script(&script, command, input);
    ph_yaml_block(out, script.bytes, 6);
    ph_buffer_text(out, "\n");
    ph_buffer_free(&script);
    write_settings(importer, out, 4);
}

static bool read_entry(struct importer *importer, struct ph_crontab_line *line,
                       struct ph_problem *problem)
{
    bool at_start = strcasecmp(line->schedule, "@reboot") == 0;
    if (!*line->rest)
        return ph_problem(problem, "it is neither NAME=value nor a schedule with a command");
    if ((!at_start && !ph_cron_parse(&(struct ph_cron){0}, line->schedule, problem)) ||
        !read_user(importer, &line->rest, problem))
        return false;
    const char *command, *input;
    ph_crontab_split(line->rest, &importer->arena, &command, &input);
    if (!*command)
        return ph_problem(problem, "it has no command");
    if (fnmatch("[*?] *", command, 0) == 0)
        return ph_problem(problem, "its schedule has more than cron's five fields");
    if ((*input || ph_cron_command_forks(command)) && !is_bourne_shell(importer->settings[SHELL]))
        return ph_problem(problem, "`%%` and `&` can be carried over only for a shell like sh");
    if (*input)
        NOTE(importer, "as in cron, the command ends at `%%`, and the rest is its input");
    if (strstr(line->rest, "\\\\"))
        NOTE(importer, "as in Debian's cron, `\\\\` in a command stands for `\\`");
    if (at_start)
        NOTE(importer, "@reboot runs whenever phased starts, and not only after a boot");
    write_job(importer, line->schedule, command, input);
    return true;
}

static bool carry_over(struct importer *importer, struct ph_crontab_line *line,
                       struct ph_problem *problem)
{
    size_t size = strlen(line->text);
    if (size > MAX_LINE_BYTES)
        return ph_problem(problem, "it is over the limit of %d KiB", MAX_LINE_BYTES >> 10);
    if (ph_utf8_span((const uint8_t *)line->text, size) != size)
        return ph_problem(problem, "it is not UTF-8: convert the file with iconv");
    return line->kind == PH_CRONTAB_ENTRY
               ? read_entry(importer, line, problem)
               : read_variable(importer, line->name, line->value, problem);
}

static void read_line(struct importer *importer, struct ph_crontab_line *line)
{
    struct ph_problem problem;
    if (line->kind == PH_CRONTAB_COMMENT) {
        ph_yaml_comment(&importer->comments, line->text, 2);
    } else if (line->kind != PH_CRONTAB_BLANK && !carry_over(importer, line, &problem)) {
        char *why = ph_format("not carried over: %s", problem.text);
        ph_config_error(&importer->notes, importer->line, "%s", why);
        ph_yaml_comment(&importer->comments, why, 2);
        ph_yaml_comment(&importer->comments, line->text, 2);
        importer->lost = true;
        free(why);
    }
}

/* ---- The command ---- */

static void print_config(struct importer *importer)
{
    if (importer->channels.size)
        printf("channels:\n%s\n", importer->channels.bytes);
    if (importer->job_count)
        printf("defaults:\n  overlap: allow\n  timeout: none\n%s\n", importer->defaults.bytes);
    printf("jobs:%s\n%s%s", importer->job_count ? "" : " {}", keep(importer, &importer->jobs),
           keep(importer, &importer->comments));
}

/* Each job repeats the variables that differ from the first's, so the config can outgrow its
 * source. */
static bool is_too_large(const struct importer *importer)
{
    enum { HEADINGS = 100 };
    return HEADINGS + importer->channels.size + importer->defaults.size + importer->jobs.size +
               importer->comments.size >
           PH_MAX_FILE_BYTES;
}

/* Settles whose crontab it is: by an option, by where it lies, or else by its entries. */
static int find_owner(struct importer *importer, const struct ph_cli *cli, const char *path,
                      const char *text)
{
    char *real = realpath(path, NULL);
    const char *place = ph_arena_text(&importer->arena, real ? real : path);
    free(real);
    bool spooled = fnmatch("*/spool/cron/*", place, 0) == 0;
    if (cli->system || (!cli->user && !spooled &&
                        (fnmatch("*/etc/crontab", place, 0) == 0 ||
                         fnmatch("*/cron.d/*", place, 0) == 0 || ph_crontab_has_users(text))))
        return 0;
    const char *name = cli->user ? cli->user : spooled ? strrchr(place, '/') + 1 : NULL;
    const struct passwd *user = name ? getpwnam(name) : getpwuid(geteuid());
    if (!user)
        return ph_cli_error("there is no user '%s' on this machine; name the owner with --user",
                            name ? name : "for this process");
    importer->owner = ph_arena_text(&importer->arena, user->pw_name);
    return 0;
}

static int import(struct importer *importer, const struct ph_cli *cli, const char *path,
                  const char *text)
{
    if (find_owner(importer, cli, path, text))
        return PH_EXIT_USAGE;
    struct ph_buffer prefix = {0}, report = {0};
    if (fnmatch("*crontab*", basename(path), 0) != 0)
        ph_cron_name_part(&prefix, path);
    ph_buffer_text(&prefix, prefix.size ? "-" : "");
    importer->prefix = keep(importer, &prefix);
    set_variable(importer, "PATH", "/usr/bin:/bin", NULL);
    for (const char *at = text; *at && !is_too_large(importer) && ++importer->line <= MAX_LINES;) {
        struct ph_crontab_line line = ph_crontab_next(&at, &importer->arena);
        read_line(importer, &line);
    }
    ph_config_errors_report(&importer->notes, path, text, &report);
    const char *notes = keep(importer, &report);
    if (importer->line > MAX_LINES)
        return ph_cli_error("%s is over the limit of %d lines", path, MAX_LINES);
    if (is_too_large(importer))
        return ph_cli_error("the config for %s is over the limit of %d MiB by line %u", path,
                            PH_MAX_FILE_BYTES / PH_MIB, importer->line);
    print_config(importer);
    fputs(notes, stderr);
    ph_cli_error("made %u job%s of %s, read as %s%s", importer->job_count,
                 importer->job_count == 1 ? "" : "s", path,
                 importer->owner ? "the crontab of " : "a system crontab, with a user column",
                 importer->owner ? importer->owner : "");
    if (importer->job_count)
        ph_cli_error("cron mails all output; phased logs it, and %s",
                     importer->channel_count ? "mails when a job starts failing and recovers"
                                             : "mails nobody, since no MAILTO names anyone");
    return importer->lost ? PH_EXIT_FAILED : 0;
}

int ph_command_import(const struct ph_cli *cli)
{
    ph_buffer_out_of_memory = ph_out_of_memory;
    const char *path = cli->operands[1];
    if (strcmp(cli->operands[0], "crontab") != 0 || !path || cli->operands[2])
        return ph_cli_error("usage: phased import crontab FILE, where FILE may be - for stdin");
    if (cli->system && cli->user)
        return ph_cli_error("a system crontab names its own users, so give --system or --user");
    bool piped = strcmp(path, "-") == 0;
    struct ph_buffer text = {0};
    struct ph_problem problem;
    struct importer *importer = ph_allocate(1, sizeof(*importer));
    int status = ph_text_read(piped ? NULL : path, &text, &problem)
                     ? import(importer, cli, path, text.bytes)
                     : ph_cli_error("%s", problem.text);
    ph_buffer_free(&importer->channels);
    ph_buffer_free(&importer->defaults);
    ph_buffer_free(&importer->jobs);
    ph_buffer_free(&importer->comments);
    ph_table_free(&importer->names);
    ph_table_free(&importer->channel_names);
    ph_arena_free(&importer->arena);
    ph_buffer_free(&text);
    free(importer);
    return status;
}
