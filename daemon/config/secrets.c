#include "daemon/config/secrets.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "daemon/log/mask.h"

/* clang-format off */
static const char *const session_names[] = {
    "HOME", "PATH", "PWD", "OLDPWD", "USER", "LOGNAME", "SHELL", "HOSTNAME", "TERM", "TMPDIR", "TZ",
    "LANG", "LANGUAGE", "LC_*", "XDG_*", "*_DIRECTORY", "_", NULL};
static const char *const secret_names[] = {
    "*PASSWORD*", "*PASSWD*", "*PASSPHRASE*", "*PASS", "*_PWD", "*_PW", "*SECRET*", "*TOKEN*",
    "*KEY", "*_KEY_*", "*CREDENTIAL*", "*AUTH", "*AUTHORIZATION*", "*_DSN", "*WEBHOOK*", NULL};
/* These say where a secret is. */
static const char *const place_names[] = {"*FILE", "*_PATH", "*_DIR", NULL};
/* clang-format on */

static bool matches(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD) != 0)
        patterns++;
    return *patterns;
}

/* A program may print the password of scheme://user:password@host by itself, and decoded. */
static void mask_url_password(const char *value)
{
    const char *user = strstr(value, "://");
    if (!user)
        return;
    user += strlen("://");
    const char *end = memrchr(user, '@', strcspn(user, "/?# "));
    const char *colon = end ? memchr(user, ':', (size_t)(end - user)) : NULL;
    if (!colon)
        return;
    char *password = ph_format("%.*s", (int)(end - colon - 1), colon + 1), *out = password;
    ph_mask_add(password);
    for (const char *at = password; *at; at++) {
        if (*at == '%' && strspn(at + 1, "0123456789abcdefABCDEF") >= 2) {
            *out++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else {
            *out++ = *at;
        }
    }
    *out = '\0';
    ph_mask_add(password);
    free(password);
}

void ph_secrets_consider(const char *name, const char *value, bool used)
{
    if ((used || (matches(name, secret_names) && !matches(name, place_names))) &&
        !matches(name, session_names))
        ph_mask_add(value);
    mask_url_password(value);
}

void ph_secrets_warn_if_short(const char *name, const char *value,
                              struct ph_config_errors *warnings)
{
    if (*value && strlen(value) < PH_SHORTEST_SECRET &&
        matches(name, (const char *const[]){"*PASSWORD", "*_PASS", "*SECRET", "*TOKEN", NULL}))
        ph_config_error(warnings, 0, "warning: %s is shorter than %d bytes, so it is not masked",
                        name, PH_SHORTEST_SECRET);
}

void ph_secrets_from_environment(void)
{
    for (char **pair = environ; *pair; pair++) {
        size_t length = strcspn(*pair, "=");
        char *name = ph_format("%.*s", (int)length, *pair);
        ph_secrets_consider(name, *pair + length + ((*pair)[length] == '='), false);
        free(name);
    }
}

void ph_secrets_spare(const struct ph_yaml_node *node)
{
    if (node->kind == PH_YAML_TEXT)
        ph_mask_spare(node->text);
    for (unsigned i = 0; node->kind > PH_YAML_TEXT && i < node->count; i++) {
        if (node->entries[i].key)
            ph_mask_spare(node->entries[i].key);
        ph_secrets_spare(node->entries[i].value);
    }
}
