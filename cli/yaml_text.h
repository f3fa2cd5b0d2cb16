/* Writing any text into a config so that it is read back as it was. */
#ifndef PH_CLI_YAML_TEXT_H
#define PH_CLI_YAML_TEXT_H

#include "base/buffer.h"

/* The text of these three is valid UTF-8. */
void ph_yaml_scalar(struct ph_buffer *out, const char *text);
/* For a value in which the config would expand `${`. */
void ph_yaml_unexpanded(struct ph_buffer *out, const char *text);
/* For a map's value, which may become a `|` block with this indentation. */
void ph_yaml_block(struct ph_buffer *out, const char *text, int indent);

/* A whole line, of any bytes. */
void ph_yaml_comment(struct ph_buffer *out, const char *text, int indent);

#endif
