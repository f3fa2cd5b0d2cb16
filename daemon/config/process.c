#include "daemon/config/process.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const ph_user_variables[] = {"HOME", "LOGNAME", "USER", "SHELL", "PATH", NULL};

const char *ph_user_variable(const struct ph_user *user, const char *name)
{
    const char *values[] = {user->home, user->name, user->name, "/bin/sh", PH_USER_PATH};
    for (size_t i = 0; ph_user_variables[i]; i++)
        if (strcmp(name, ph_user_variables[i]) == 0)
            return values[i];
    return NULL;
}

static struct ph_user *look_up(const char *name, struct ph_arena *arena)
{
    const struct passwd *entry = getpwnam(name);
    unsigned long long number = strtoull(name, NULL, 10);
    if (!entry && !name[strspn(name, "0123456789")] && number == (uid_t)number)
        entry = getpwuid((uid_t)number);
    if (!entry)
        return NULL;
    struct ph_user *user = ph_arena_take(arena, sizeof(*user));
    *user = (struct ph_user){ph_arena_text(arena, entry->pw_name),
                             ph_arena_text(arena, entry->pw_dir),
                             {.uid = entry->pw_uid, .gid = entry->pw_gid}};
    int count = 1;
    gid_t *groups;
    do
        groups = ph_arena_take(arena, (size_t)count * sizeof(*groups));
    while (getgrouplist(user->name, user->credentials.gid, groups, &count) < 0);
    user->credentials.groups = groups;
    user->credentials.group_count = (size_t)count;
    return user;
}

const struct ph_user *ph_field_user(const struct ph_field *field, struct ph_table *known)
{
    const char *name = ph_field_filled(field);
    if (!name)
        return NULL;
    const struct ph_user *user = ph_table_get(known, name);
    if (user)
        return user;
    if (!(user = look_up(name, &field->reader->config->arena))) {
        PH_FIELD_ERROR(field, "there is no user `%s` on this machine: name one, or add it", name);
        return NULL;
    }
    ph_table_set(known, name, user);
    if (geteuid() && geteuid() != user->credentials.uid)
        PH_FIELD_WARNING(field, "only root can run a job as `%s`: start phased as root", name);
    return user;
}

const char *ph_field_folder(const struct ph_field *field, const struct ph_user *user)
{
    struct ph_config *config = field->reader->config;
    /* YAML reads a bare ~ as null. */
    bool tilde =
        field->value && field->value->kind == PH_YAML_NULL && strcmp(field->value->text, "~") == 0;
    const char *text = tilde ? ph_field_note(field, "~") : ph_field_filled(field);
    if (!text)
        return NULL;
    const char *home = user ? user->home : getenv("HOME");
    bool at_home = home && *text == '~' && (!text[1] || text[1] == '/');
    char *expanded = ph_format("%s%s", at_home ? home : "", text + at_home);
    const char *path = ph_config_path(config, expanded);
    free(expanded);
    /* It may be mounted or made later, so it stops only this job's runs. */
    struct stat status;
    int error = stat(path, &status) != 0 ? errno : S_ISDIR(status.st_mode) ? 0 : ENOTDIR;
    if (error == ENOENT || error == ENOTDIR)
        PH_FIELD_WARNING(field, "there is no folder %s, so runs will fail until it is made", path);
    return path;
}
