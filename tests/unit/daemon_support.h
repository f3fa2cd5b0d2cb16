/* What the tests of the daemon's parsers share. */
#ifndef PH_TESTS_UNIT_DAEMON_SUPPORT_H
#define PH_TESTS_UNIT_DAEMON_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "loop/list.h"

/* From a fixed seed. */
static inline unsigned below(unsigned bound)
{
    static unsigned short seed[3] = {1, 2, 3};
    return (unsigned)(erand48(seed) * bound);
}

static inline void assert_mentions(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("\"%s\" lacks \"%s\"", text, words);
}

#endif
