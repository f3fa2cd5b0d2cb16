/* The names of HTTP fields. */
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

#endif
