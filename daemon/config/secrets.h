/* Which variables' values are masked. */
#ifndef PH_DAEMON_CONFIG_SECRETS_H
#define PH_DAEMON_CONFIG_SECRETS_H

#include "daemon/config/document.h"

/*
 * Masks a variable that the config has `used`, unless it describes the session, as HOME does.
 * Masks any other if its name suggests a secret. Of every URL, it masks the password.
 */
void ph_secrets_consider(const char *name, const char *value, bool used);

/* Adds a warning if this is a password or a token that is too short to mask. */
void ph_secrets_warn_if_short(const char *name, const char *value,
                              struct ph_config_errors *warnings);

/* Considers all of the environment, since a program that a job starts may read any of it. */
void ph_secrets_from_environment(void);

/* Takes back those just masked that the document's own keys and values spell out. */
void ph_secrets_spare(const struct ph_yaml_node *node);

#endif
