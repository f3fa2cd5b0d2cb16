#include "daemon/control/client.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/io.h"
#include "daemon/config/location.h"
#include "daemon/control/protocol.h"
#include "daemon/store/store.h"

/* Returns a descriptor, or a negative errno. */
static int connect_to(const char *path)
{
    int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return -errno;
    struct sockaddr_un address = ph_store_address(folder);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int error =
        fd >= 0 && connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0 ? 0 : -errno;
    close(folder);
    if (error && fd >= 0)
        close(fd);
    return error ? error : fd;
}

/* Passes on the whole lines in `answer`. Returns the exit status once that has come, else -1. */
static int relay(struct ph_buffer *answer)
{
    int status = -1;
    const char *line = answer->bytes;
    for (const char *end; (end = memchr(line, '\n', answer->size - (size_t)(line - answer->bytes)));
         line = end + 1) {
        size_t size = (size_t)(end - line);
        if (*line == PH_CONTROL_EXIT) {
            status = (int)strtol(line + 1, NULL, 10);
        } else if (*line == PH_CONTROL_STDOUT) {
            fwrite(line + 1, 1, size, stdout);
        } else {
            fflush(stdout);
            fwrite(line + 1, 1, size, stderr);
        }
    }
    fflush(stdout);
    ph_buffer_drop(answer, (size_t)(line - answer->bytes));
    return status;
}

static int converse(int fd, const json_t *request)
{
    char *text = ph_must(json_dumps(request, JSON_COMPACT)), chunk[1 << 16];
    ph_write_all(fd, text, strlen(text));
    ph_write_all(fd, "\n", 1);
    free(text);
    struct ph_buffer answer = {0};
    int status = -1;
    for (ssize_t size; status < 0 && (size = read(fd, chunk, sizeof(chunk))) > 0;) {
        ph_buffer_add(&answer, chunk, (size_t)size);
        if (memchr(chunk, '\n', (size_t)size))
            status = relay(&answer);
    }
    ph_buffer_free(&answer);
    if (status < 0)
        fputs("phased: the daemon hung up without an answer\n", stderr);
    return status < 0 ? 1 : status;
}

struct ph_config *ph_control_locate(const char *config_path)
{
    struct ph_buffer report = {0};
    struct ph_config *place = ph_config_locate(config_path, &report);
    if (!place)
        fputs(report.bytes, stderr);
    ph_buffer_free(&report);
    return place;
}

int ph_control_try(const char *folder, const json_t *request)
{
    int fd = connect_to(folder);
    if (fd == -ENOENT || fd == -ECONNREFUSED)
        return PH_CONTROL_NO_DAEMON;
    if (fd < 0) {
        fprintf(stderr, "phased: cannot reach the daemon in %s: %s\n", folder, strerror(-fd));
        return 1;
    }
    int status = converse(fd, request);
    close(fd);
    return status;
}

int ph_control_ask(const char *config_path, const json_t *request)
{
    struct ph_config *place = ph_control_locate(config_path);
    int status = place ? ph_control_try(place->state, request) : 2;
    if (place && status == PH_CONTROL_NO_DAEMON) {
        fprintf(stderr, "phased: the daemon for %s is not running (nothing answers in %s)\n",
                config_path, place->state);
        status = 1;
    }
    ph_config_drop(place);
    return status;
}
