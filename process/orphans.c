#include "process/orphans.h"

#include <signal.h>
#include <unistd.h>

static struct ph_buffer spared_sessions;

static bool has(const struct ph_buffer *pids, pid_t pid)
{
    const pid_t *items = (const void *)pids->bytes;
    for (size_t i = 0; i < pids->size / sizeof(pid); i++)
        if (items[i] == pid)
            return true;
    return false;
}

/* The child of this process that it descends from, or itself. */
static const struct ph_descendant *root_of(const struct ph_descendants *list, size_t index)
{
    while (list->items[index].parent_index != SIZE_MAX)
        index = list->items[index].parent_index;
    return &list->items[index];
}

void ph_orphans_spare(pid_t child)
{
    struct ph_descendants list = {0};
    struct ph_buffer sessions = {0};
    ph_descendants_list(&list);
    /* Sessions that have ended drop out, since their numbers will be used again. */
    for (size_t i = 0; i < list.count; i++) {
        const struct ph_descendant *root = root_of(&list, i);
        pid_t session = list.items[i].session;
        if ((!child || root->pid == child || has(&spared_sessions, root->session)) &&
            !has(&sessions, session))
            ph_buffer_add(&sessions, &session, sizeof(session));
    }
    ph_buffer_free(&spared_sessions);
    spared_sessions = sessions;
    ph_buffer_free(&list.memory);
}

bool ph_orphans_kill(const struct ph_buffer *keepers)
{
    struct ph_descendants list = {0};
    bool any = false;
    ph_descendants_list(&list);
    for (size_t i = 0; i < list.count; i++) {
        const struct ph_descendant *root = root_of(&list, i);
        if (!has(keepers, root->pid) && !has(&spared_sessions, root->session) &&
            root->session != getsid(0))
            any |= ph_descendant_kill(&list.items[i], SIGKILL);
    }
    ph_buffer_free(&list.memory);
    return any;
}
