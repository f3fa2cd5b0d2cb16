/* TCP, Unix sockets, pipes, wrapped streams and name lookup, all on this machine. */
#include "tests/unit/loop_fixture.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "net/stream/sockets.h"

enum { LARGE = 8 << 20 };

static const struct ph_address any_port = {PH_IPV4, 0, "127.0.0.1"};
static struct ph_listener listener;
static struct ph_tcp client, server;
static char sent[LARGE], received[LARGE];
static size_t received_size;

static void note_status(const char *word, int error)
{
    note(word);
    if (error)
        note(strerrorname_np(-error));
}

static void on_connect(void *data, int error)
{
    (void)data;
    note_status("connect", error);
}

static void on_data(void *data, const char *bytes, size_t size)
{
    (void)data;
    assert_true(size <= LARGE - received_size);
    memcpy(received + received_size, bytes, size);
    received_size += size;
}

static void on_end(void *data, int error)
{
    (void)data;
    note_status("end", error);
}

static void on_written(void *name, int error)
{
    note_status(name, error);
}

static void on_shutdown(void *data, int error)
{
    (void)data;
    note_status("shutdown", error);
}

static void on_close(void *name)
{
    note(name);
}

static const struct ph_tcp_callbacks callbacks = {on_connect, on_data, on_end, on_shutdown,
                                                  on_close};

static void accept_one(void *data, int fd)
{
    (void)data;
    assert_true(fd >= 0);
    ph_tcp_open(the_loop, &server, fd, &callbacks, "server-closed");
    ph_listener_stop(&listener);
}

static void dial(const struct ph_address *address)
{
    ph_tcp_open(the_loop, &client, -1, &callbacks, "client-closed");
    assert_int_equal(ph_tcp_connect(&client, address, NULL), 0);
}

static void connect_through(const struct ph_address *address)
{
    use_real_clock();
    received_size = 0;
    assert_int_equal(ph_listener_start(the_loop, &listener, address, 1, 0, accept_one, NULL), 0);
    dial(&listener.address);
    assert_run("connect");
}

static void hang_up(void)
{
    ph_tcp_close(&client);
    ph_tcp_close(&server);
    assert_run("server-closed client-closed");
}

static void completions_use_their_phases(const struct ph_mode *mode, const char *expected)
{
    use_loop(mode);
    connect_through(&any_port);
    struct ph_write request;
    queue(ph_immediate, "check", NULL);
    post(PH_SOURCE_NETWORK, "poll", NULL);
    assert_int_equal(ph_tcp_write(&client, &request, "abc", 3, on_written, "written"), 0);
    assert_int_equal(ph_tcp_shutdown(&client), 0);
    struct ph_tcp idle;
    ph_tcp_open(the_loop, &idle, -1, &callbacks, "closed");
    ph_tcp_close(&idle);
    assert_notes("");
    assert_run(expected);
    hang_up();
}

TEST(completions_are_pending_and_closes_come_last)
{
    completions_use_their_phases(&ph_mode_node, "written shutdown poll check closed");
    completions_use_their_phases(&ph_mode_node10, "written shutdown poll check closed");
}

TEST(writes_of_any_size_arrive_in_order_before_the_end)
{
    for (size_t mode = 0; mode < PH_COUNT(all_modes); mode++) {
        use_loop(all_modes[mode]);
        connect_through(&any_port);
        struct ph_write requests[64];
        unsigned seed = (unsigned)mode;
        for (size_t at = 0; at < LARGE; at += 251)
            sent[at] = (char)rand_r(&seed);
        size_t size = 0;
        for (size_t i = 0; i < PH_COUNT(requests); i++) {
            size_t part = (size_t)rand_r(&seed) % (i % 4 ? 9 : 2 * LARGE / PH_COUNT(requests));
            part = i + 1 == PH_COUNT(requests) ? LARGE - size : part;
            assert_int_equal(ph_tcp_write(&client, &requests[i], sent + size, part, NULL, NULL), 0);
            size += part;
        }
        assert_true(client.queued > 0);
        assert_int_equal(ph_tcp_try_write(&client, "x", 1), 0);
        assert_int_equal(ph_tcp_shutdown(&client), 0);
        assert_int_equal(ph_tcp_try_write(&client, "x", 1), -EPIPE);
        assert_int_equal(ph_tcp_shutdown(&client), -ENOTCONN);
        assert_int_equal(ph_tcp_resume(&server), 0);
        assert_run("shutdown end");
        assert_int_equal(client.queued, 0);
        assert_int_equal(received_size, LARGE);
        assert_memory_equal(received, sent, LARGE);
        assert_int_equal(ph_tcp_resume(&server), -ENOTCONN);

        /* The other half is still open. */
        assert_int_equal(ph_tcp_try_write(&server, "late", 4), 4);
        hang_up();
    }
}

TEST(closing_makes_every_callback_that_is_owed)
{
    connect_through(&any_port);
    struct ph_write small, large;
    ph_tcp_write(&client, &small, "x", 1, on_written, "small");
    ph_tcp_write(&client, &large, sent, LARGE, on_written, "large");
    ph_tcp_shutdown(&client);
    ph_tcp_close(&client);
    ph_tcp_close(&client);
    assert_int_equal(ph_tcp_try_write(&client, "x", 1), -EBADF);
    assert_run("small large ECANCELED shutdown ECANCELED client-closed");
    ph_tcp_drop(&server);

    dial(&listener.address);
    ph_tcp_close(&client);
    assert_run("connect ECANCELED client-closed");
}

TEST(a_reset_ends_reading_and_writing_without_a_signal)
{
    connect_through(&any_port);
    assert_int_equal(ph_tcp_set(&server, PH_TCP_RESET_ON_CLOSE, 1), 0);
    ph_tcp_drop(&server);
    ph_tcp_resume(&client);
    assert_run("end ECONNRESET");
    assert_int_equal(ph_tcp_try_write(&client, "x", 1), -EPIPE);
    ph_tcp_drop(&client);
}

TEST(only_requests_keep_an_unreferenced_connection_alive)
{
    connect_through(&any_port);
    ph_tcp_resume(&client);
    assert_true(ph_loop_alive(the_loop));
    ph_tcp_ref(&client, false);
    assert_false(ph_loop_alive(the_loop));
    ph_tcp_ref(&server, false);
    ph_tcp_resume(&server);
    struct ph_write request;
    ph_tcp_write(&client, &request, sent, LARGE, on_written, "written");
    assert_run("written");
    hang_up();
}

TEST(addresses_match_and_taken_or_closed_ports_are_refused)
{
    connect_through(&any_port);
    struct ph_address local, peer;
    assert_int_equal(ph_tcp_address(&client, PH_LOCAL, &local), 0);
    assert_int_equal(ph_tcp_address(&server, PH_PEER, &peer), 0);
    assert_int_equal(local.port, peer.port);
    assert_string_equal(peer.host, "127.0.0.1");
    hang_up();
    dial(&listener.address);
    assert_run("connect ECONNREFUSED");
    ph_tcp_drop(&client);

    struct ph_listener second;
    assert_int_equal(ph_listener_start(the_loop, &listener, &any_port, 1, 0, accept_one, NULL), 0);
    assert_int_equal(
        ph_listener_start(the_loop, &second, &listener.address, 1, 0, accept_one, NULL),
        -EADDRINUSE);
    assert_int_equal(ph_listener_start(the_loop, &second, &(struct ph_address){PH_IPV4, 0, "name"},
                                       1, 0, accept_one, NULL),
                     -EINVAL);
    ph_listener_ref(&listener, false);
    assert_false(ph_loop_alive(the_loop));
    ph_listener_stop(&listener);
}

TEST(a_unix_socket_leaves_no_file)
{
    char folder[] = "/tmp/phased-XXXXXX";
    struct ph_address address = {.family = PH_UNIX};
    assert_non_null(mkdtemp(folder));
    snprintf(address.host, sizeof(address.host), "%s/socket", folder);
    connect_through(&address);
    hang_up();
    dial(&address);
    assert_run("connect ENOENT");
    ph_tcp_drop(&client);
    assert_int_equal(rmdir(folder), 0);
}

static struct rlimit usual_limit;

static void recover_or_accept(void *data, int fd)
{
    if (fd >= 0) {
        accept_one(data, fd);
        return;
    }
    note_status("accept", fd);
    assert_false(ph_task_active(&listener.watch.task));
    setrlimit(RLIMIT_NOFILE, &usual_limit);
}

TEST(a_listener_out_of_descriptors_backs_off_and_goes_on)
{
    use_real_clock();
    ph_listener_start(the_loop, &listener, &any_port, 1, 0, recover_or_accept, NULL);
    static const struct ph_tcp_callbacks silent;
    ph_tcp_open(the_loop, &client, -1, &silent, NULL);
    assert_int_equal(ph_tcp_connect(&client, &listener.address, NULL), 0);
    getrlimit(RLIMIT_NOFILE, &usual_limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){3, usual_limit.rlim_max});
    assert_run("accept EMFILE");
    assert_int_equal(ph_tcp_try_write(&server, "x", 1), 1);
    ph_tcp_drop(&client);
    ph_tcp_drop(&server);
}

static int refuse(const struct ph_world *world, const struct ph_address *to,
                  const struct ph_address *from)
{
    (void)world, (void)from;
    note(to->host);
    return -ECONNREFUSED;
}

static int know_nothing(const struct ph_world *world, const char *name, enum ph_family family,
                        struct ph_address *addresses)
{
    (void)world, (void)name, (void)family, (void)addresses;
    return -ENOENT;
}

static int look_up(struct ph_lookup *lookup, const char *name)
{
    use_real_clock();
    assert_int_equal(
        ph_lookup_start(the_loop, lookup, name, PH_IPV4, run_probe, probe("found", NULL)), 0);
    assert_string_equal(lookup->work.name, "lookup");
    assert_run("found");
    return lookup->count;
}

TEST(names_are_looked_up_and_another_world_may_refuse)
{
    struct ph_lookup lookup;
    assert_true(look_up(&lookup, "localhost") > 0);
    assert_string_equal(lookup.addresses[0].host, "127.0.0.1");

    static const struct ph_sockets closed = {.connect = refuse, .resolve = know_nothing};
    static struct ph_world world;
    world = ph_world_real;
    world.sockets = &closed;
    the_loop->world = &world;
    assert_int_equal(look_up(&lookup, "localhost"), -ENOENT);
    dial(&any_port);
    assert_notes("127.0.0.1");
    assert_run("connect ECONNREFUSED");
}

static int option_of(int level, int name)
{
    int value = -1;
    assert_int_equal(getsockopt(client.fd, level, name, &value, &(socklen_t){sizeof(value)}), 0);
    return value;
}

TEST(options_and_a_local_address_reach_the_socket)
{
    const struct ph_address from = {PH_IPV4, 0, "127.0.0.2"};
    use_real_clock();
    assert_int_equal(ph_listener_start(the_loop, &listener, &any_port, 1, PH_LISTEN_REUSE_PORT,
                                       accept_one, NULL),
                     0);
    ph_tcp_open(the_loop, &client, -1, &callbacks, "client-closed");
    assert_int_equal(ph_tcp_connect(&client, &listener.address, &from), 0);
    assert_run("connect");
    struct ph_address seen;
    assert_int_equal(ph_tcp_address(&server, PH_PEER, &seen), 0);
    assert_string_equal(seen.host, from.host);

    assert_int_equal(ph_tcp_set(&client, PH_TCP_NO_DELAY, 1), 0);
    assert_int_equal(option_of(IPPROTO_TCP, TCP_NODELAY), 1);
    assert_int_equal(ph_tcp_set(&client, PH_TCP_KEEP_ALIVE, 42), 0);
    assert_int_equal(option_of(SOL_SOCKET, SO_KEEPALIVE), 1);
    assert_int_equal(option_of(IPPROTO_TCP, TCP_KEEPIDLE), 42);
    assert_int_equal(ph_tcp_set(&client, PH_TCP_KEEP_ALIVE, -1), 0);
    assert_int_equal(option_of(SOL_SOCKET, SO_KEEPALIVE), 0);
    hang_up();
}

static void open_pipe(void)
{
    int fds[2];
    use_real_clock();
    received_size = 0;
    assert_int_equal(pipe2(fds, O_NONBLOCK | O_CLOEXEC), 0);
    ph_pipe_open(the_loop, &server, fds[0], &callbacks, "server-closed");
    ph_pipe_open(the_loop, &client, fds[1], &callbacks, "client-closed");
}

static void send_and_end(size_t size, const char *expected)
{
    struct ph_write request;
    for (size_t i = 0; i < size; i++)
        sent[i] = (char)(i % 251);
    assert_int_equal(ph_tcp_write(&client, &request, sent, size, NULL, NULL), 0);
    assert_int_equal(ph_tcp_shutdown(&client), 0);
    assert_int_equal(ph_tcp_resume(&server), 0);
    assert_run(expected);
    assert_int_equal(received_size, size);
    assert_memory_equal(received, sent, size);
}

TEST(a_pipe_carries_more_than_it_holds_and_ends_at_the_shutdown)
{
    for (size_t i = 0; i < PH_COUNT(all_modes); i++) {
        use_loop(all_modes[i]);
        open_pipe();
        send_and_end(1 << 20, "shutdown end");
        assert_int_equal(ph_tcp_try_write(&client, "x", 1), -EPIPE);
        hang_up();
    }
}

TEST(a_pipe_without_a_reader_fails_without_a_signal)
{
    struct ph_write request;
    open_pipe();
    assert_int_equal(ph_tcp_set(&client, PH_TCP_NO_DELAY, 1), -ENOTSOCK);
    assert_int_equal(ph_tcp_write(&client, &request, sent, LARGE, on_written, "written"), 0);
    ph_tcp_drop(&server);
    assert_run("written EPIPE");
    ph_tcp_drop(&client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(completions_are_pending_and_closes_come_last),
        CASE(writes_of_any_size_arrive_in_order_before_the_end),
        CASE(closing_makes_every_callback_that_is_owed),
        CASE(a_reset_ends_reading_and_writing_without_a_signal),
        CASE(only_requests_keep_an_unreferenced_connection_alive),
        CASE(addresses_match_and_taken_or_closed_ports_are_refused),
        CASE(options_and_a_local_address_reach_the_socket),
        CASE(a_pipe_carries_more_than_it_holds_and_ends_at_the_shutdown),
        CASE(a_pipe_without_a_reader_fails_without_a_signal),
        CASE(a_unix_socket_leaves_no_file),
        CASE(a_listener_out_of_descriptors_backs_off_and_goes_on),
        CASE(names_are_looked_up_and_another_world_may_refuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
