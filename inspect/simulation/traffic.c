/* The bytes of a script's connections: the HTTP requests among them, and their faults. */
#include <errno.h>

#include "inspect/simulation/faults.h"
#include "inspect/simulation/reduction/history.h"
#include "inspect/simulation/world.h"
#include "net/stream/transport.h"

static struct ph_transport inner;

/* What follows is no part of that request or its response. */
static void note_upgrade(struct ph_endpoint *end, const char *bytes, ptrdiff_t size)
{
    static const char status[] = "HTTP/1.1 101 ";
    if (end && size >= (ptrdiff_t)strlen(status) && memcmp(bytes, status, strlen(status)) == 0)
        *end->method = '\0';
}

static ptrdiff_t write_bytes(struct ph_transport *self, int fd, const void *bytes, size_t size)
{
    struct ph_endpoint *end = ph_current_run->explains ? ph_endpoint_of(fd) : NULL;
    /* A connection that is kept alive belongs to whoever sent its last request. */
    if (end && end->role == PH_ENDPOINT_CLIENT) {
        end->has_written = true;
        bool is_reused = *end->method;
        if (ph_endpoint_note_request(end, bytes, size) && is_reused)
            end->origin = ph_origin_here();
    }
    note_upgrade(end, bytes, (ptrdiff_t)size);
    return inner.write(self, fd, bytes, size);
}

/*
 * A reset leaves at least one byte unread. That keeps the socket readable until the script has
 * heard of it, and makes the kernel reset the other end when this one is closed.
 */
static ptrdiff_t read_bytes(struct ph_transport *self, int fd, void *bytes, size_t size)
{
    struct ph_endpoint *end = ph_endpoint_of(fd);
    size_t ready = end && ph_fault_is_possible() ? ph_socket_peek(fd, bytes, size) : 0;
    struct ph_cut cut =
        ph_fault_cut(bytes, ready, PH_MAY_SPLIT | PH_MAY_RESET | PH_MAY_RESET_AFTER);
    if (cut.kind && ph_current_run->explains)
        ph_fault_explain_cut(cut, ph_describe_input(fd).text);
    if (!end || (!cut.kind && !end->is_reset)) {
        ptrdiff_t count = inner.read(self, fd, bytes, size);
        if (end && end->role == PH_ENDPOINT_SERVER && count > 0)
            ph_endpoint_note_request(end, bytes, (size_t)count);
        note_upgrade(end, bytes, count);
        return count;
    }
    end->is_reset |= cut.kind == PH_CUT_RESETS;
    if (end->is_reset)
        ph_steps_give_up();
    inner.read(self, fd, bytes, cut.at - (cut.at && cut.at == cut.size));
    return cut.at ? (ptrdiff_t)cut.at : -ECONNRESET;
}

void ph_traffic_begin(void)
{
    if (!ph_current_run->explains && !ph_current_run->schedule.faults)
        return;
    inner = ph_transport_socket;
    ph_transport_socket.read = read_bytes;
    ph_transport_socket.write = write_bytes;
}
