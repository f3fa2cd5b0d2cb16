/* What ph_http_start() promises whatever carries the request. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "net/http/transport.h"
#include "tests/unit/http_tally.h"

#define URL "http://phased.invalid/"

static struct ph_loop *loop;

/* A transport that the test drives by hand. */
static struct fake {
    const struct ph_http_callbacks *sink;
    void *data;
    bool at_once, paused, cancelled;
} fake;

static void respond(void)
{
    fake.sink->on_response(fake.data, &(struct ph_http_response){.status = 201, .url = URL});
}

static int start(const struct ph_http_transport *transport, struct ph_loop *on,
                 const struct ph_http_request *request, const struct ph_http_callbacks *sink,
                 void *data, void **exchange)
{
    (void)transport, (void)on;
    if (strcmp(request->method, "DELETE") == 0)
        return -EACCES;
    fake.sink = sink;
    fake.data = data;
    *exchange = &fake;
    if (fake.at_once) {
        respond();
        sink->on_data(data, "body", 4);
        sink->on_end(data, 0, NULL);
    }
    return 0;
}

static void pause_fake(void *exchange)
{
    ((struct fake *)exchange)->paused = true;
}

static void resume_fake(void *exchange)
{
    ((struct fake *)exchange)->paused = false;
}

static void cancel_fake(void *exchange)
{
    ((struct fake *)exchange)->cancelled = true;
}

static int open_loop(void **state)
{
    (void)state;
    static const struct ph_http_transport transport = {start, pause_fake, resume_fake, cancel_fake,
                                                       NULL};
    static struct ph_world world;
    world = ph_world_real;
    world.http = &transport;
    fake = (struct fake){0};
    assert_int_equal(ph_loop_new(&ph_mode_node, &loop), 0);
    loop->world = &world;
    return 0;
}

static int close_loop(void **state)
{
    (void)state;
    ph_loop_free(loop);
    return 0;
}

static void bad_requests_never_reach_it(void **state)
{
    (void)state;
    const struct ph_http_header headers[] = {
        {"a", "b\r\nc: d"},
        {"a", "b\n"},
        {"a b", "c"},
        {"a:", "b"},
        {"", "b"},
        {"Transfer-Encoding", "chunked"},
        {"Content-Length", "1"},
        {"Content-Length", ""},
    };
    struct tally tally = {0};
    for (size_t i = 0; i < PH_COUNT(headers); i++) {
        struct ph_http_request request = {.url = URL, .headers = &headers[i], .header_count = 1};
        assert_int_equal(tally_start(loop, &tally, &request), -EINVAL);
    }
    const struct {
        struct ph_http_request request;
        int error;
    } cases[] = {
        {{.url = URL, .method = "GET /\r\n"}, -EINVAL}, {{.url = URL "a b"}, -EINVAL},
        {{.url = "phased.invalid"}, -EINVAL},           {{.url = "http://"}, -EINVAL},
        {{.url = "file:///a"}, -EPROTONOSUPPORT},       {{.url = URL, .method = "DELETE"}, -EACCES},
    };
    for (size_t i = 0; i < PH_COUNT(cases); i++)
        assert_int_equal(tally_start(loop, &tally, &cases[i].request), cases[i].error);
    assert_null(fake.sink);
    assert_false(ph_loop_alive(loop));
}

static void note_tick(struct ph_loop *on, void *data)
{
    (void)on;
    struct tally *tally = data;
    tally->steps[strlen(tally->steps)] = 't';
}

static void queue_tick(struct tally *tally)
{
    static struct ph_task tick;
    ph_task_init(&tick, note_tick, tally);
    ph_next_tick(loop, &tick);
}

static void each_step_is_a_callback_of_one_poll(void **state)
{
    (void)state;
    fake.at_once = true;
    struct tally tally = {.after_each = queue_tick};
    tally_start(loop, &tally, &(struct ph_http_request){.url = URL});
    assert_string_equal(tally.steps, "");
    assert_int_equal(ph_loop_run(loop, PH_RUN_NOWAIT), 0);
    assert_string_equal(tally.steps, "rtdte");
    assert_string_equal(tally.body, "body");
    assert_false(fake.cancelled);
}

static void cancel_now(struct tally *tally)
{
    ph_http_cancel(tally->http);
}

static void a_callback_may_cancel(void **state)
{
    (void)state;
    struct tally tally = {.after_each = cancel_now};
    tally_start(loop, &tally, &(struct ph_http_request){.url = URL});
    respond();
    fake.sink->on_data(fake.data, "a", 1);
    assert_int_equal(ph_loop_run(loop, PH_RUN_ALL), 0);
    assert_string_equal(tally.steps, "r");
    assert_true(fake.cancelled);
}

static void a_timeout_cancels_the_exchange(void **state)
{
    (void)state;
    struct tally tally = tally_run(loop, &(struct ph_http_request){.url = URL, .timeout = PH_MS});
    assert_int_equal(tally.error, -ETIMEDOUT);
    assert_string_equal(tally.reason, "timed out after 0.001 s");
    assert_true(fake.cancelled);
}

struct reader {
    size_t size;
    bool paused, ended;
};

static void check_bytes(void *data, const char *bytes, size_t size)
{
    struct reader *reader = data;
    assert_false(reader->paused);
    for (size_t i = 0; i < size; i++)
        if ((uint8_t)bytes[i] != reader->size++ % 251)
            fail();
}

static void check_end(void *data, int error, const char *reason)
{
    (void)reason;
    assert_int_equal(error, 0);
    ((struct reader *)data)->ended = true;
}

static void any_mix_of_pauses_keeps_every_byte_in_order(void **state)
{
    (void)state;
    static char pattern[251 + 100000];
    for (size_t i = 0; i < sizeof(pattern); i++)
        pattern[i] = (char)(i % 251);
    const struct ph_http_callbacks callbacks = {.on_data = check_bytes, .on_end = check_end};
    for (unsigned seed = 1; seed <= 20; seed++) {
        struct reader reader = {0};
        struct ph_http *http;
        fake.paused = false;
        ph_http_start(loop, &(struct ph_http_request){.url = URL}, &callbacks, &reader, &http);
        respond();
        size_t sent = 0;
        for (unsigned random = seed, step = 0; step < 200; step++) {
            int action = rand_r(&random) % 4;
            size_t size = (size_t)rand_r(&random) % 100000 >> rand_r(&random) % 16;
            if (action == 0) {
                reader.paused = !reader.paused;
                (reader.paused ? ph_http_pause : ph_http_resume)(http);
            } else if (action == 1) {
                assert_int_equal(ph_loop_run(loop, PH_RUN_NOWAIT), !reader.paused);
                assert_true(reader.paused || (reader.size == sent && !fake.paused));
            } else if (!fake.paused) {
                fake.sink->on_data(fake.data, pattern + sent % 251, size);
                sent += size;
                assert_true(!reader.paused || fake.paused || sent - reader.size < 64 << 10);
            }
        }
        fake.sink->on_end(fake.data, 0, NULL);
        reader.paused = false;
        ph_http_resume(http);
        ph_loop_run(loop, PH_RUN_ALL);
        assert_true(reader.ended);
        assert_int_equal(reader.size, sent);
    }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, open_loop, close_loop)

static void a_transport_that_takes_no_body_lets_the_writer_go_on(void **state)
{
    (void)state;
    struct tally plain = {0}, streamed = {0};
    assert_int_equal(tally_start(loop, &plain, &(struct ph_http_request){.url = URL}), 0);
    assert_int_equal(ph_http_write(plain.http, "part", 4), -EINVAL);
    ph_http_cancel(plain.http);

    const struct ph_http_request request = {.url = URL, .method = "POST", .streams_body = true};
    assert_int_equal(tally_start(loop, &streamed, &request), 0);
    assert_int_equal(ph_http_write(streamed.http, "part", 4), 0);
    fake.sink->on_end(fake.data, 0, NULL);
    assert_int_equal(ph_http_write(streamed.http, "more", 4), -EPIPE);
    assert_int_equal(ph_loop_run(loop, PH_RUN_ALL), 0);
    assert_string_equal(streamed.steps, "we");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(bad_requests_never_reach_it),
        TEST(a_transport_that_takes_no_body_lets_the_writer_go_on),
        TEST(each_step_is_a_callback_of_one_poll),
        TEST(a_callback_may_cancel),
        TEST(a_timeout_cancels_the_exchange),
        TEST(any_mix_of_pauses_keeps_every_byte_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
