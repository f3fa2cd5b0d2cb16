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

#include "inspect/simulation/overlay.h"
#include "inspect/simulation/simulation.h"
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

int ph_simulation_begin(struct ph_simulation *simulation)
{
    static char folder[] = "/dev/shm/phased-XXXXXX";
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

static _Noreturn void be_run(const struct ph_fork_server *server)
{
    handle_endings(SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(server->socket);
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO && !server->run->inherits_output; fd++)
        dup2(server->output[fd - 1], fd);
    ph_simulation_run(server->run);
}

static int wait_for_run(const struct ph_fork_server *server)
{
    int status = W_EXITCODE(0, SIGKILL);
    for (size_t i = 0; i < PH_COUNT(server->output); i++)
        if (lseek(server->output[i], 0, SEEK_END) > 0 && ftruncate(server->output[i], 0) != 0)
            return status;
    pid_t run = fork();
    if (run == 0)
        be_run(server);
    if (run < 0) {
        server->run->ending = PH_REFUSED;
        snprintf(server->run->explanation, sizeof(server->run->explanation),
                 "cannot start a run: %s", strerror(errno));
        return status;
    }
    while (waitpid(run, &status, 0) < 0 && errno == EINTR)
        kill(run, ph_interrupted);
    ph_overlay_remove(ph_simulation->folder, run);
    return status;
}

static void load_ahead(struct ph_js *js, const struct ph_sim_run *warm)
{
    for (size_t i = 0; i < warm->builtin_count; i++) {
        JSValue exports = ph_js_require(js->ctx, ph_js_builtins[warm->builtins[i]].path);
        JS_FreeValue(js->ctx, JS_IsException(exports) ? JS_GetException(js->ctx) : exports);
    }
    if (warm->used_curl)
        ph_curl_open();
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
    char request;
    while (js && !ph_interrupted && read(server->socket, &request, 1) == 1) {
        int status = wait_for_run(server);
        if (write(server->socket, &status, sizeof(status)) < 0)
            break;
    }
    _exit(0);
}

/* ---- Its parent ---- */

int ph_fork_server_open(struct ph_fork_server *server, const struct ph_simulation *simulation,
                        const struct ph_schedule *settings, const struct ph_sim_run *warm)
{
    int ends[2];
    *server = (struct ph_fork_server){
        .run = mmap(NULL, sizeof(struct ph_sim_run), PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_ANONYMOUS, -1, 0),
        .output = {memfd_create("stdout", MFD_CLOEXEC), memfd_create("stderr", MFD_CLOEXEC)},
    };
    if (server->run == MAP_FAILED || fcntl(server->output[0], F_SETFL, O_APPEND) < 0 ||
        fcntl(server->output[1], F_SETFL, O_APPEND) < 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0)
        return -errno;
    fflush(NULL);
    server->pid = fork();
    int error = server->pid < 0 ? -errno : 0;
    server->socket = ends[server->pid == 0];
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
    close(server->output[0]);
    close(server->output[1]);
    munmap(server->run, sizeof(*server->run));
    server->pid = 0;
}

struct ph_sim_run *ph_fork_server_prepare(struct ph_fork_server *server,
                                          const struct ph_schedule *schedule, uint64_t timeout)
{
    struct ph_sim_run *run = server->run;
    memset(run, 0, offsetof(struct ph_sim_run, builtins));
    run->explanation[0] = '\0';
    run->timeout = timeout;
    ph_schedule_copy(&run->schedule, schedule);
    return run;
}

void ph_fork_server_start(struct ph_fork_server *server)
{
    send(server->socket, "", 1, MSG_NOSIGNAL);
}

bool ph_fork_server_finish(struct ph_fork_server *server)
{
    int status;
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
