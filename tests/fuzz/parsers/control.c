/* Control messages, sent to a daemon on a thread of this process. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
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
    static const char config[] = "{state: state, log: {file: log}, jobs: {a: {command: 'echo a'}, "
                                 "b: {cron: 0 0 29 2 *, command: 'echo b; false'}}}";
    pthread_t thread;
    sem_init(&ready, 0, 0);
    pthread_create(&thread, NULL, serve, fuzz_load_config(config, strlen(config)));
    TEMP_FAILURE_RETRY(sem_wait(&ready));
    return ph_store_address(open("state", O_PATH | O_CLOEXEC));
}

void fuzz_control(const char *input, size_t size)
{
    static struct sockaddr_un address;
    if (!address.sun_family)
        address = start_daemon();
    /* The daemon must outlive the input, and an escape could spell that word too. */
    if (memmem(input, size, "stop", 4) || memmem(input, size, "\\u007", 5) ||
        memmem(input, size, "\\u006", 5))
        return;

    struct ph_buffer text = {0};
    ph_buffer_add(&text, input, size);
    ph_buffer_text(&text, "\n");
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert(fd >= 0);
    bool sent = connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0 &&
                send(fd, text.bytes, text.size, MSG_NOSIGNAL) > 0;
    text.size = 0;
    ph_buffer_text(&text, "\n");
    char chunk[1024];
    for (ssize_t got; (got = TEMP_FAILURE_RETRY(read(fd, chunk, sizeof(chunk)))) > 0;)
        ph_buffer_add(&text, chunk, (size_t)got);
    close(fd);

    /* Whatever was asked, the answer ends with a status. */
    const char *last = strstr(text.bytes, "\n=");
    assert(sent && last && strlen(last) == strlen("\n=0\n"));
    ph_buffer_free(&text);
}
