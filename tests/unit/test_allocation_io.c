/* HTTP, name lookups and files, with each allocation failing in turn. */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "loop/files.h"
#include "loop/loop.h"
#include "tests/unit/failing_allocator.h"
#include "tests/unit/http_peer.h"
#include "tests/unit/http_tally.h"

enum { LARGE = 200000 };

static struct ph_loop *loop;
static struct peer peer;
static void (*use_loop)(void);

/* Whether it worked. The only other outcome is -ENOMEM, and only once memory was refused. */
static bool worked(int64_t result)
{
    if (result >= 0)
        return true;
    assert_int_equal(result, -ENOMEM);
    assert_true(allocation_failed());
    return false;
}

static void with_new_loop(void)
{
    if (!worked(ph_loop_new(&ph_mode_node, &loop)))
        return;
    peer_open(&peer, loop);
    use_loop();
    peer_close(&peer);
    ph_loop_free(loop);
}

static void try_each(void **state)
{
    use_loop = *(void (**)(void)) * state;
    assert_true(fail_each_allocation(with_new_loop) > 3);
}

static bool begin(struct tally *tally, const char *path, struct ph_http_request request)
{
    char url[256];
    snprintf(url, sizeof(url), "%s://127.0.0.1:%d%s", request.want_certificate ? "https" : "http",
             peer.port, path);
    request.url = url;
    return worked(tally_start(loop, tally, &request));
}

static int outcome(struct tally *tally)
{
    assert_int_equal(ph_loop_run(loop, PH_RUN_ALL), 0);
    assert_true(tally->ended);
    return tally->error;
}

static void a_redirected_request(void)
{
    const struct ph_http_header header = {"X-Name", "value"};
    const struct ph_http_request request = {.headers = &header,
                                            .header_count = 1,
                                            .timeout = 600 * PH_SECOND,
                                            .idle_timeout = 500 * PH_SECOND};
    struct tally tally = {0};
    if (begin(&tally, "/to//echo", request) && worked(outcome(&tally)))
        assert_non_null(strstr(tally.body, "X-Name: value"));
}

static void large_responses_side_by_side(void)
{
    struct tally tallies[2] = {0};
    bool began[2];
    for (int i = 0; i < 2; i++)
        began[i] = begin(&tallies[i], "/bytes/200000", (struct ph_http_request){0});
    for (int i = 0; i < 2; i++)
        if (began[i] && worked(outcome(&tallies[i])))
            assert_int_equal(tallies[i].size, LARGE);
}

static void a_streamed_body(void)
{
    struct tally tally = {0};
    if (!begin(&tally, "/echo", (struct ph_http_request){.method = "POST", .streams_body = true}))
        return;
    if (!worked(ph_http_write(tally.http, "part", 4)))
        return; /* ph_loop_free() ends it */
    assert_int_equal(ph_http_write(tally.http, NULL, 0), 0);
    if (worked(outcome(&tally)))
        assert_non_null(strstr(tally.body, "4\r\npart\r\n"));
}

/* A timer that could not be started must not leave the request waiting for ever. */
static void a_silent_peer(void)
{
    struct tally tally = {0};
    if (begin(&tally, "/hold", (struct ph_http_request){.idle_timeout = 20 * PH_MS}) &&
        outcome(&tally) != -ETIME)
        assert_false(worked(tally.error));
}

static void a_handshake_that_never_ends(void)
{
    struct tally tally = {0};
    const struct ph_http_request request = {.want_certificate = true, .timeout = 20 * PH_MS};
    if (begin(&tally, "/", request))
        assert_true(outcome(&tally) < 0 && tally.reason[0]);
}

static void count_call(struct ph_loop *from, void *data)
{
    (void)from;
    ++*(int *)data;
}

static void a_lookup_and_files(void)
{
    struct ph_lookup lookup;
    int calls = 0;
    if (worked(ph_lookup_start(loop, &lookup, "127.0.0.1", PH_IPV4, count_call, &calls))) {
        assert_int_equal(ph_loop_run(loop, PH_RUN_ALL), 0);
        assert_int_equal(calls, 1);
        assert_string_equal(lookup.addresses[0].host, "127.0.0.1");
    }
    struct ph_file_op link = {.verb = PH_FILE_READLINK, .path = "/proc/self/exe"};
    if (worked(ph_file(loop->world, &link)))
        assert_non_null(strstr(link.output, "test_allocation_io"));
    free(link.output);
    struct ph_file_op list = {.verb = PH_FILE_LIST, .path = "/proc/self/fd"};
    if (worked(ph_file(loop->world, &list)))
        assert_int_equal(list.output[0], DT_LNK);
    free(list.output);
    char *bytes = NULL;
    if (worked(ph_file_read_all(loop->world, "/proc/self/status", &bytes)))
        assert_memory_equal(bytes, "Name:", 5);
    free(bytes);
}

#define CASE(scenario)                                                                             \
    {                                                                                              \
#scenario, try_each, NULL, NULL, &(void (*)(void))                                         \
        {                                                                                          \
            scenario                                                                               \
        }                                                                                          \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_redirected_request), CASE(large_responses_side_by_side), CASE(a_streamed_body),
        CASE(a_silent_peer),        CASE(a_handshake_that_never_ends),  CASE(a_lookup_and_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
