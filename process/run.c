#include "process/run.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "loop/loop.h"

struct running {
    struct ph_process_run *run;
    struct ph_process process;
    struct ph_timer timer;
    struct pipe *pipes;
    int pipe_count, error;
    size_t output_size;
};

struct pipe {
    struct running *running;
    struct ph_run_stream *stream;
    struct ph_tcp tcp;
    struct ph_write write;
};

static void note(struct running *running, int error)
{
    running->error = running->error ? running->error : error;
}

/* The pipes are closed too, because the child's own children may hold them for ever. */
static void stop(struct running *running, int error)
{
    note(running, error);
    ph_timer_stop(running->process.loop, &running->timer);
    if (ph_process_kill(&running->process, running->run->stop_signal) == -EINVAL)
        ph_process_kill(&running->process, SIGKILL);
    for (int i = 0; i < running->pipe_count; i++)
        ph_tcp_drop(&running->pipes[i].tcp);
}

static void on_timeout(struct ph_loop *loop, void *data)
{
    (void)loop;
    stop(data, -ETIMEDOUT);
}

static void on_data(void *data, const char *bytes, size_t size)
{
    struct pipe *pipe = data;
    ph_buffer_add(&pipe->stream->output, bytes, size);
    if (pipe->stream->output.failed)
        stop(pipe->running, -ENOMEM);
    else if ((pipe->running->output_size += size) > pipe->running->run->max_output)
        stop(pipe->running, -ENOBUFS);
}

static void on_status(void *data, int error)
{
    note(((struct pipe *)data)->running, error);
}

static void on_child_exit(struct ph_process *process)
{
    PH_CONTAINER(process, struct running, process)->run->wait_status = process->wait_status;
}

static void open_pipe(struct running *running, int number, int fd)
{
    static const struct ph_tcp_callbacks callbacks = {.on_data = on_data, .on_end = on_status};
    struct pipe *pipe = &running->pipes[running->pipe_count++];
    struct ph_run_stream *stream = &running->run->streams[number];
    *pipe = (struct pipe){.running = running, .stream = stream};
    ph_tcp_open(running->process.loop, &pipe->tcp, fd, &callbacks, pipe);
    if (number != STDIN_FILENO) {
        ph_tcp_resume(&pipe->tcp);
        return;
    }
    if (stream->input_size)
        ph_tcp_write(&pipe->tcp, &pipe->write, stream->input, stream->input_size, on_status, pipe);
    ph_tcp_shutdown(&pipe->tcp);
}

static void supervise(struct ph_loop *loop, struct running *running,
                      const struct ph_process_options *options)
{
    int ends[PH_MAX_CHILD_FDS];
    running->error = ph_process_spawn_piped(loop, &running->process, options, ends);
    running->run->pid = running->process.pid;
    for (int i = 0; i < options->fd_count; i++) {
        if (ends[i] >= 0 && running->error)
            close(ends[i]);
        else if (ends[i] >= 0)
            open_pipe(running, i, ends[i]);
    }
    if (running->error)
        return;
    ph_timer_init(&running->timer, on_timeout, running);
    ph_unref(loop, &running->timer.task);
    if (running->run->timeout && ph_timer_start(loop, &running->timer, running->run->timeout) < 0)
        stop(running, -ENOMEM);
    ph_loop_run(loop, PH_RUN_ALL);
    for (int i = 0; i < running->pipe_count; i++)
        ph_tcp_drop(&running->pipes[i].tcp);
}

int ph_process_run(const struct ph_world *world, const struct ph_process_options *options,
                   struct ph_process_run *run)
{
    if (options->fd_count > PH_MAX_CHILD_FDS)
        return -EINVAL;
    struct running running = {.run = run, .process.on_exit = on_child_exit};
    struct ph_loop *loop = NULL;
    running.pipes = calloc((size_t)options->fd_count + 1, sizeof(*running.pipes));
    running.error = running.pipes ? ph_loop_new(&ph_mode_node, &loop) : -ENOMEM;
    if (!running.error) {
        loop->world = world;
        ph_loop_set_spin(loop, false);
        supervise(loop, &running, options);
        ph_loop_free(loop);
    }
    free(running.pipes);
    return running.error;
}
