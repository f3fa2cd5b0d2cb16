#include "process/keeper.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "phased.h"
#include "process/memory.h"

/* The next sample comes before the tree could pass its limit at two bytes a nanosecond. */
#define FIRST_SAMPLE (10 * PH_MS)
#define MIN_SAMPLE_INTERVAL (20 * PH_MS)
#define MAX_SAMPLE_INTERVAL (500 * PH_MS)
enum { FASTEST_GROWTH = 2, REST_PER_WORK = 10 };

/* While a tree ends, the looks at it begin this close together, and draw apart. */
#define MIN_LOOK_INTERVAL PH_MS
#define MAX_LOOK_INTERVAL (50 * PH_MS)

/*
 * `setsid cmd &` may not have reached its system call when the shell exits. It does not sleep on
 * its way there, so leftovers are spared until all have slept for a while, or up to a limit.
 */
#define SETTLED (200 * PH_MS)
#define MAX_SETTLING (5 * PH_SECOND)

enum { MAX_SESSIONS = 256 };

struct keeper {
    struct ph_tree_report report;
    pid_t leader; /* 0 once it is reaped, when its pid may go to another process */
    uint64_t memory_limit;
    bool was_over, killing, abandoned;
    struct ph_descendants list;
    pid_t sessions[MAX_SESSIONS]; /* that count as the leader's */
    size_t session_count;
    uint64_t next_sample, next_look, look_interval; /* 0: none is due */
    uint64_t leader_ended, last_busy;
    unsigned empty_looks;
};

static uint64_t read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * PH_SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static void enter(struct keeper *keeper, enum ph_tree_stage stage)
{
    keeper->report.stage = stage;
    send(PH_KEEPER_SOCKET, &keeper->report, sizeof(keeper->report), MSG_NOSIGNAL);
}

static void look_soon(struct keeper *keeper)
{
    keeper->next_look = now();
    keeper->look_interval = MIN_LOOK_INTERVAL;
}

static void count(struct ph_process_tally *tally, const struct ph_descendant *process)
{
    if (!tally->count++)
        memcpy(tally->name, process->name, sizeof(tally->name));
}

/* ---- Which processes ---- */

/*
 * su gives its command a session to shield the terminal, and not to detach it. It also answers
 * SIGTERM by killing that command 2 s later, whereas left alone it ends when the command does.
 */
static bool is_waiting_su(const struct ph_descendant *process)
{
    return process->has_children &&
           (strcmp(process->name, "su") == 0 || strcmp(process->name, "runuser") == 0);
}

/* Once the leader has ended by itself, a process with another session is free to stay. */
static bool is_member(const struct keeper *keeper, const struct ph_descendant *process)
{
    for (size_t i = 0; i < keeper->session_count; i++)
        if (keeper->sessions[i] == process->session)
            return true;
    return keeper->report.stage < PH_TREE_SETTLING;
}

static void list_members(struct keeper *keeper)
{
    struct ph_descendants *list = &keeper->list;
    ph_descendants_list(list);
    for (const struct ph_descendant *at = list->items; at < list->items + list->count; at++) {
        const struct ph_descendant *parent =
            at->parent_index == SIZE_MAX ? NULL : &list->items[at->parent_index];
        if (parent && is_waiting_su(parent) && is_member(keeper, parent) &&
            !is_member(keeper, at) && keeper->session_count < MAX_SESSIONS)
            keeper->sessions[keeper->session_count++] = at->session;
    }
    size_t kept = 0;
    keeper->report.detached = (struct ph_process_tally){0};
    for (size_t i = 0; i < list->count; i++)
        if (is_member(keeper, &list->items[i]))
            list->items[kept++] = list->items[i];
        else
            count(&keeper->report.detached, &list->items[i]);
    list->count = kept;
}

/* ---- Signals ---- */

/* Each listed process gets one SIGTERM, since some take a second as an order to hurry. */
static void terminate(struct keeper *keeper)
{
    const struct ph_descendants *list = &keeper->list;
    /* A signal to the group also reaches a child that was forked after the listing. */
    pid_t group = keeper->leader;
    for (size_t i = 0; i < list->count; i++)
        if (is_waiting_su(&list->items[i]))
            group = 0;
    if (group && kill(-group, SIGTERM) == 0)
        kill(-group, SIGCONT);
    for (size_t i = 0; i < list->count; i++) {
        const struct ph_descendant *process = &list->items[i];
        if (group && process->group == group)
            continue;
        if (!is_waiting_su(process))
            ph_descendant_kill(process, SIGTERM);
        ph_descendant_kill(process, SIGCONT);
    }
}

/* Returns how many of the listed processes are not immune. */
static size_t kill_listed(struct keeper *keeper)
{
    struct ph_tree_report *report = &keeper->report;
    struct ph_process_tally killed = {0};
    report->immune = (struct ph_process_tally){0};
    for (size_t i = 0; i < keeper->list.count; i++) {
        const struct ph_descendant *process = &keeper->list.items[i];
        errno = 0;
        if (ph_descendant_kill(process, SIGKILL)) {
            count(&killed, process);
        } else if (errno == EPERM) {
            count(&report->immune, process);
            report->leader_immune |= process->pid == keeper->leader;
        }
    }
    if (keeper->leader)
        kill(-keeper->leader, SIGKILL);
    if (!report->killed.count && !report->too_large)
        report->killed = killed;
    return keeper->list.count - report->immune.count;
}

static void start_killing(struct keeper *keeper)
{
    if (keeper->report.stage == PH_TREE_RUNNING)
        enter(keeper, PH_TREE_STOPPING);
    keeper->killing = true;
    keeper->next_sample = 0;
    look_soon(keeper);
}

/* ---- Memory ---- */

/* A script can catch its engine's out-of-memory error, and an rlimit binds only one process. */
static void sample(struct keeper *keeper)
{
    const struct ph_descendants *list = &keeper->list;
    uint64_t began = read_clock(CLOCK_PROCESS_CPUTIME_ID), size = 0, limit = keeper->memory_limit;
    list_members(keeper);
    for (size_t i = 0; i < list->count; i++)
        size += list->items[i].resident;
    /* The sum of the resident sizes is cheap, and never too low. */
    if (size > limit) {
        size = 0;
        for (size_t i = 0; i < list->count; i++)
            size += ph_proportional_size(list->items[i].pid);
    }
    /* A process that forks or exits during one sample can have its pages counted twice. */
    bool over = size > limit;
    if (over && (keeper->was_over || list->count == 1)) {
        keeper->report.too_large = true;
        start_killing(keeper);
        return;
    }
    keeper->was_over = over;
    uint64_t rest = over ? 0 : REST_PER_WORK * (read_clock(CLOCK_PROCESS_CPUTIME_ID) - began);
    uint64_t wait = over ? 0 : MAX((limit - size) / FASTEST_GROWTH, rest);
    keeper->next_sample = now() + MIN(MAX(wait, MIN_SAMPLE_INTERVAL), MAX_SAMPLE_INTERVAL);
}

/* ---- The end ---- */

static void settle(struct keeper *keeper)
{
    const struct ph_descendants *list = &keeper->list;
    uint64_t time = now();
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].busy)
            keeper->last_busy = time;
    if (!list->count ||
        (time - keeper->last_busy < SETTLED && time - keeper->leader_ended < MAX_SETTLING))
        return;
    for (size_t i = 0; i < list->count; i++)
        count(&keeper->report.leftover, &list->items[i]);
    terminate(keeper);
    enter(keeper, PH_TREE_CLEARING);
}

/* Only a child's end is signalled, and nothing tells of a new session, so these are looked for. */
static void look(struct keeper *keeper)
{
    list_members(keeper);
    size_t awaited = keeper->list.count;
    if (keeper->report.stage == PH_TREE_SETTLING)
        settle(keeper);
    else if (keeper->killing)
        awaited = kill_listed(keeper);
    /* One listing can miss a process whose parent is just ending. */
    keeper->empty_looks = awaited ? 0 : keeper->empty_looks + 1;
    if ((!keeper->leader || keeper->report.leader_immune) && keeper->empty_looks >= 2) {
        keeper->report.outlived = true;
        enter(keeper, PH_TREE_ENDED);
    }
    keeper->next_look = now() + keeper->look_interval;
    keeper->look_interval = MIN(2 * keeper->look_interval, MAX_LOOK_INTERVAL);
}

/* Returns whether any child is left. */
static bool reap(struct keeper *keeper)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG | __WALL)) > 0) {
        if (pid == keeper->leader) {
            keeper->leader = 0;
            keeper->report.leader_immune = false;
            keeper->report.wait_status = status;
        }
    }
    return pid == 0;
}

static void follow_children(struct keeper *keeper)
{
    if (!reap(keeper)) {
        keeper->report.immune.count = keeper->report.detached.count = 0;
        enter(keeper, PH_TREE_ENDED);
    } else if (!keeper->leader && keeper->report.stage == PH_TREE_RUNNING) {
        keeper->leader_ended = keeper->last_busy = now();
        enter(keeper, PH_TREE_SETTLING);
        look_soon(keeper);
    }
}

static void obey(struct keeper *keeper)
{
    struct ph_keeper_order order;
    if (recv(PH_KEEPER_SOCKET, &order, sizeof(order), 0) != sizeof(order)) {
        keeper->abandoned = true;
        start_killing(keeper);
    } else if (order.action == PH_KEEPER_WATCH) {
        keeper->sessions[keeper->session_count++] = keeper->leader = order.leader;
        if ((keeper->memory_limit = order.memory_limit))
            keeper->next_sample = now() + FIRST_SAMPLE;
    } else if (order.action == PH_KEEPER_KILL) {
        start_killing(keeper);
    } else if (keeper->report.stage == PH_TREE_RUNNING) {
        list_members(keeper);
        terminate(keeper);
        enter(keeper, PH_TREE_STOPPING);
    }
}

/* ---- The process ---- */

static void discard(struct pollfd *source)
{
    char bytes[16 << 10];
    if (source->revents && read(source->fd, bytes, sizeof(bytes)) == 0)
        source->fd = -1;
}

static void keep(struct keeper *keeper, struct pollfd children)
{
    obey(keeper);
    follow_children(keeper);
    while (keeper->report.stage != PH_TREE_ENDED) {
        uint64_t time = now(), due = MIN(keeper->next_look - 1, keeper->next_sample - 1);
        int wait = due == UINT64_MAX ? -1 : (int)((MAX(due, time) - time + PH_MS - 1) / PH_MS);
        struct pollfd sources[] = {children,
                                   {keeper->abandoned ? -1 : PH_KEEPER_SOCKET, POLLIN, 0}};
        poll(sources, 2, wait);
        discard(&sources[0]);
        follow_children(keeper);
        if (keeper->report.stage == PH_TREE_ENDED)
            break;
        if (sources[1].revents)
            obey(keeper);
        if (keeper->next_sample && keeper->next_sample <= now())
            sample(keeper);
        if (keeper->next_look && keeper->next_look <= now())
            look(keeper);
    }
}

/*
 * A detached process that still has the tree's stdout or stderr would die of SIGPIPE at its next
 * line. So these are read for as long as it lives, once the supervisor has hung up.
 */
static void linger(struct keeper *keeper, struct pollfd children)
{
    struct pollfd sources[] = {
        {PH_KEEPER_OUTPUT, POLLIN, 0}, {PH_KEEPER_OUTPUT + 1, POLLIN, 0}, children};
    if (reap(keeper))
        poll(&(struct pollfd){PH_KEEPER_SOCKET, 0, 0}, 1, -1);
    while (reap(keeper) && (sources[0].fd >= 0 || sources[1].fd >= 0)) {
        poll(sources, 3, -1);
        for (int i = 0; i < 3; i++)
            discard(&sources[i]);
    }
}

/* It starts with every signal blocked, and leaves them so. */
int ph_keeper_main(void)
{
    static struct keeper keeper;
    prctl(PR_SET_NAME, PH_KEEPER_NAME);
    sigset_t ended;
    sigemptyset(&ended);
    sigaddset(&ended, SIGCHLD);
    struct pollfd children = {signalfd(-1, &ended, SFD_CLOEXEC), POLLIN, 0};
    if (children.fd < 0)
        return 1;
    keep(&keeper, children);
    linger(&keeper, children);
    return 0;
}
