/* The real world. */
#include <errno.h>
#include <signal.h>
#include <sys/random.h>

#include "loop/files.h"
#include "loop/pool.h"

static int submit_work(const struct ph_world *world, struct ph_loop *loop, struct ph_work *work)
{
    (void)world;
    return ph_pool_submit(loop, work);
}

static int start_thread(const struct ph_world *world, void *(*run)(void *), void *data,
                        size_t stack)
{
    (void)world;
    pthread_t thread;
    int error = ph_thread_start(&thread, run, data, stack);
    if (!error)
        pthread_detach(thread);
    return error;
}

static int fill_random(const struct ph_world *world, void *bytes, size_t size)
{
    (void)world;
    for (size_t done = 0; done < size;) {
        ssize_t count = getrandom((char *)bytes + done, size - done, 0);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return -errno;
    }
    return 0;
}

static int send_signal(const struct ph_world *world, int pid, int number)
{
    (void)world;
    return kill(pid, number) == 0 ? 0 : -errno;
}

const struct ph_world ph_world_real = {
    .file = ph_file_real,
    .work = submit_work,
    .thread = start_thread,
    .random = fill_random,
    .signal = send_signal,
};
