#include "js/program.h"

#include <sys/resource.h>

/* A call takes the engine about 1.5 KB, so this allows a depth like Node's. */
#define STACK_SIZE ((rlim_t)24 << 20)

/* The main thread's stack grows on demand up to its limit, which may be raised at any time. */
static size_t raise_stack_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0)
        return 0;
    rlim_t size = limit.rlim_max < STACK_SIZE ? limit.rlim_max : STACK_SIZE;
    if (limit.rlim_cur < size &&
        setrlimit(RLIMIT_STACK, &(struct rlimit){size, limit.rlim_max}) != 0)
        return limit.rlim_cur;
    return size;
}

/* As Node does: the usual 1,024 are few for a program with many sockets. */
static void raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

struct ph_js *ph_program_new(struct ph_loop *loop, struct ph_js_options *options)
{
    options->entry = loop->mode->has_task_sources ? "web/main.js" : "node/main.js";
    options->stack_size = raise_stack_limit();
    raise_descriptor_limit();
    return ph_js_new(loop, options);
}
