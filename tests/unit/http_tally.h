/* A request that writes down what happens to it. */
#ifndef PH_TESTS_UNIT_HTTP_TALLY_H
#define PH_TESTS_UNIT_HTTP_TALLY_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include <cmocka.h>

#include "phased.h"

struct tally {
    struct ph_http *http;
    void (*after_each)(struct tally *tally); /* but the end; may be NULL */
    char steps[32];                          /* the first callbacks: r, d, w (drain) and e */
    char body[1024], reason[256], url[256];
    size_t size;
    int status, error;
    int64_t expiry;
    bool ended;
};

int tally_start(struct ph_loop *loop, struct tally *tally, const struct ph_http_request *request);

/* Runs one request on a loop that has nothing else alive. */
struct tally tally_run(struct ph_loop *loop, const struct ph_http_request *request);

#endif
