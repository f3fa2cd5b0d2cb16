/* Files as locations. Each path has one for its file and one for its list of entries. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/hash.h"
#include "base/number_map.h"
#include "inspect/simulation/files.h"
#include "inspect/simulation/reduction/history.h"

struct path {
    UT_hash_handle hh;
    uint32_t file, entries;
    char name[];
};

static struct path *paths;
static struct ph_number_map descriptors; /* the location of each that is open, by its number + 1 */

static uint32_t new_file_location(void)
{
    uint32_t location = ph_location_new();
    ph_history_add(&ph_history.file_locations, &location, sizeof(location));
    return location;
}

static const struct path *path_of(const char *name, size_t length)
{
    struct path *path;
    HASH_FIND(hh, paths, name, length, path);
    if (!path && (path = calloc(1, sizeof(*path) + length))) {
        memcpy(path->name, name, length);
        path->file = new_file_location();
        path->entries = new_file_location();
        HASH_ADD(hh, paths, name, length, path);
    }
    if (!path || !path->hh.tbl)
        ph_refuse("out of memory");
    return path;
}

enum effect { LOOKS, CHANGES, MAKES_OR_REMOVES };

static void use_path(const char *name, enum effect effect)
{
    const struct path *path = NULL;
    for (const char *end = name;; end = strchrnul(end + 1, '/')) {
        if (!*end && path && effect == MAKES_OR_REMOVES)
            ph_use(path->entries, PH_TOUCH_COUNT);
        path = path_of(name, (size_t)(end - name));
        if (!*end)
            break;
        ph_use(path->file, PH_TOUCH_READ);
    }
    ph_use(path->file, effect == LOOKS ? PH_TOUCH_READ : PH_TOUCH_WRITE);
    ph_use(path->entries, PH_TOUCH_READ);
}

static enum effect effect_of(const struct ph_file_op *op)
{
    switch (op->verb) {
    case PH_FILE_OPEN:
        return op->flags & O_CREAT ? MAKES_OR_REMOVES : op->flags & O_TRUNC ? CHANGES : LOOKS;
    case PH_FILE_WRITE:
    case PH_FILE_TRUNCATE:
    case PH_FILE_CHMOD:
    case PH_FILE_CHOWN:
    case PH_FILE_UTIMES:
        return CHANGES;
    default:
        return op->path && ph_file_changes(op) ? MAKES_OR_REMOVES : LOOKS;
    }
}

/* A number that is used after its file was closed may mean any file by then. */
static void use_descriptor(int fd, enum ph_file_verb verb)
{
    struct ph_number_entry *entry = ph_number_map_add(&descriptors, (uintptr_t)fd + 1, 0);
    if (entry && verb == PH_FILE_OPEN)
        entry->number = new_file_location();
    ph_use(entry ? entry->number : PH_AT_EVERYTHING, PH_TOUCH_WRITE);
    if (entry && verb == PH_FILE_CLOSE)
        entry->number = PH_AT_EVERYTHING;
}

static bool is_link(const char *path)
{
    struct ph_file_op op = {PH_FILE_STAT, .path = path, .flags = AT_SYMLINK_NOFOLLOW};
    return ph_simulated_lookup(&op) == 0 && S_ISLNK(op.stat.st_mode);
}

struct ph_file_names ph_steps_file_begins(const struct ph_file_op *op)
{
    struct ph_file_names names = {0};
    if (!ph_history.open)
        return names;
    /* With a link, one file has two names. */
    if (op->verb == PH_FILE_LINK)
        ph_steps_give_up();
    if (op->verb == PH_FILE_SYMLINK || (op->verb == PH_FILE_RENAME && is_link(op->other)) ||
        ((op->verb == PH_FILE_UNLINK || op->verb == PH_FILE_RENAME) && is_link(op->path)))
        ph_use(PH_AT_EVERYTHING, PH_TOUCH_WRITE);
    if (ph_history.step_count > 1 && op->verb != PH_FILE_CLOSE)
        names.names[0] = ph_simulated_path(op, false);
    if (ph_history.step_count > 1 && op->verb == PH_FILE_RENAME)
        names.names[1] = ph_simulated_path(op, true);
    return names;
}

void ph_steps_file_done(const struct ph_file_op *op, struct ph_file_names names, int64_t result)
{
    if (ph_history.open && (!op->path || (op->verb == PH_FILE_OPEN && result >= 0)))
        use_descriptor(op->path ? (int)result : op->fd, op->verb);
    for (size_t i = 0; i < PH_COUNT(names.names); i++) {
        if (ph_history.open && names.names[i])
            use_path(names.names[i], result < 0 ? LOOKS : effect_of(op));
        free(names.names[i]);
    }
}
