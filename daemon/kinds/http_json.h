/* An `http` job's `json`: conditions on the values in a response. */
#ifndef PH_DAEMON_KINDS_HTTP_JSON_H
#define PH_DAEMON_KINDS_HTTP_JSON_H

#include "daemon/config/fields.h"

struct ph_json_conditions {
    const struct ph_json_condition *items;
    size_t count;
};

struct ph_json_conditions ph_json_conditions_read(const struct ph_field *field);

/* Returns NULL if the body meets them all, and else what is wrong, for free(). */
char *ph_json_conditions_test(const struct ph_json_conditions *conditions,
                              const struct ph_buffer *body);

#endif
