/* The times of the layer's files follow the run's clock, so that they repeat. */
#include <fcntl.h>
#include <string.h>

#include "inspect/simulation/overlay.h"
#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/virtual_clock.h"

static time_t layer_made;
static dev_t layer_device;

void ph_stamps_begin(const struct stat *layer)
{
    layer_made = layer->st_mtim.tv_sec;
    layer_device = layer->st_dev;
}

void ph_stamp(int fd, const char *path)
{
    const struct timespec times[] = {{0, UTIME_OMIT},
                                     ph_timespec(PH_VIRTUAL_EPOCH + ph_instants_peek())};
    if (path)
        utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
    else
        futimens(fd, times);
}

static bool is_real_time(struct timespec when)
{
    return when.tv_sec >= layer_made - 1 && when.tv_sec <= time(NULL) + 1;
}

/* Stamps it if the kernel has just given it the real time. */
static void restamp(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && is_real_time(status.st_mtim))
        ph_stamp(-1, path);
}

void ph_stamp_change(struct ph_layer_path *path)
{
    restamp(path->text);
    char *slash = strrchr(path->real, '/');
    if (!slash)
        return;
    *slash = '\0';
    restamp(path->text);
    *slash = '/';
}

/* The kernel lets nobody set the others. */
void ph_hide_real_times(struct ph_file_op *op)
{
    struct timespec *times[] = {&op->stat.st_mtim, &op->stat.st_atim, &op->stat.st_ctim, &op->born};
    const struct timespec start = ph_timespec(PH_VIRTUAL_EPOCH);
    for (size_t i = 0; op->stat.st_dev == layer_device && i < PH_COUNT(times); i++)
        if (is_real_time(*times[i]))
            *times[i] = i ? op->stat.st_mtim : start;
}
