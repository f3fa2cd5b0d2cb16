/* Where a config is, and where its state goes. */
#ifndef PH_DAEMON_CONFIG_LOCATION_H
#define PH_DAEMON_CONFIG_LOCATION_H

#include "daemon/config/fields.h"

/* Whether the file's name says that it is a config. */
bool ph_config_named(const char *path);

/* A config with only its path and folder set, and its text; or NULL after an error. */
struct ph_config *ph_config_open(const char *path, struct ph_buffer *text,
                                 struct ph_config_errors *errors);

/* Reads the env_file, then settles the state folder. */
void ph_config_read_place(const struct ph_field *env_file, const struct ph_field *state);

/*
 * A config with only its paths and its zone, found with no regard for errors or unset variables
 * elsewhere in it. The caller drops it. Returns NULL with the reason in `report`.
 */
struct ph_config *ph_config_locate(const char *path, struct ph_buffer *report);

#endif
