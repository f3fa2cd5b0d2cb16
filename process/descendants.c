/* A descriptor of /proc/PID stands for one process for good, whoever has its pid later. */
#include "process/descendants.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "process/proc_file.h"

static bool parse_stat(const char *text, struct ph_descendant *process)
{
    enum { PARENT = 4, GROUP, SESSION, THREADS = 20, STARTED = 22, RESIDENT = 24, FIELDS };
    const char *open = strchr(text, '('), *close = strrchr(text, ')');
    if (!open || !close || strlen(close) < strlen(") R "))
        return false;
    uint64_t fields[FIELDS];
    char state = close[2], *at = (char *)close + 3;
    for (int i = PARENT; i < FIELDS; i++)
        fields[i] = strtoull(at, &at, 10);
    *process = (struct ph_descendant){
        .pid = (pid_t)strtol(text, NULL, 10),
        .parent = (pid_t)fields[PARENT],
        .group = (pid_t)fields[GROUP],
        .session = (pid_t)fields[SESSION],
        .started = fields[STARTED],
        .resident = fields[RESIDENT] * (uint64_t)getpagesize(),
        .busy = state == 'R' || state == 'D',
        /* A process whose first thread has ended shows as a zombie while the others run. */
        .ended = (state == 'Z' || state == 'X') && fields[THREADS] <= 1,
    };
    snprintf(process->name, sizeof(process->name), "%.*s", (int)(close - open - 1), open + 1);
    return true;
}

static bool describe(int folder, struct ph_descendant *process)
{
    struct ph_buffer text = {0};
    bool described = ph_proc_read(folder, "stat", &text) && parse_stat(text.bytes, process);
    ph_buffer_free(&text);
    return described;
}

/* Its folder, or -1 if it has gone. */
static int open_same(const struct ph_descendant *process)
{
    struct ph_descendant now;
    int folder = ph_proc_open(process->pid);
    if (folder < 0 || (describe(folder, &now) && now.started == process->started))
        return folder;
    close(folder);
    return -1;
}

/* Each thread has its own children. */
static void read_child_pids(int folder, struct ph_buffer *pids)
{
    int fd = openat(folder, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *threads = fd < 0 ? NULL : fdopendir(fd);
    for (const struct dirent *entry; threads && (entry = readdir(threads));) {
        char path[sizeof(entry->d_name) + sizeof("/children")];
        snprintf(path, sizeof(path), "%s/children", entry->d_name);
        if (*entry->d_name != '.')
            ph_proc_read(fd, path, pids);
    }
    if (threads)
        closedir(threads);
    else if (fd >= 0)
        close(fd);
}

static void add_children(struct ph_descendants *list, int folder, pid_t parent, size_t index)
{
    struct ph_buffer pids = {0};
    size_t size = list->memory.size;
    read_child_pids(folder, &pids);
    char *at = pids.bytes;
    for (pid_t pid; at && (pid = (pid_t)strtol(at, &at, 10)) > 0;) {
        struct ph_descendant child;
        int its_folder = ph_proc_open(pid);
        if (its_folder < 0)
            continue;
        if (describe(its_folder, &child) && child.parent == parent && !child.ended) {
            child.parent_index = index;
            ph_buffer_add(&list->memory, &child, sizeof(child));
        }
        close(its_folder);
    }
    ph_buffer_free(&pids);
    /* The parent's pid was its own all that time only if the parent is still there. */
    if (list->memory.size > size && !describe(folder, &(struct ph_descendant){0}))
        ph_buffer_truncate(&list->memory, size);
    list->items = (void *)list->memory.bytes;
    list->count = list->memory.size / sizeof(struct ph_descendant);
    if (index != SIZE_MAX)
        list->items[index].has_children = list->memory.size > size;
}

/* Closes the folder. */
static void list_below(struct ph_descendants *list, int folder)
{
    ph_buffer_free(&list->memory);
    list->count = 0;
    struct ph_descendant self;
    if (folder < 0)
        return;
    if (describe(folder, &self))
        add_children(list, folder, self.pid, SIZE_MAX);
    close(folder);
    for (size_t i = 0; i < list->count; i++) {
        if ((folder = open_same(&list->items[i])) < 0)
            continue;
        add_children(list, folder, list->items[i].pid, i);
        close(folder);
    }
}

void ph_descendants_list(struct ph_descendants *list)
{
    list_below(list, open("/proc/self", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

uint64_t ph_descendants_resident(pid_t pid)
{
    struct ph_descendants list = {0};
    uint64_t size = 0;
    list_below(&list, ph_proc_open(pid));
    for (size_t i = 0; i < list.count; i++)
        size += list.items[i].resident;
    ph_buffer_free(&list.memory);
    return size;
}

bool ph_descendant_kill(const struct ph_descendant *process, int signal)
{
    int folder = open_same(process);
    if (folder < 0)
        return false;
    bool sent = syscall(SYS_pidfd_send_signal, folder, signal, NULL, 0) == 0;
    close(folder);
    return sent;
}
