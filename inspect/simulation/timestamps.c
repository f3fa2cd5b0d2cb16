#include "inspect/simulation/timestamps.h"

#include <fcntl.h>
#include <string.h>

#include "inspect/simulation/symbolic_time.h"
#include "inspect/simulation/virtual_clock.h"

static time_t overlay_made;
static dev_t overlay_device;

void ph_timestamps_begin(const struct stat *overlay)
{
    overlay_made = overlay->st_mtim.tv_sec;
    overlay_device = overlay->st_dev;
}

void ph_timestamps_touch(int fd, const char *path)
{
    const struct timespec times[] = {{0, UTIME_OMIT},
                                     ph_timespec(PH_VIRTUAL_EPOCH + ph_time_peek())};
    if (path)
        utimensat(AT_FDCWD, path, times, AT_SYMLINK_NOFOLLOW);
    else
        futimens(fd, times);
}

static bool is_real_time(struct timespec when)
{
    return when.tv_sec >= overlay_made - 1 && when.tv_sec <= time(NULL) + 1;
}

/* Gives it the run's time if the kernel has just given it the real one. */
static void touch_if_real(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && is_real_time(status.st_mtim))
        ph_timestamps_touch(-1, path);
}

void ph_timestamps_note_change(struct ph_overlay_path *path)
{
    touch_if_real(path->text);
    char *slash = strrchr(path->real, '/');
    if (!slash)
        return;
    *slash = '\0';
    touch_if_real(path->text);
    *slash = '/';
}

/* The kernel lets nobody set the others. */
void ph_timestamps_hide_real(struct ph_file_op *op)
{
    struct timespec *times[] = {&op->stat.st_mtim, &op->stat.st_atim, &op->stat.st_ctim, &op->born};
    const struct timespec start = ph_timespec(PH_VIRTUAL_EPOCH);
    for (size_t i = 0; op->stat.st_dev == overlay_device && i < PH_COUNT(times); i++)
        if (is_real_time(*times[i]))
            *times[i] = i ? op->stat.st_mtim : start;
}
