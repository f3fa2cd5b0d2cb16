/* As whom and where a job's process runs. */
#ifndef PH_DAEMON_CONFIG_PROCESS_H
#define PH_DAEMON_CONFIG_PROCESS_H

#include "daemon/config/fields.h"

#define PH_USER_PATH "/usr/local/bin:/usr/bin:/bin"

/* `known` remembers the users that have been looked up. */
const struct ph_user *ph_field_user(const struct ph_field *field, struct ph_table *known);

/* An absolute path. `~` is the home of `user`, or with NULL the daemon's. */
const char *ph_field_folder(const struct ph_field *field, const struct ph_user *user);

/* The value that a job with a `user` gets for this variable in place of the daemon's, or NULL. */
const char *ph_user_variable(const struct ph_user *user, const char *name);
extern const char *const ph_user_variables[]; /* their names, then NULL */

#endif
