#include "js/modules/typescript/esbuild.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "loop/files.h"
#include "loop/list.h"
#include "process/spawn.h"

#if defined(__x86_64__)
#define PACKAGE_BINARY "@esbuild/linux-x64/bin/esbuild"
#elif defined(__aarch64__)
#define PACKAGE_BINARY "@esbuild/linux-arm64/bin/esbuild"
#else
#define PACKAGE_BINARY "esbuild/bin/esbuild"
#endif

enum { HIGH_DESCRIPTOR = 200, WATCHER_STACK = 256 << 10, LONGEST_PACKET = 1 << 30 };

bool ph_esbuild_is_needed(const char *file)
{
    static const char extensions[][5] = {".ts", ".mts", ".cts", ".tsx", ".jsx"};
    const char *dot = strrchr(file, '.');
    for (size_t i = 0; dot && i < PH_COUNT(extensions); i++)
        if (strcasecmp(dot, extensions[i]) == 0)
            return true;
    return false;
}

/* ---- Finding it ---- */

static char *program_in(const char *folder, size_t size, const char *name)
{
    struct ph_buffer path = {0};
    struct stat status;
    ph_buffer_format(&path, "%.*s/%s", (int)size, folder, name);
    bool found = !path.failed && stat(path.bytes, &status) == 0 && S_ISREG(status.st_mode) &&
                 access(path.bytes, X_OK) == 0;
    char *real = found ? realpath(path.bytes, NULL) : NULL;
    ph_buffer_free(&path);
    return real;
}

static char *find_in_project(const char *file)
{
    /* The second follows a link, as pnpm makes, to the folder that holds the package's needs. */
    static const char places[][80] = {
        "node_modules/esbuild/node_modules/" PACKAGE_BINARY,
        "node_modules/esbuild/../" PACKAGE_BINARY,
        "node_modules/.pnpm/node_modules/esbuild/../" PACKAGE_BINARY,
    };
    char *path = realpath(file, NULL), *program = NULL;
    if (!path && !(path = strdup(file)))
        return NULL;
    for (char *slash; !program && (slash = strrchr(path, '/'));) {
        *slash = '\0';
        for (size_t i = 0; !program && i < PH_COUNT(places); i++)
            program = program_in(path, strlen(path), places[i]);
    }
    free(path);
    return program;
}

char *ph_esbuild_find(const char *file)
{
    char *program = find_in_project(file);
    const char *folders = getenv("PATH");
    for (folders = folders ? folders : "/usr/local/bin:/usr/bin"; !program && *folders;) {
        size_t size = strcspn(folders, ":");
        program = folders[0] == '/' ? program_in(folders, size, "esbuild") : NULL;
        folders += size + (folders[size] == ':');
    }
    return program;
}

/* ---- Running it ---- */

struct child {
    pid_t pid;
    int socket; /* to its standard input and output */
};

static int start(struct child *child, char *const *argv, bool hears_errors)
{
    int ends[2], pidfd = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) < 0)
        return -errno;
    /* A script's own descriptors get the same numbers whether or not the cache served it. */
    int high = fcntl(ends[0], F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (high >= 0) {
        close(ends[0]);
        ends[0] = high;
    }
    int fds[] = {ends[1], ends[1], hears_errors ? ends[1] : -1};
    struct ph_process_options options = {
        .program = argv[0], .argv = argv, .envp = environ, .fds = fds, .fd_count = PH_COUNT(fds)};
    pid_t pid = ph_spawn(&options, &pidfd);
    close(ends[1]);
    if (pidfd >= 0)
        close(pidfd);
    if (pid < 0) {
        close(ends[0]);
        return pid;
    }
    *child = (struct child){pid, ends[0]};
    return 0;
}

/* It ends when its input does. */
static void finish(struct child *child)
{
    if (!child->pid)
        return;
    close(child->socket);
    while (waitpid(child->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    child->pid = 0;
}

int ph_esbuild_run(char *const *argv, struct ph_buffer *output)
{
    struct child child = {0};
    int error = start(&child, argv, true);
    if (error)
        return error;
    char *text = NULL;
    shutdown(child.socket, SHUT_WR);
    int64_t size = ph_file_read_rest(&ph_world_real, child.socket, &text);
    finish(&child);
    if (size >= 0)
        ph_buffer_add(output, text, (size_t)size);
    free(text);
    return size < 0 ? (int)size : output->failed ? -ENOMEM : 0;
}

/* ---- The service ---- */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    struct child child;
    char *program;
    bool used, watched;
} service;

static void *end_when_idle(void *unused)
{
    for (bool used = true; used;) {
        sleep(1);
        pthread_mutex_lock(&lock);
        used = service.watched = service.used;
        service.used = false;
        if (!used)
            finish(&service.child);
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

static int transfer(char *bytes, size_t size, bool sending)
{
    while (size) {
        ssize_t count = sending ? send(service.child.socket, bytes, size, MSG_NOSIGNAL)
                                : recv(service.child.socket, bytes, size, 0);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return count ? -errno : -EPIPE;
        bytes += count;
        size -= (size_t)count;
    }
    return 0;
}

static int receive_packet(struct ph_buffer *packet)
{
    uint32_t length;
    int error = transfer((char *)&length, sizeof(length), false);
    if (error || le32toh(length) > LONGEST_PACKET)
        return error ? error : -EPROTO;
    ph_buffer_truncate(packet, 0);
    char *bytes = ph_buffer_extend(packet, le32toh(length));
    return bytes ? transfer(bytes, packet->size, false) : -ENOMEM;
}

static int start_service(const char *program, const char *version)
{
    finish(&service.child);
    free(service.program);
    service.program = strdup(program);
    struct ph_buffer text = {0};
    PH_BUFFER_TEXTS(&text, "--service=", version);
    int error = text.failed || !service.program
                    ? -ENOMEM
                    : start(&service.child, (char *[]){service.program, text.bytes, NULL}, false);
    if (!error)
        error = receive_packet(&text); /* its version again */
    ph_buffer_free(&text);
    if (!error && !service.watched)
        service.watched = !ph_world_real.thread(&ph_world_real, end_when_idle, NULL, WATCHER_STACK);
    return error;
}

int ph_esbuild_ask(const char *program, const char *version, const void *request, size_t size,
                   struct ph_buffer *answer)
{
    if (size > LONGEST_PACKET)
        return -EFBIG;
    uint32_t length = htole32((uint32_t)size);
    pthread_mutex_lock(&lock);
    bool running = service.child.pid && strcmp(service.program, program) == 0;
    int error = running ? 0 : start_service(program, version);
    if (!error && !(error = transfer((char *)&length, sizeof(length), true)) &&
        !(error = transfer((char *)request, size, true)))
        error = receive_packet(answer);
    if (error)
        finish(&service.child);
    service.used = true;
    pthread_mutex_unlock(&lock);
    return error;
}
