/* The workloads on libuv. */
#include <uv.h>

#include "bench/core/workloads.h"

static long calls, wanted;
static uv_timer_t *handles;

static long run_default(void)
{
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    return calls;
}

static void on_timer(uv_timer_t *timer)
{
    (void)timer;
    calls++;
}

static void start_timers(long count, long shortest, long delays)
{
    uv_loop_t *loop = uv_default_loop();
    handles = allocate(count, sizeof(*handles));
    for (uv_timer_t *timer = handles; timer < handles + count; timer++) {
        uv_timer_init(loop, timer);
        check(uv_timer_start(timer, on_timer, shortest + draw(delays), 0));
    }
}

long fire_timers(long count, long width)
{
    start_timers(count, 1, width);
    return run_default();
}

long restart_timers(long count, long width)
{
    start_timers(width, 60000, 1);
    start_clock();
    while (count--)
        check(uv_timer_start(&handles[draw(width)], on_timer, 60000, 0));
    while (width--)
        calls += uv_is_active((uv_handle_t *)&handles[width]);
    return calls;
}

/* An idle handle is the cheapest way to be called in every iteration of libuv. */
static void on_idle(uv_idle_t *idle)
{
    if (++calls == wanted)
        uv_idle_stop(idle);
}

long iterate(long count, long width)
{
    (void)width;
    static uv_idle_t idle;
    wanted = count;
    uv_idle_init(uv_default_loop(), &idle);
    uv_idle_start(&idle, on_idle);
    return run_default();
}

static uv_async_t ping, pong;

static void on_ping(uv_async_t *async)
{
    if (++calls == wanted)
        uv_unref((uv_handle_t *)async);
    uv_async_send(&pong);
}

static void on_pong(uv_async_t *async)
{
    if (calls == wanted)
        uv_unref((uv_handle_t *)async);
    else
        uv_async_send(&ping);
}

static void run_other(void *loop)
{
    uv_run(loop, UV_RUN_DEFAULT);
}

long wake_up(long count, long width)
{
    (void)width;
    static uv_loop_t other;
    uv_thread_t thread;
    wanted = count;
    check(uv_loop_init(&other));
    check(uv_async_init(&other, &ping, on_ping));
    check(uv_async_init(uv_default_loop(), &pong, on_pong));
    check(uv_thread_create(&thread, run_other, &other));
    uv_async_send(&ping);
    return run_default();
}

static void on_work(uv_work_t *work)
{
    (void)work;
}

static void on_done(uv_work_t *work, int status)
{
    check(status);
    if (++calls <= wanted)
        check(uv_queue_work(work->loop, work, on_work, on_done));
}

long run_work(long count, long width)
{
    static uv_work_t *requests;
    requests = allocate(width, sizeof(*requests));
    wanted = count - width;
    while (width--)
        check(uv_queue_work(uv_default_loop(), &requests[width], on_work, on_done));
    return run_default();
}

static char buffer[1 << 16];

static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *lent)
{
    (void)handle, (void)suggested;
    *lent = uv_buf_init(buffer, sizeof(buffer));
}

static void send_buffer(uv_stream_t *stream, ssize_t size)
{
    check(uv_try_write(stream, &(uv_buf_t){buffer, (size_t)size}, 1));
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *lent)
{
    (void)lent;
    check(size);
    calls += size;
    if (wanted-- > 0)
        send_buffer(stream, size);
    else
        uv_stop(stream->loop);
}

long echo(long count, long width)
{
    static uv_tcp_t *streams;
    streams = allocate(2 * width, sizeof(*streams));
    for (uv_tcp_t *pair = streams; pair < streams + 2 * width; pair += 2) {
        int fds[2];
        connect_pair(fds);
        for (int end = 0; end < 2; end++) {
            uv_tcp_init(uv_default_loop(), &pair[end]);
            check(uv_tcp_open(&pair[end], fds[end]));
            check(uv_read_start((uv_stream_t *)&pair[end], lend_buffer, on_read));
        }
        send_buffer((uv_stream_t *)pair, MESSAGE_SIZE);
    }
    wanted = 2 * count - width;
    start_clock();
    while (run_default() < 2 * count * MESSAGE_SIZE)
        continue;
    return calls;
}
