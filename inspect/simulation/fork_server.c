#include "inspect/simulation/fork_server.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "inspect/simulation/world.h"
#include "js/host/builtins.h"
#include "net/http/curl.h"

enum { SIGNAL_STATUS = 128 };

#define LARGEST_FILE ((rlim_t)1 << 30)

volatile sig_atomic_t ph_interrupted;

static void on_interrupt(int number)
{
    ph_interrupted = number;
}

static void handle_endings(void (*handler)(int))
{
    const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < PH_COUNT(endings); i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = handler}, NULL);
}

int ph_seal_begin(struct ph_seal *seal)
{
    static char folder[] = "/dev/shm/phased-XXXXXX";
    handle_endings(on_interrupt);
    ph_sealed_sockets_share();
    seal->folder = mkdtemp(folder);
    return seal->folder ? 0 : -errno;
}

void ph_seal_end(struct ph_seal *seal)
{
    if (seal->folder)
        ph_remove_tree(seal->folder);
}

/* ---- The warm process ---- */

static _Noreturn void be_run(const struct ph_lane *lane)
{
    handle_endings(SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(lane->socket);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && !lane->run->aloud; fd++)
        dup2(lane->output[fd - 1], fd);
    ph_sealed_run(lane->run);
}

static int wait_for_run(const struct ph_lane *lane)
{
    int status = W_EXITCODE(0, SIGKILL);
    for (size_t i = 0; i < PH_COUNT(lane->output); i++)
        if (lseek(lane->output[i], 0, SEEK_END) > 0 && ftruncate(lane->output[i], 0) != 0)
            return status;
    pid_t run = fork();
    if (run == 0)
        be_run(lane);
    if (run < 0) {
        lane->run->ending = PH_REFUSED;
        snprintf(lane->run->story, sizeof(lane->run->story), "cannot start a run: %s",
                 strerror(errno));
        return status;
    }
    while (waitpid(run, &status, 0) < 0 && errno == EINTR)
        kill(run, ph_interrupted);
    ph_layer_remove(ph_seal->folder, run);
    return status;
}

static void load_ahead(struct ph_js *js, const struct ph_trial *warm)
{
    for (size_t i = 0; i < warm->builtin_count; i++) {
        JSValue exports = ph_js_require(js->ctx, ph_js_builtins[warm->builtins[i]].path);
        JS_FreeValue(js->ctx, JS_IsException(exports) ? JS_GetException(js->ctx) : exports);
    }
    if (warm->used_curl)
        ph_curl_open();
    JS_RunGC(js->rt);
}

static _Noreturn void serve(struct ph_lane *lane, const struct ph_seal *seal,
                            const struct ph_schedule *settings, const struct ph_trial *warm)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* Output and scratch files are held in memory. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nothing = open("/dev/null", O_RDONLY);
    dup2(nothing, STDIN_FILENO);
    close(nothing);
    struct ph_js *js = ph_sealed_open(seal, settings->mode, settings->seed);
    if (js && warm)
        load_ahead(js, warm);
    char order;
    while (js && !ph_interrupted && read(lane->socket, &order, 1) == 1) {
        int status = wait_for_run(lane);
        if (write(lane->socket, &status, sizeof(status)) < 0)
            break;
    }
    _exit(0);
}

/* ---- Its parent ---- */

int ph_lane_open(struct ph_lane *lane, const struct ph_seal *seal,
                 const struct ph_schedule *settings, const struct ph_trial *warm)
{
    int ends[2];
    *lane = (struct ph_lane){
        .run = mmap(NULL, sizeof(struct ph_trial), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0),
        .output = {memfd_create("stdout", MFD_CLOEXEC), memfd_create("stderr", MFD_CLOEXEC)},
    };
    if (lane->run == MAP_FAILED || fcntl(lane->output[0], F_SETFL, O_APPEND) < 0 ||
        fcntl(lane->output[1], F_SETFL, O_APPEND) < 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
        return -errno;
    fflush(NULL);
    lane->server = fork();
    int error = lane->server < 0 ? -errno : 0;
    lane->socket = ends[lane->server == 0];
    close(ends[lane->server != 0]);
    if (lane->server == 0)
        serve(lane, seal, settings, warm);
    return error;
}

void ph_lane_close(struct ph_lane *lane)
{
    if (lane->server <= 0)
        return;
    shutdown(lane->socket, SHUT_RDWR);
    kill(lane->server, SIGTERM);
    while (waitpid(lane->server, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(lane->socket);
    close(lane->output[0]);
    close(lane->output[1]);
    munmap(lane->run, sizeof(*lane->run));
    lane->server = 0;
}

struct ph_trial *ph_lane_prepare(struct ph_lane *lane, const struct ph_schedule *schedule,
                                 uint64_t timeout)
{
    struct ph_trial *run = lane->run;
    memset(run, 0, offsetof(struct ph_trial, builtins));
    run->story[0] = '\0';
    run->timeout = timeout;
    ph_schedule_copy(&run->schedule, schedule);
    return run;
}

void ph_lane_start(struct ph_lane *lane)
{
    send(lane->socket, "", 1, MSG_NOSIGNAL);
}

bool ph_lane_finish(struct ph_lane *lane)
{
    int status;
    ssize_t count = ph_interrupted ? -1 : read(lane->socket, &status, sizeof(status));
    if (ph_interrupted)
        return false;
    if (count != sizeof(status)) {
        lane->run->ending = PH_REFUSED;
        snprintf(lane->run->story, sizeof(lane->run->story),
                 "the process that starts the runs has gone");
        return false;
    }
    lane->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    lane->status = lane->signal ? SIGNAL_STATUS + lane->signal : WEXITSTATUS(status);
    return lane->run->ending != PH_REFUSED;
}

struct ph_text ph_text_of(int fd)
{
    struct ph_text text = {0};
    int64_t size =
        lseek(fd, 0, SEEK_SET) < 0 ? -errno : ph_file_read_rest(&ph_world_real, fd, &text.bytes);
    if (size < 0)
        errx(EXIT_FAILURE, "cannot read a run's output: %s", strerror((int)-size));
    text.size = (size_t)size;
    return text;
}

struct ph_text ph_lane_output(const struct ph_lane *lane, int fd)
{
    return ph_text_of(lane->output[fd - 1]);
}

void ph_put_lines(struct ph_writer *out, struct ph_text text)
{
    ph_put(out, "[");
    for (const char *at = text.bytes, *stop = at + text.size; at < stop;) {
        const char *end = memchr(at, '\n', (size_t)(stop - at));
        ph_put(out, at == text.bytes ? "" : ", ");
        ph_put_string(out, at, (size_t)((end ? end : stop) - at));
        at = end ? end + 1 : stop;
    }
    ph_put(out, "]");
}
