/* The legacy character sets of the WHATWG Encoding standard. */
#ifndef PH_BASE_CHARSET_H
#define PH_BASE_CHARSET_H

#include <stdbool.h>

struct ph_charset {
    const char *name;
    const char *iconv_name; /* empty for x-user-defined */
    bool one_byte;
    const char *labels; /* its other names, with spaces between */
};

/* `label` is in lower case. NULL if it names none of them. */
const struct ph_charset *ph_charset_find(const char *label);

#endif
