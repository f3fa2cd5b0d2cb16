/* An entry is a file with a checksum of its value, then its whole key, then the value. */
#include "js/modules/typescript/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/io.h"
#include "loop/files.h"

enum { DAY = 24 * 60 * 60, KEPT_DAYS = 30, NAME_SIZE = 48 };

struct header {
    uint64_t checksum, key_size;
};

/* FNV-1a */
static uint64_t hash(const char *bytes, size_t size)
{
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        sum = (sum ^ (uint8_t)bytes[i]) * UINT64_C(0x100000001b3);
    return sum;
}

/* ---- The folder ---- */

/* Whoever else could write to it could choose the code that runs. */
static int open_if_private(const char *path)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 ||
        (fstat(fd, &status) == 0 && status.st_uid == geteuid() &&
         !(status.st_mode & (S_IRWXG | S_IRWXO)) && faccessat(fd, ".", W_OK, AT_EACCESS) == 0))
        return fd;
    close(fd);
    return -1;
}

/* Makes the folders of `below`, but not `base`, and none in the home of another user. */
static int open_below(const char *base, const char *below, bool is_home)
{
    char path[PATH_MAX];
    if (!base || base[0] != '/' || snprintf(path, sizeof(path), "%s/%s", base, below) >= PATH_MAX)
        return -1;
    int fd = open_if_private(path);
    struct stat status;
    if (fd >= 0 || stat(base, &status) < 0 || (is_home && status.st_uid != geteuid()))
        return fd;
    for (char *slash = path + strlen(base); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
    return open_if_private(path);
}

/* Opened for each use, so that it takes none of a script's descriptors and may be deleted. */
static int open_folder(void)
{
    char shared[NAME_SIZE];
    snprintf(shared, sizeof(shared), "phased-transforms.%u", (unsigned)geteuid());
    int fd = open_below(getenv("XDG_CACHE_HOME"), "phased/transforms", true);
    if (fd < 0)
        fd = open_below(getenv("HOME"), ".cache/phased/transforms", true);
    if (fd < 0)
        fd = open_below("/tmp", shared, false);
    return fd < 0 ? open_below("/dev/shm", shared, false) : fd;
}

/* Once a day, removes the entries that have not been read for a long time. */
static void prune(int folder)
{
    struct stat status;
    time_t now = time(NULL);
    if (fstatat(folder, ".pruned", &status, 0) == 0 && now - status.st_mtime < DAY)
        return;
    int stamp = openat(folder, ".pruned", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (stamp < 0 || close(stamp) < 0)
        return;
    struct dirent **entries;
    int count = scandirat(folder, ".", &entries, NULL, NULL);
    for (int i = 0; i < count; i++) {
        if (fstatat(folder, entries[i]->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            now - MAX(status.st_atime, status.st_mtime) > (time_t)KEPT_DAYS * DAY)
            unlinkat(folder, entries[i]->d_name, 0);
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

/* ---- Entries ---- */

static void name_entry(char file[NAME_SIZE], const char *name)
{
    snprintf(file, NAME_SIZE, "%016" PRIx64, hash(name, strlen(name)));
}

void *ph_cache_load(const char *name, struct ph_cached key, struct ph_cached *value)
{
    char file[NAME_SIZE], *bytes = NULL;
    name_entry(file, name);
    int folder = open_folder();
    if (folder < 0)
        return NULL;
    int fd = openat(folder, file, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (fd < 0)
        return NULL;
    int64_t size = ph_file_read_rest(&ph_world_real, fd, &bytes);
    close(fd);

    struct header header;
    size_t before = sizeof(header) + key.size;
    if (size >= (int64_t)before) {
        memcpy(&header, bytes, sizeof(header));
        *value = (struct ph_cached){bytes + before, (size_t)size - before};
        if (header.key_size == key.size &&
            memcmp(bytes + sizeof(header), key.bytes, key.size) == 0 &&
            header.checksum == hash(value->bytes, value->size))
            return bytes;
    }
    free(bytes);
    return NULL;
}

void ph_cache_store(const char *name, struct ph_cached key, struct ph_cached value)
{
    char file[NAME_SIZE], draft[NAME_SIZE];
    name_entry(file, name);
    snprintf(draft, sizeof(draft), "draft.%d", (int)gettid());
    int folder = open_folder();
    if (folder < 0)
        return;
    prune(folder);
    int fd = openat(folder, draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (fd >= 0) {
        struct header header = {hash(value.bytes, value.size), key.size};
        bool written = !ph_write_all(fd, (const char *)&header, sizeof(header)) &&
                       !ph_write_all(fd, key.bytes, key.size) &&
                       !ph_write_all(fd, value.bytes, value.size);
        if (close(fd) < 0 || !written || renameat(folder, draft, folder, file) < 0)
            unlinkat(folder, draft, 0);
    }
    close(folder);
}
