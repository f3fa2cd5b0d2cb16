#include "inspect/simulation/fork_server.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/openssl.h"
#include "inspect/simulation/fork_point.h"
#include "inspect/simulation/overlay.h"
#include "inspect/simulation/simulation.h"
#include "inspect/simulation/world.h"
#include "js/host/builtins.h"
#include "net/http/curl.h"

enum {
    SIGNAL_STATUS = 128,
    FIRST_OWN_FD = 512, /* so that a script's descriptors have the same numbers in every run */
};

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

int ph_simulation_begin(struct ph_simulation *simulation)
{
    static const char pattern[] = "/dev/shm/phased-XXXXXX";
    static char folder[sizeof(pattern)];
    memcpy(folder, pattern, sizeof(pattern));
    handle_endings(on_interrupt);
    ph_simulated_sockets_share();
    simulation->folder = mkdtemp(folder);
    return simulation->folder ? 0 : -errno;
}

void ph_simulation_end(struct ph_simulation *simulation)
{
    if (simulation->folder)
        ph_remove_tree(simulation->folder);
}

/* ---- The warm process ---- */

static const struct ph_fork_server *serving;

/* What every run that is forked from here begins with. */
struct beginning {
    off_t sizes[PH_COUNT(serving->output)];
    char results[offsetof(struct ph_sim_run, builtins) - offsetof(struct ph_sim_run, ending)];
};

static bool go_back_to(const struct beginning *beginning)
{
    struct ph_sim_run *run = serving->run;
    run->handed_back = false;
    memcpy(&run->ending, beginning->results, sizeof(beginning->results));
    for (size_t i = 0; i < PH_COUNT(serving->output); i++)
        if (lseek(serving->output[i], 0, SEEK_END) > beginning->sizes[i] &&
            ftruncate(serving->output[i], beginning->sizes[i]) != 0)
            return false;
    return true;
}

/* Returns 0 in the run, and in its parent a pid once the run has ended. */
static pid_t fork_run(const struct beginning *beginning, int *status)
{
    struct ph_sim_run *run = serving->run;
    *status = W_EXITCODE(0, SIGKILL);
    if (!go_back_to(beginning))
        return -1;
    pid_t pid = fork();
    if (pid == 0)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (pid < 0) {
        run->ending = PH_REFUSED;
        snprintf(run->explanation, sizeof(run->explanation), "cannot start a run: %s",
                 strerror(errno));
    }
    if (pid <= 0)
        return pid;
    while (waitpid(pid, status, 0) < 0 && errno == EINTR)
        if (ph_interrupted)
            kill(pid, run->inherits_output ? ph_interrupted : SIGKILL);
    ph_overlay_remove(ph_simulation->folder, pid);
    return pid;
}

static void await_request(void)
{
    char request;
    if (ph_interrupted || read(serving->socket, &request, 1) != 1)
        _exit(0);
}

/*
 * Forks a run for the request at hand and for each later one, and returns true in the runs. Returns
 * false for a request that is to be forked further on, and hands back one for an earlier point.
 */
static bool serve_runs(bool suits_all)
{
    struct ph_sim_run *run = serving->run;
    struct beginning beginning;
    uint32_t fork_at = run->fork_at;
    memcpy(beginning.results, &run->ending, sizeof(beginning.results));
    for (size_t i = 0; i < PH_COUNT(serving->output); i++)
        beginning.sizes[i] = lseek(serving->output[i], 0, SEEK_END);
    for (int status; fork_run(&beginning, &status);) {
        if (run->handed_back && !ph_interrupted)
            continue;
        if (write(serving->socket, &status, sizeof(status)) < 0)
            _exit(0);
        await_request();
        if (!suits_all && run->fork_at > fork_at && go_back_to(&beginning))
            return false;
        if ((run->handed_back = !suits_all && run->fork_at != fork_at))
            _exit(0);
    }
    return true;
}

static _Noreturn void be_run(void)
{
    struct ph_sim_run *run = serving->run;
    handle_endings(SIG_DFL);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && !run->inherits_output; fd++)
        dup2(serving->output[fd - 1], fd);
    /* Saving the source makes the overlay before the run has begun, and forks cannot share one. */
    if ((run->may_fork || run->surveys) && !ph_simulation->saves_source)
        ph_fork_point_allow(run->may_fork ? serve_runs : NULL);
    ph_simulation_run(run);
}

static void load_ahead(struct ph_js *js, const struct ph_sim_run *warm)
{
    for (size_t i = 0; i < warm->builtin_count; i++) {
        JSValue exports = ph_js_require(js->ctx, ph_js_builtins[warm->builtins[i]].path);
        JS_FreeValue(js->ctx, JS_IsException(exports) ? JS_GetException(js->ctx) : exports);
    }
    if (warm->used_curl)
        ph_curl_open();
    if (warm->used_libcrypto)
        ph_crypto_open();
    JS_RunGC(js->rt);
}

static _Noreturn void serve(struct ph_fork_server *server, const struct ph_simulation *simulation,
                            const struct ph_schedule *settings, const struct ph_sim_run *warm)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    /* Output and the overlay are held in memory. */
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGEST_FILE, LARGEST_FILE});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    int nothing = open("/dev/null", O_RDONLY);
    dup2(nothing, STDIN_FILENO);
    close(nothing);
    struct ph_js *js = ph_simulation_open(simulation, settings->mode, settings->seed);
    if (js && warm)
        load_ahead(js, warm);
    if (!js)
        _exit(0);
    serving = server;
    await_request();
    serve_runs(true);
    be_run();
}

/* ---- Its parent ---- */

static int out_of_the_way(int fd)
{
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, FIRST_OWN_FD);
    if (moved >= 0)
        close(fd);
    return moved >= 0 ? moved : fd;
}

int ph_fork_server_open(struct ph_fork_server *server, const struct ph_simulation *simulation,
                        const struct ph_schedule *settings, const struct ph_sim_run *warm)
{
    int ends[2];
    *server = (struct ph_fork_server){
        .run = mmap(NULL, sizeof(struct ph_sim_run), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0),
    };
    for (size_t i = 0; i < PH_COUNT(server->output); i++) {
        server->output[i] = out_of_the_way(memfd_create("output", MFD_CLOEXEC));
        if (fcntl(server->output[i], F_SETFL, O_APPEND) < 0)
            return -errno;
    }
    if (server->run == MAP_FAILED ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
        return -errno;
    fflush(NULL);
    server->pid = fork();
    int error = server->pid < 0 ? -errno : 0;
    server->socket = out_of_the_way(ends[server->pid == 0]);
    close(ends[server->pid != 0]);
    if (server->pid == 0)
        serve(server, simulation, settings, warm);
    return error;
}

void ph_fork_server_close(struct ph_fork_server *server)
{
    if (server->pid <= 0)
        return;
    shutdown(server->socket, SHUT_RDWR);
    kill(server->pid, SIGTERM);
    while (waitpid(server->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(server->socket);
    for (size_t i = 0; i < PH_COUNT(server->output); i++)
        close(server->output[i]);
    munmap(server->run, sizeof(*server->run));
    server->pid = 0;
}

struct ph_sim_run *ph_fork_server_prepare(struct ph_fork_server *server,
                                          const struct ph_schedule *schedule, uint64_t timeout)
{
    struct ph_sim_run *run = server->run;
    memset(run, 0, offsetof(struct ph_sim_run, builtins));
    run->explanation[0] = '\0';
    run->clues_size = 0;
    run->timeout = timeout;
    run->tests_fd = server->output[PH_OUTPUT_TESTS - 1];
    ph_schedule_copy(&run->schedule, schedule);
    return run;
}

void ph_fork_server_start(struct ph_fork_server *server)
{
    send(server->socket, "", 1, MSG_NOSIGNAL);
}

static bool ends_in_time(const struct ph_fork_server *server)
{
    uint64_t now = ph_read_clock(CLOCK_MONOTONIC);
    struct timespec left = ph_timespec(server->deadline > now ? server->deadline - now : 0);
    return ppoll(&(struct pollfd){server->socket, POLLIN, 0}, 1, &left, NULL) > 0;
}

bool ph_fork_server_finish(struct ph_fork_server *server)
{
    int status;
    if (server->deadline && !ph_interrupted && !ends_in_time(server))
        return false;
    ssize_t count = ph_interrupted ? -1 : read(server->socket, &status, sizeof(status));
    if (ph_interrupted)
        return false;
    if (count != sizeof(status)) {
        server->run->ending = PH_REFUSED;
        snprintf(server->run->explanation, sizeof(server->run->explanation),
                 "the process that starts the runs has gone");
        return false;
    }
    server->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    server->status = server->signal ? SIGNAL_STATUS + server->signal : WEXITSTATUS(status);
    return server->run->ending != PH_REFUSED;
}

struct ph_buffer ph_read_output(int fd)
{
    struct ph_buffer text = {0};
    int64_t size =
        lseek(fd, 0, SEEK_SET) < 0 ? -errno : ph_file_read_rest(&ph_world_real, fd, &text.bytes);
    if (size < 0)
        errx(EXIT_FAILURE, "cannot read a run's output: %s", strerror((int)-size));
    text.size = (size_t)size;
    text.capacity = text.size + 1;
    return text;
}

struct ph_buffer ph_fork_server_output(const struct ph_fork_server *server, int fd)
{
    return ph_read_output(server->output[fd - 1]);
}
