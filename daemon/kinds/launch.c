#include "daemon/kinds/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/io.h"
#include "daemon/config/process.h"

static void add_pointer(struct ph_buffer *list, const char *word)
{
    ph_buffer_add(list, &word, sizeof(word));
}

void ph_launch_argument(struct ph_launch *launch, const char *word)
{
    add_pointer(&launch->argv, word);
}

void ph_launch_variable(struct ph_launch *launch, const char *name, const char *value)
{
    if (ph_table_get(&launch->variables, name))
        return;
    ph_table_set(&launch->variables, name, name);
    if (!value)
        return;
    char *pair = ph_arena_take(&launch->arena, strlen(name) + strlen(value) + 2);
    stpcpy(stpcpy(stpcpy(pair, name), "="), value);
    add_pointer(&launch->envp, pair);
}

/* The daemon's environment may hold secrets, so another user gets only its locale and zone. */
static bool is_inherited(const struct ph_spec *spec, const char *name)
{
    return !spec->user || strncmp(name, "LC_", 3) == 0 || strcmp(name, "LANG") == 0 ||
           strcmp(name, "LANGUAGE") == 0 || strcmp(name, "TZ") == 0;
}

static void inherit(struct ph_launch *launch, const struct ph_spec *spec)
{
    static const char *const private[] = {PH_HANDOVER_VARIABLE, "NOTIFY_SOCKET", "WATCHDOG_USEC",
                                          "WATCHDOG_PID"};
    for (size_t i = 0; i < spec->env.count; i++)
        ph_launch_variable(launch, spec->env.items[i].name, spec->env.items[i].value);
    ph_launch_variable(launch, "PHASED_JOB", spec->name);
    ph_launch_variable(launch, "PWD", ph_spec_folder(spec));
    if (spec->timezone)
        ph_launch_variable(launch, "TZ", spec->timezone);
    for (const char *const *name = ph_user_variables; spec->user && *name; name++)
        ph_launch_variable(launch, *name, ph_user_variable(spec->user, *name));
    for (size_t i = 0; i < PH_COUNT(private); i++)
        ph_launch_variable(launch, private[i], NULL);
    for (size_t i = 0; i < spec->imported.count; i++)
        ph_launch_variable(launch, spec->imported.items[i].name, spec->imported.items[i].value);
    for (char **pair = environ; *pair; pair++) {
        const char *name = ph_arena_copy(&launch->arena, *pair, strcspn(*pair, "="));
        if (is_inherited(spec, name) && !ph_table_get(&launch->variables, name))
            add_pointer(&launch->envp, *pair);
    }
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

int ph_launch_start(struct ph_launch *launch, const struct ph_spec *spec,
                    struct ph_process_tree *tree, struct ph_supervisor *supervisor, int *handover)
{
    inherit(launch, spec);
    add_pointer(&launch->argv, NULL);
    add_pointer(&launch->envp, NULL);
    int input =
        launch->input.size ? file_with(&launch->input) : open("/dev/null", O_RDONLY | O_CLOEXEC);
    *handover = launch->handover.size && input >= 0 ? file_with(&launch->handover) : -1;
    int fds[] = {[STDIN_FILENO] = input, [PH_HANDOVER_FD] = *handover};
    struct ph_process_options options = {.program = launch->program,
                                         .folder = ph_spec_folder(spec),
                                         .argv = (void *)launch->argv.bytes,
                                         .envp = (void *)launch->envp.bytes,
                                         .fds = fds,
                                         .fd_count = PH_COUNT(fds)};
    if (spec->user && spec->user->credentials.uid != geteuid())
        options.credentials = &spec->user->credentials;
    int error = input < 0 || (launch->handover.size && *handover < 0)
                    ? -errno
                    : ph_process_tree_start(tree, supervisor, &options);
    if (input >= 0)
        close(input);
    ph_buffer_free(&launch->input);
    ph_buffer_free(&launch->handover);
    ph_buffer_free(&launch->argv);
    ph_buffer_free(&launch->envp);
    ph_table_free(&launch->variables);
    ph_arena_free(&launch->arena);
    return error;
}
