#include "inspect/simulation/reduction/file_uses.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/number_map.h"
#include "inspect/simulation/files.h"
#include "inspect/simulation/reduction/footprints.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/virtual_clock.h"

struct path {
    UT_hash_handle hh;
    uint32_t file, entries;
    uint64_t version; /* a hash of the changes to it */
    uint64_t made;    /* the last of those that may have put another file here */
    char name[];
};

static struct path *paths;
static uint64_t all_versions;
static struct ph_number_map opened;      /* for each descriptor + 1, a hash that names its file */
static struct ph_number_map descriptors; /* the location of each that is open, by its number + 1 */

static struct path *path_of(const char *name, size_t length)
{
    struct path *path;
    HASH_FIND(hh, paths, name, length, path);
    if (!path && (path = calloc(1, sizeof(*path) + length))) {
        memcpy(path->name, name, length);
        path->file = ph_location_of_file();
        path->entries = ph_location_of_file();
        HASH_ADD(hh, paths, name, length, path);
    }
    if (!path || !path->hh.tbl)
        ph_refuse("out of memory");
    return path;
}

enum effect { LOOKS, LISTS, CHANGES, MAKES_OR_REMOVES };

static void use_path(const char *name, enum effect effect)
{
    struct path *path = NULL;
    for (const char *end = name;; end = strchrnul(end + 1, '/')) {
        if (!*end && path && effect == MAKES_OR_REMOVES)
            ph_use(path->entries, PH_TOUCH_COUNT);
        path = path_of(name, (size_t)(end - name));
        if (!*end)
            break;
        ph_use(path->file, PH_TOUCH_READ);
    }
    ph_use(path->file, effect < CHANGES ? PH_TOUCH_READ : PH_TOUCH_WRITE);
    if (effect == LISTS)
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
    case PH_FILE_LIST:
        return LISTS;
    case PH_FILE_STAT: /* a folder's times follow its entries */
        return op->identity_only ? LOOKS : LISTS;
    default:
        return op->path && ph_file_changes(op) ? MAKES_OR_REMOVES : LOOKS;
    }
}

/* A number that is used after its file was closed may mean any file by then. */
static void use_descriptor(int fd, enum ph_file_verb verb)
{
    struct ph_number_entry *entry = ph_number_map_add(&descriptors, (uintptr_t)fd + 1, 0);
    if (entry && verb == PH_FILE_OPEN)
        entry->number = ph_location_of_file();
    ph_use(entry ? entry->number : PH_AT_EVERYTHING, PH_TOUCH_WRITE);
    if (entry && verb == PH_FILE_CLOSE)
        entry->number = PH_AT_EVERYTHING;
}

/* ---- Hashes ---- */

uint64_t ph_stir_bytes_in(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at,
               size - at < sizeof(word) ? size - at : sizeof(word));
        hash = ph_mix(hash ^ word);
    }
    return ph_stir_in(hash, size);
}

static uint64_t stir_text(uint64_t hash, const char *text)
{
    return text ? ph_stir_bytes_in(hash, text, strlen(text)) : hash;
}

static uint64_t stir_status(uint64_t hash, const struct stat *status)
{
    const int64_t fields[] = {status->st_mode,
                              status->st_size,
                              status->st_uid,
                              status->st_gid,
                              (int64_t)status->st_nlink,
                              status->st_atim.tv_sec,
                              status->st_atim.tv_nsec / (int64_t)PH_MS,
                              status->st_mtim.tv_sec,
                              status->st_mtim.tv_nsec / (int64_t)PH_MS};
    return ph_stir_bytes_in(hash, fields, sizeof(fields));
}

uint64_t ph_steps_hash_result(const struct ph_file_op *op, int64_t result)
{
    if (!ph_history.open || result < 0)
        return (uint64_t)result;
    const struct ph_number_entry *entry = ph_number_map_find(&opened, (uintptr_t)result + 1);
    switch (op->verb) {
    case PH_FILE_OPEN:
        return entry ? entry->number : 0;
    case PH_FILE_READ:
        return ph_stir_bytes_in(0, op->bytes, (size_t)result);
    case PH_FILE_STAT:
        return stir_status(0, &op->stat);
    case PH_FILE_LIST:
    case PH_FILE_REALPATH:
    case PH_FILE_READLINK:
        return ph_stir_bytes_in(0, op->output, (size_t)result);
    default:
        return (uint64_t)result;
    }
}

/* A path's version takes in those of its folders, which may have been moved or made anew. */
static uint64_t stir_path(uint64_t hash, const char *name, bool with_contents)
{
    for (const char *end = name; name; end = strchrnul(end + 1, '/')) {
        const struct path *path = path_of(name, (size_t)(end - name));
        hash = ph_stir_in(hash, with_contents ? path->version : path->made);
        if (!*end)
            break;
    }
    return stir_text(hash, name);
}

static void note_change(const struct ph_file_op *op, struct ph_file_names names, int64_t result)
{
    bool writes = op->verb == PH_FILE_WRITE;
    const int64_t fields[] = {op->verb,
                              op->flags,
                              op->mode,
                              op->offset,
                              writes ? lseek(op->fd, 0, SEEK_CUR) : 0,
                              (int64_t)(ph_time_peek() / PH_MS)};
    uint64_t hash = ph_stir_bytes_in(0, fields, sizeof(fields));
    hash = ph_stir_bytes_in(hash, op->bytes, writes ? (size_t)result : 0);
    hash = stir_status(stir_text(hash, op->other), &op->stat);
    hash = stir_path(stir_path(hash, names.names[0], true), names.names[1], true);
    for (size_t i = 0; i < PH_COUNT(names.names) && names.names[i]; i++) {
        struct path *path = path_of(names.names[i], strlen(names.names[i]));
        path->version = hash;
        path->made = effect_of(op) == MAKES_OR_REMOVES ? hash : path->made;
    }
    all_versions += hash;
    ph_use(PH_AT_FILE_CLOCK, PH_TOUCH_READ);
}

static void note_opened(int fd, const char *name)
{
    struct ph_number_entry *entry = ph_number_map_add(&opened, (uintptr_t)fd + 1, 0);
    if (!entry)
        ph_refuse("out of memory");
    entry->number = (uint32_t)stir_path(0, name, false);
}

uint64_t ph_file_uses_hash(void)
{
    return all_versions;
}

/* ---- Operations ---- */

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
    bool is_of_interest =
        ph_history.step_count > 1 || ph_current_run->choice_count || effect_of(op) >= CHANGES;
    if (is_of_interest && op->verb != PH_FILE_CLOSE)
        names.names[0] = ph_simulated_path(op, false);
    if (op->verb == PH_FILE_RENAME)
        names.names[1] = ph_simulated_path(op, true);
    return names;
}

void ph_steps_file_done(const struct ph_file_op *op, struct ph_file_names names, int64_t result)
{
    if (ph_history.open && result >= 0 && effect_of(op) >= CHANGES)
        note_change(op, names, result);
    if (result >= 0 && op->verb == PH_FILE_STAT && all_versions)
        ph_history.saw_file_times |=
            (uint64_t)MAX(op->stat.st_mtime, op->stat.st_ctime) >= PH_VIRTUAL_EPOCH / PH_SECOND;
    if (ph_history.open && result >= 0 && op->verb == PH_FILE_OPEN)
        note_opened((int)result, names.names[0]);
    if (ph_history.open && (!op->path || (op->verb == PH_FILE_OPEN && result >= 0)))
        use_descriptor(op->path ? (int)result : op->fd, op->verb);
    for (size_t i = 0; i < PH_COUNT(names.names); i++) {
        if (ph_history.open && names.names[i])
            use_path(names.names[i], result == -ENOTEMPTY ? LISTS
                                     : result < 0         ? LOOKS
                                                          : effect_of(op));
        free(names.names[i]);
    }
}
