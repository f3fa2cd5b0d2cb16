/* Name lookup, on the work pool. */
#include <errno.h>
#include <string.h>

#include "net/stream/sockets.h"

static void resolve(void *data)
{
    struct ph_lookup *lookup = data;
    lookup->count = ph_sockets_of(lookup->world)
                        ->resolve(lookup->world, lookup->name, lookup->family, lookup->addresses);
}

static void report(struct ph_loop *loop, void *data)
{
    struct ph_lookup *lookup = data;
    lookup->callback(loop, lookup->data);
}

int ph_lookup_start(struct ph_loop *loop, struct ph_lookup *lookup, const char *name,
                    enum ph_family family, ph_callback callback, void *data)
{
    size_t length = strlen(name);
    if (length >= sizeof(lookup->name))
        return -EINVAL;
    memcpy(lookup->name, name, length + 1);
    lookup->world = loop->world;
    lookup->family = family;
    lookup->callback = callback;
    lookup->data = data;
    return ph_work_submit_named(loop, &lookup->work, "lookup", resolve, report, lookup);
}
