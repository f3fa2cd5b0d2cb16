/* Small parts of HTTP's grammar. */
#ifndef PH_JS_NODE_HTTP_SYNTAX_H
#define PH_JS_NODE_HTTP_SYNTAX_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

static inline bool ph_is_token(const char *text, size_t size)
{
    /* A bit for each letter, each digit and each of !#$%&'*+-.^_`|~ */
    static const uint64_t allowed[4] = {0x03ff6cfa00000000, 0x57ffffffc7fffffe};
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (!(allowed[byte >> 6] >> (byte & 63) & 1))
            return false;
    }
    return size > 0;
}

/* Whether a field has this name, in any case. */
static inline bool ph_is_named(const char *text, size_t size, const char *name)
{
    return size == strlen(name) && strncasecmp(text, name, size) == 0;
}

enum ph_extension {
    PH_EXTENSION_DONE, /* also before the first */
    PH_EXTENSION_START,
    PH_EXTENSION_NAME,
    PH_EXTENSION_VALUE,
    PH_EXTENSION_QUOTED,
    PH_EXTENSION_ESCAPED,
    PH_EXTENSION_INVALID,
};

/* Where one more byte leads in the extensions of a chunk, such as `;a=b;c="d"`. */
static inline enum ph_extension ph_extension_step(enum ph_extension state, char byte)
{
    if (state == PH_EXTENSION_QUOTED || state == PH_EXTENSION_ESCAPED) {
        if (((uint8_t)byte < ' ' && byte != '\t') || byte == 0x7f)
            return PH_EXTENSION_INVALID;
        if (state == PH_EXTENSION_QUOTED && (byte == '"' || byte == '\\'))
            return byte == '"' ? PH_EXTENSION_DONE : PH_EXTENSION_ESCAPED;
        return PH_EXTENSION_QUOTED;
    }
    if (state == PH_EXTENSION_INVALID || (state == PH_EXTENSION_DONE && byte != ';'))
        return PH_EXTENSION_INVALID;
    if (byte == ';')
        return PH_EXTENSION_START;
    bool in_value = state == PH_EXTENSION_VALUE;
    if (byte == (in_value ? '"' : '='))
        return in_value ? PH_EXTENSION_QUOTED : PH_EXTENSION_VALUE;
    if (!ph_is_token(&byte, 1))
        return PH_EXTENSION_INVALID;
    return in_value ? PH_EXTENSION_VALUE : PH_EXTENSION_NAME;
}

#endif
