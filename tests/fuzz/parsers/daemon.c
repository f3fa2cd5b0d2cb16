/* Control messages and HTTP requests, sent to a daemon on a thread of this process. */
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "daemon/daemon.h"
#include "tests/fuzz/parsers/targets.h"

static sem_t ready;

static void on_ready(void)
{
    sem_post(&ready);
}

static void *serve(void *config)
{
    ph_daemon_serve(config, &(struct ph_service_options){.on_ready = on_ready});
    _exit(1);
}

/* A command takes no `args`, so no input becomes a command line. */
static struct sockaddr_un start_daemon(void)
{
    static const char config[] =
        "{state: state, log: {file: log}, listen: '127.0.0.1:0', dashboard: readable, jobs: {"
        "a: {command: 'echo a'}, b: {cron: 0 0 29 2 *, command: 'echo b; false', public: true}, "
        "hook: {webhook: {token: whsec_c2VjcmV0, max_body: 1K}, command: ':'}, "
        "beat: {heartbeat: {token: whsec_c2VjcmV0, within: 1h}}}}";
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, serve, fuzz_load_config(config, strlen(config)));
    TEMP_FAILURE_RETRY(sem_wait(&ready));
    return ph_store_address(open("state", O_PATH | O_CLOEXEC));
}

/* Adds the answer. */
static void ask(const void *address, socklen_t length, const struct ph_buffer *request,
                struct ph_buffer *answer)
{
    int fd = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert(fd >= 0);
    bool sent = connect(fd, address, length) == 0 &&
                send(fd, request->bytes, request->size, MSG_NOSIGNAL) > 0;
    assert(sent);
    shutdown(fd, SHUT_WR);
    /* The listener may wait for the rest of a request, until it is reset. */
    if (((const struct sockaddr *)address)->sa_family == AF_INET) {
        setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){0, 20000},
                   sizeof(struct timeval));
        setsockopt(fd, SOL_SOCKET, SO_LINGER, &(struct linger){true, 0}, sizeof(struct linger));
    }
    char chunk[1024];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0;)
        ph_buffer_add(answer, chunk, (size_t)got);
    close(fd);
}

static void ask_control(const char *message, size_t size, struct ph_buffer *answer)
{
    static struct sockaddr_un address;
    if (!address.sun_family)
        address = start_daemon();
    struct ph_buffer line = {0};
    ph_buffer_add(&line, message, size);
    ph_buffer_text(&line, "\n");
    ph_buffer_text(answer, "\n");
    ask(&address, sizeof(address), &line, answer);
    ph_buffer_free(&line);
}

void fuzz_control(const char *input, size_t size)
{
    /* The daemon must outlive the input, `follow` never ends, and an escape could spell either. */
    if (memmem(input, size, "stop", 4) || memmem(input, size, "follow", 6) ||
        memmem(input, size, "\\u007", 5) || memmem(input, size, "\\u006", 5))
        return;
    struct ph_buffer answer = {0};
    ask_control(input, size, &answer);
    /* Whatever was asked, the answer ends with a status. */
    const char *last = strstr(answer.bytes, "\n=");
    assert(last && strlen(last) == strlen("\n=0\n"));
    ph_buffer_free(&answer);
}

static struct sockaddr_in find_listener(void)
{
    static const char request[] = "{\"command\": \"status\"}", host[] = "127.0.0.1:";
    struct ph_buffer status = {0};
    ask_control(request, strlen(request), &status);
    const char *port = (char *)ph_must(strstr(status.bytes, host)) + strlen(host);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)strtoul(port, NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    ph_buffer_free(&status);
    return address;
}

/* Nothing is accepted from a sender who has not shown the secret. */
void fuzz_listener(const char *input, size_t size)
{
    static struct sockaddr_in address;
    if (!address.sin_family)
        address = find_listener();
    struct ph_buffer request = {0}, answer = {0};
    ph_buffer_add(&request, input, size);
    ph_buffer_text(&request, "\r\n\r\n");
    ph_buffer_text(&answer, "");
    ask(&address, sizeof(address), &request, &answer);
    assert(!strstr(answer.bytes, "HTTP/1.1 202") || memmem(input, size, "c2VjcmV0", 8));
    ph_buffer_free(&request);
    ph_buffer_free(&answer);
}
