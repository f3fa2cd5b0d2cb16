/* The HTTP client on the real network, against a peer on its own loop. */
#include <errno.h>
#include <netdb.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "loop/loop.h"
#include "tests/unit/http_peer.h"
#include "tests/unit/http_tally.h"

static struct ph_loop *loop;
static struct peer peer;

/* libcurl's lookups come here, on its threads, and fail once they are let go. */
static sem_t lookup_began, lookup_may_end;

int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **result)
{
    (void)name, (void)service, (void)hints, (void)result;
    sem_post(&lookup_began);
    sem_wait(&lookup_may_end);
    return EAI_NONAME;
}

static int open_loop(void **state)
{
    assert_int_equal(ph_loop_new(*state ? *state : &ph_mode_node, &loop), 0);
    peer_open(&peer, loop);
    return 0;
}

static int close_loop(void **state)
{
    (void)state;
    peer_close(&peer);
    ph_loop_free(loop);
    return 0;
}

/* Valid until the next call. */
static const char *url(const char *path)
{
    static char text[256];
    snprintf(text, sizeof(text), "http://127.0.0.1:%d%s", peer.port, path);
    return text;
}

#define REQUEST(...) (&(struct ph_http_request){__VA_ARGS__})
#define RUN_UNTIL(condition)                                                                       \
    while (!(condition))                                                                           \
    ph_loop_run(loop, PH_RUN_ONCE)

static void sends_a_request_and_reuses_its_connection(void **state)
{
    (void)state;
    const struct ph_http_header header = {"X-Name", "value"};
    struct tally put =
        tally_run(loop, REQUEST(url("/echo"), "PUT", &header, 1, .body = "body", .body_size = 4));
    assert_string_equal(put.steps, "rde");
    assert_int_equal(put.status, 200);
    assert_int_equal(put.error, 0);
    assert_ptr_equal(strstr(put.body, "PUT /echo HTTP/1.1\r\n"), put.body);
    assert_non_null(strstr(put.body, "\r\nUser-Agent: phased/" PACKAGE_VERSION "\r\n"));
    assert_non_null(strstr(put.body, "\r\nX-Name: value\r\n"));
    assert_non_null(strstr(put.body, "\r\n\r\nbody"));

    struct tally get = tally_run(loop, REQUEST(.url = url("/echo")));
    assert_ptr_equal(strstr(get.body, "GET /echo"), get.body);
    assert_null(strstr(get.body, "X-Name"));
    assert_int_equal(peer.accepted, 1);
}

static void an_idle_connection_is_watched_only_for_its_end(void **state)
{
    (void)state;
    tally_run(loop, REQUEST(.url = url("/echo"), .timeout = PH_SECOND * 60,
                            .idle_timeout = PH_SECOND * 60));
    ph_loop_run(loop, PH_RUN_NOWAIT);
    assert_int_equal(peer.open, 1);
    assert_int_equal(loop->poller.watching, 3); /* the peer's two, and the set of hang-ups */
    for (size_t i = 0; i < loop->timers.store.count; i++)
        assert_true(ph_list_empty(&loop->timers.store.heap[i].list->timers));
    peer_end_connections(&peer);
    RUN_UNTIL(!peer.open);
    assert_int_equal(loop->poller.watching, 1);
    assert_int_equal(tally_run(loop, REQUEST(url("/echo"), .method = "POST")).status, 200);
}

static void a_fresh_connection_is_neither_taken_nor_kept(void **state)
{
    (void)state;
    tally_run(loop, REQUEST(.url = url("/echo")));
    tally_run(loop, REQUEST(url("/echo"), .fresh_connection = true));
    assert_int_equal(peer.accepted, 2);
    RUN_UNTIL(peer.open == 1);
    tally_run(loop, REQUEST(.url = url("/echo")));
    assert_int_equal(peer.accepted, 2);
}

static void credentials_stay_with_their_request_and_origin(void **state)
{
    (void)state;
    struct peer other;
    peer_open(&other, loop);
    char text[256];
    snprintf(text, sizeof(text), "http://a:b@127.0.0.1:%d/to//echo", peer.port);
    assert_non_null(
        strstr(tally_run(loop, REQUEST(.url = text)).body, "Authorization: Basic YTpi"));
    assert_null(strstr(tally_run(loop, REQUEST(.url = url("/echo"))).body, "Authorization"));

    const struct ph_http_header headers[] = {{"Cookie", "c"}, {"Host", "h"}, {"X-Kept", "k"}};
    const char *const starts[] = {"http://", "//"};
    for (size_t i = 0; i < PH_COUNT(starts); i++) {
        snprintf(text, sizeof(text), "http://a:b@127.0.0.1:%d/to/%s127.0.0.1:%d/echo", peer.port,
                 starts[i], other.port);
        struct tally moved = tally_run(loop, REQUEST(text, .headers = headers, .header_count = 3));
        assert_non_null(strstr(moved.body, "X-Kept: k"));
        assert_non_null(strstr(moved.body, "Host: 127.0.0.1"));
        assert_null(strstr(moved.body, "Cookie"));
        assert_null(strstr(moved.body, "Authorization"));
    }
    peer_close(&other);
}

static void failures_have_their_errno(void **state)
{
    (void)state;
    const struct {
        const char *path;
        struct ph_http_request settings;
        int error;
    } cases[] = {
        {"/to/file:///nowhere", {0}, -EPROTONOSUPPORT},
        {"/to/", {0}, -ELOOP},
        {"/to//echo", {.redirect = PH_HTTP_REFUSE}, -EREMCHG},
        {"/headers", {0}, -EMSGSIZE},
        {"/hold", {.timeout = PH_MS}, -ETIMEDOUT},
        {"/hold", {.idle_timeout = PH_MS}, -ETIME},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++) {
        struct ph_http_request request = cases[i].settings;
        request.url = url(cases[i].path);
        struct tally tally = tally_run(loop, &request);
        assert_int_equal(tally.error, cases[i].error);
        assert_string_equal(tally.steps, "e");
        assert_string_not_equal(tally.reason, "");
    }
    struct peer gone;
    peer_open(&gone, loop);
    peer_close(&gone);
    char text[64];
    snprintf(text, sizeof(text), "http://127.0.0.1:%d/", gone.port);
    assert_int_equal(tally_run(loop, REQUEST(.url = text)).error, -ECONNREFUSED);
    struct tally bad = {0};
    assert_int_equal(tally_start(loop, &bad, REQUEST(.url = "http://127.0.0.1:x/")), -EINVAL);
    assert_false(ph_loop_alive(loop));
}

static void pause_at_the_response(struct tally *tally)
{
    if (!tally->size)
        ph_http_pause(tally->http);
}

static void pausing_holds_the_peer_back(void **state)
{
    (void)state;
    struct tally big = {.after_each = pause_at_the_response};
    tally_start(loop, &big, REQUEST(.url = url("/bytes/100000000")));
    assert_int_equal(ph_loop_run(loop, PH_RUN_ALL), 0);
    for (int i = 0; i < 5000; i++)
        ph_loop_run(loop, PH_RUN_NOWAIT);
    assert_string_equal(big.steps, "r");
    assert_in_range(peer.sent, 1, 50000000); /* what the kernel holds */

    ph_http_resume(big.http);
    ph_loop_run(loop, PH_RUN_ALL);
    assert_int_equal(big.error, 0);
    assert_int_equal(big.size, 100000000);
}

static void cancelling_closes_the_connection(void **state)
{
    (void)state;
    struct tally held = {0};
    tally_start(loop, &held, REQUEST(.url = url("/hold")));
    RUN_UNTIL(peer.held);
    ph_http_cancel(held.http);
    assert_false(ph_loop_alive(loop));
    RUN_UNTIL(!peer.open);
    assert_string_equal(held.steps, "");
}

static void write_more(struct tally *tally)
{
    if (strcmp(tally->steps, "w") == 0)
        assert_int_equal(ph_http_write(tally->http, "two", 3), 0);
    else if (strcmp(tally->steps, "ww") == 0)
        assert_int_equal(ph_http_write(tally->http, NULL, 0), 0);
}

static void streams_a_body(void **state)
{
    (void)state;
    struct tally tally = {.after_each = write_more};
    tally_start(loop, &tally, REQUEST(url("/echo"), "POST", .streams_body = true));
    assert_int_equal(ph_http_write(tally.http, "one", 3), 0);
    ph_loop_run(loop, PH_RUN_ALL);
    assert_string_equal(tally.steps, "wwrde");
    assert_non_null(strstr(tally.body, "\r\n\r\n3\r\none\r\n3\r\ntwo\r\n0\r\n\r\n"));
}

static void a_stuck_lookup_blocks_nothing(void **state)
{
    (void)state;
    struct tally stuck = {0}, failed = {0};
    tally_start(loop, &stuck, REQUEST(.url = "http://stuck.invalid/", .timeout = PH_MS));
    ph_loop_run(loop, PH_RUN_ALL);
    assert_int_equal(stuck.error, -ETIMEDOUT);

    tally_start(loop, &failed, REQUEST(.url = "http://missing.invalid/"));
    ph_loop_run(loop, PH_RUN_NOWAIT);
    sem_wait(&lookup_began);
    struct tally near = {0};
    tally_start(loop, &near, REQUEST(.url = url("/echo")));
    RUN_UNTIL(near.ended);
    assert_int_equal(near.status, 200);
    assert_false(failed.ended);

    sem_post(&lookup_may_end);
    sem_post(&lookup_may_end);
    ph_loop_run(loop, PH_RUN_ALL);
    assert_int_equal(failed.error, -ENXIO);
}

static void freeing_the_loop_does_not_wait_for_a_lookup(void **state)
{
    (void)state;
    while (sem_trywait(&lookup_began) == 0 || sem_trywait(&lookup_may_end) == 0)
        continue;
    static struct tally stuck;
    tally_start(loop, &stuck, REQUEST(.url = "http://stuck.invalid/"));
    ph_loop_run(loop, PH_RUN_NOWAIT);
    sem_wait(&lookup_began);
    assert_true(ph_loop_alive(loop));
}

static void requests_wait_for_descriptors(void **state)
{
    (void)state;
    enum { COUNT = 600, FILES = 400, AT_ONCE = FILES / 2 + 1 };
    struct rlimit before;
    getrlimit(RLIMIT_NOFILE, &before);
    struct tally *tallies = calloc(COUNT, sizeof(*tallies));
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){FILES, before.rlim_max});
    for (int i = 0; i < COUNT; i++)
        tally_start(loop, &tallies[i], REQUEST(.url = url("/hold")));
    setrlimit(RLIMIT_NOFILE, &before);

    for (size_t left = COUNT, round; left; left -= round) {
        round = left < AT_ONCE ? left : AT_ONCE;
        RUN_UNTIL(peer.held == round);
        peer_release(&peer);
    }
    ph_loop_run(loop, PH_RUN_ALL);
    for (int i = 0; i < COUNT; i++)
        assert_string_equal(tallies[i].body, "released");
    assert_int_equal(peer.accepted, AT_ONCE);
    free(tallies);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_loop, close_loop)
#define TEST_IN(mode, name)                                                                        \
    {                                                                                              \
#name " (" #mode ")", name, open_loop, close_loop, (void *)&ph_mode_##mode                 \
    }

int main(void)
{
    sem_init(&lookup_began, 0, 0);
    sem_init(&lookup_may_end, 0, 0);
    const struct CMUnitTest tests[] = {
        TEST(sends_a_request_and_reuses_its_connection),
        TEST_IN(node10, sends_a_request_and_reuses_its_connection),
        TEST_IN(browser, sends_a_request_and_reuses_its_connection),
        TEST(an_idle_connection_is_watched_only_for_its_end),
        TEST(a_fresh_connection_is_neither_taken_nor_kept),
        TEST(credentials_stay_with_their_request_and_origin),
        TEST(failures_have_their_errno),
        TEST(pausing_holds_the_peer_back),
        TEST_IN(browser, pausing_holds_the_peer_back),
        TEST(cancelling_closes_the_connection),
        TEST(streams_a_body),
        TEST(requests_wait_for_descriptors),
        TEST(a_stuck_lookup_blocks_nothing),
        TEST(freeing_the_loop_does_not_wait_for_a_lookup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
