#include "daemon/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/io.h"
#include "daemon/job_program.h"

/* A list of strings that ends in NULL. */
struct words {
    struct ph_buffer pointers;
    struct ph_arena arena;
};

static void add_word(struct words *words, const char *word)
{
    ph_buffer_add(&words->pointers, &word, sizeof(word));
}

static char *const *end_words(struct words *words)
{
    add_word(words, NULL);
    return (char *const *)(void *)words->pointers.bytes;
}

static void free_words(struct words *words)
{
    ph_buffer_free(&words->pointers);
    ph_arena_free(&words->arena);
}

struct environment {
    struct words words;
    struct ph_table names;
};

/* The first value given for a name stands, and NULL keeps it out. */
static void set(struct environment *environment, const char *name, const char *value)
{
    if (ph_table_get(&environment->names, name))
        return;
    ph_table_set(&environment->names, name, name);
    if (!value)
        return;
    char *pair = ph_arena_take(&environment->words.arena, strlen(name) + strlen(value) + 2);
    stpcpy(stpcpy(stpcpy(pair, name), "="), value);
    add_word(&environment->words, pair);
}

/* Sets a command's variables from its event, and returns whether the event has details. */
static bool describe_event(struct environment *environment, const char *text)
{
    json_t *event = json_loads(text, JSON_ALLOW_NUL, NULL);
    const char *type = json_string_value(json_object_get(event, "type"));
    set(environment, "PHASED_EVENT_TYPE", type);
    set(environment, "PHASED_EVENT_JOB", json_string_value(json_object_get(event, "job")));
    set(environment, "PHASED_EVENT_TEXT", json_string_value(json_object_get(event, "text")));
    bool detailed = json_object_get(event, "body") || json_object_get(event, "result");
    json_decref(event);
    return detailed;
}

static void inherit(struct environment *environment, const struct ph_spec *spec)
{
    static const char *const private[] = {PH_HANDOVER_VARIABLE, "NOTIFY_SOCKET", "WATCHDOG_USEC",
                                          "WATCHDOG_PID"};
    for (size_t i = 0; i < spec->env.count; i++)
        set(environment, spec->env.items[i].name, spec->env.items[i].value);
    set(environment, "PHASED_JOB", spec->name);
    set(environment, "PWD", spec->config->folder);
    if (spec->config->timezone)
        set(environment, "TZ", spec->config->timezone);
    for (size_t i = 0; i < PH_COUNT(private); i++)
        set(environment, private[i], NULL);
    for (char **pair = environ; *pair; pair++)
        if (!ph_table_get(&environment->names,
                          ph_arena_copy(&environment->words.arena, *pair, strcspn(*pair, "="))))
            add_word(&environment->words, *pair);
}

/* A descriptor at the start of a file in memory, or -1 with errno set. */
static int file_with(const struct ph_buffer *content)
{
    int fd = memfd_create("phased", MFD_CLOEXEC);
    int error = fd < 0 ? 0 : ph_write_all(fd, content->bytes, content->size);
    if (error) {
        close(fd);
        errno = -error;
        return -1;
    }
    if (fd >= 0)
        lseek(fd, 0, SEEK_SET);
    return fd;
}

static void script_arguments(struct words *argv, const struct ph_order *order)
{
    const char *words[] = {"phased", "run", order->spec->config->path, "--job", order->spec->name};
    for (size_t i = 0; i < PH_COUNT(words); i++)
        add_word(argv, words[i]);
    for (size_t i = 0; i < json_array_size(order->args); i++)
        add_word(argv, json_string_value(json_array_get(order->args, i)));
}

int ph_launch(struct ph_process *process, struct ph_children *children,
              const struct ph_order *order, int *handover)
{
    const struct ph_spec *spec = order->spec;
    bool script = spec->action != PH_ACTION_COMMAND;
    struct words argv = {0};
    struct environment environment = {0};
    struct ph_buffer input = {0}, job = {0};
    if (script) {
        script_arguments(&argv, order);
        set(&environment, PH_HANDOVER_VARIABLE, "1");
        ph_job_hand_over(&job, spec, order->event, order->state, order->args != NULL);
    } else {
        add_word(&argv, "/bin/sh");
        add_word(&argv, "-c");
        add_word(&argv, spec->text);
        if (describe_event(&environment, order->event))
            ph_buffer_format(&input, "%s\n", order->event);
    }
    inherit(&environment, spec);

    /* This path still leads to the running program after an upgrade has replaced its file. */
    struct ph_spawn spawn = {script ? "/proc/self/exe" : "/bin/sh",
                             spec->config->folder,
                             end_words(&argv),
                             end_words(&environment.words),
                             {0}};
    int stdin_fd = spawn.fds[STDIN_FILENO] =
        input.size ? file_with(&input) : open("/dev/null", O_RDONLY | O_CLOEXEC);
    *handover = spawn.fds[PH_HANDOVER_FD] = script && stdin_fd >= 0 ? file_with(&job) : -1;
    int error = stdin_fd < 0 || (script && *handover < 0)
                    ? -errno
                    : ph_process_start(process, children, &spawn);
    if (stdin_fd >= 0)
        close(stdin_fd);
    free_words(&argv);
    free_words(&environment.words);
    ph_table_free(&environment.names);
    ph_buffer_free(&input);
    ph_buffer_free(&job);
    return error;
}
