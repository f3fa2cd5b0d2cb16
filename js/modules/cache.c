/* An entry is a file with a hash of its input, a checksum of its value, and then the value. */
#include "js/modules/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "js/host/builtins.h"

enum { DAY = 24 * 60 * 60, KEPT_DAYS = 30, NAME_SIZE = 48, BLOCK = 4096 };
enum { MAX_FOLDER = 256 << 20, MAX_VALUE = 64 << 20, BYTES_BETWEEN_PRUNINGS = 16 << 20 };

struct header {
    uint64_t input[2], checksum;
};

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
static int open_below(char path[PATH_MAX], const char *base, const char *below, bool is_home)
{
    if (!base || base[0] != '/' || snprintf(path, PATH_MAX, "%s/%s", base, below) >= PATH_MAX)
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
static int open_folder(char path[PATH_MAX])
{
    char shared[NAME_SIZE];
    snprintf(shared, sizeof(shared), "phased-compiled.%u", (unsigned)geteuid());
    int fd = open_below(path, getenv("XDG_CACHE_HOME"), "phased/compiled", true);
    if (fd < 0)
        fd = open_below(path, getenv("HOME"), ".cache/phased/compiled", true);
    if (fd < 0)
        fd = open_below(path, "/tmp", shared, false);
    return fd < 0 ? open_below(path, "/dev/shm", shared, false) : fd;
}

bool ph_cache_folder(char path[PATH_MAX])
{
    int folder = open_folder(path);
    return folder >= 0 && close(folder) == 0;
}

/* ---- Pruning ---- */

struct use {
    const char *file;
    time_t time;
    off_t size;
};

static int latest_first(const void *a, const void *b)
{
    time_t first = ((const struct use *)a)->time, second = ((const struct use *)b)->time;
    return (first < second) - (first > second);
}

static int is_entry(const struct dirent *file)
{
    return file->d_name[0] != '.';
}

/* Removes the entries that have not been read for a long time, and the oldest that do not fit. */
static void prune(int folder)
{
    int stamp = openat(folder, ".pruned", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    struct dirent **files;
    int count = stamp < 0 || close(stamp) < 0 ? -1 : scandirat(folder, ".", &files, is_entry, NULL);
    if (count < 0)
        return;
    struct use *uses = calloc((size_t)count, sizeof(*uses));
    size_t used = 0;
    for (int i = 0; uses && i < count; i++) {
        struct stat status;
        if (fstatat(folder, files[i]->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
            uses[used++] = (struct use){files[i]->d_name, MAX(status.st_atime, status.st_mtime),
                                        roundup(status.st_size, BLOCK)};
    }
    if (used)
        qsort(uses, used, sizeof(*uses), latest_first);
    time_t oldest = time(NULL) - (time_t)KEPT_DAYS * DAY;
    off_t total = 0;
    for (size_t i = 0; i < used; i++)
        if ((total += uses[i].size) > MAX_FOLDER || uses[i].time < oldest)
            unlinkat(folder, uses[i].file, 0);
    free(uses);
    while (count--)
        free(files[count]);
    free(files);
}

/*
 * It is due daily, and by the bytes written. Processes share no count of those, so an entry's hash
 * draws a lot, at odds in proportion to its size.
 */
static bool is_pruning_due(int folder, uint64_t hash, size_t size)
{
    struct stat status;
    return hash % BYTES_BETWEEN_PRUNINGS < roundup(size, BLOCK) ||
           fstatat(folder, ".pruned", &status, 0) < 0 || time(NULL) - status.st_mtime >= DAY;
}

/* ---- Entries ---- */

struct ph_cache_key ph_cache_key(const char *name, struct ph_cached input)
{
    uint64_t number = XXH3_64bits_withSeed(name, strlen(name), ph_js_build_id);
    XXH128_hash_t hash = XXH3_128bits(input.bytes, input.size);
    return (struct ph_cache_key){number, {hash.low64, hash.high64 ^ number}};
}

static struct header header_of(const struct ph_cache_key *key, struct ph_cached value)
{
    return (struct header){{key->input[0], key->input[1]}, XXH3_64bits(value.bytes, value.size)};
}

static int open_entry(int folder, const struct ph_cache_key *key, int flags)
{
    char file[NAME_SIZE];
    snprintf(file, sizeof(file), "%016" PRIx64, key->name);
    return openat(folder, file, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
}

void *ph_cache_load(const struct ph_cache_key *key, struct ph_cached *value)
{
    char path[PATH_MAX];
    int folder = open_folder(path);
    if (folder < 0)
        return NULL;
    int fd = open_entry(folder, key, O_RDONLY);
    close(folder);
    if (fd < 0)
        return NULL;
    off_t size = lseek(fd, 0, SEEK_END), before = sizeof(struct header);
    char *bytes = size >= before && size - before <= MAX_VALUE ? malloc((size_t)size) : NULL;
    bool is_read = bytes && pread(fd, bytes, (size_t)size, 0) == size;
    close(fd);
    if (is_read) {
        *value = (struct ph_cached){bytes + before, (size_t)(size - before)};
        struct header header = header_of(key, *value);
        if (memcmp(bytes, &header, sizeof(header)) == 0)
            return bytes;
    }
    free(bytes);
    return NULL;
}

/* It is written in place: an entry that is cut short or mixed with another fails its checksum. */
void ph_cache_store(const struct ph_cache_key *key, struct ph_cached value)
{
    struct header header = header_of(key, value);
    size_t size = sizeof(header) + value.size;
    struct rlimit limit; /* to pass it would end the process */
    if (value.size > MAX_VALUE || getrlimit(RLIMIT_FSIZE, &limit) < 0 || size > limit.rlim_cur)
        return;
    char path[PATH_MAX];
    int folder = open_folder(path);
    if (folder < 0)
        return;
    int fd = open_entry(folder, key, O_WRONLY | O_CREAT | O_TRUNC);
    if (fd >= 0) {
        struct iovec parts[] = {{&header, sizeof(header)}, {(void *)value.bytes, value.size}};
        bool is_written = writev(fd, parts, PH_COUNT(parts)) == (ssize_t)size;
        close(fd);
        if (is_written && is_pruning_due(folder, key->input[1], size))
            prune(folder);
    }
    close(folder);
}
