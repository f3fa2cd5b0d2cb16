#include "tests/unit/http_tally.h"

#include <string.h>

static void note(struct tally *tally, char step)
{
    assert_false(tally->ended);
    size_t count = strlen(tally->steps);
    if (count + 1 < sizeof(tally->steps))
        tally->steps[count] = step;
    tally->ended = step == 'e';
    if (tally->after_each && !tally->ended)
        tally->after_each(tally);
}

static void on_response(void *data, const struct ph_http_response *response)
{
    struct tally *tally = data;
    tally->status = response->status;
    tally->expiry = response->certificate_expiry;
    snprintf(tally->url, sizeof(tally->url), "%s", response->url);
    note(tally, 'r');
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct tally *tally = data;
    if (tally->size + size < sizeof(tally->body))
        memcpy(tally->body + tally->size, bytes, size);
    tally->size += size;
    note(tally, 'd');
}

static void on_end(void *data, int error, const char *reason)
{
    struct tally *tally = data;
    tally->error = error;
    snprintf(tally->reason, sizeof(tally->reason), "%s", reason);
    note(tally, 'e');
}

static void on_drain(void *data)
{
    note(data, 'w');
}

int tally_start(struct ph_loop *loop, struct tally *tally, const struct ph_http_request *request)
{
    static const struct ph_http_callbacks callbacks = {on_response, on_data, on_end, on_drain};
    return ph_http_start(loop, request, &callbacks, tally, &tally->http);
}

struct tally tally_run(struct ph_loop *loop, const struct ph_http_request *request)
{
    struct tally tally = {0};
    assert_int_equal(tally_start(loop, &tally, request), 0);
    assert_string_equal(tally.steps, "");
    assert_int_equal(ph_loop_run(loop, PH_RUN_ALL), 0);
    assert_true(tally.ended);
    return tally;
}
