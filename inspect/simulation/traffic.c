/* The bytes of a script's connections: the HTTP requests among them, and their faults. */
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include "inspect/simulation/faults.h"
#include "inspect/simulation/reduction/steps.h"
#include "inspect/simulation/world.h"
#include "net/stream/transport.h"

static struct ph_transport inner;

size_t ph_socket_peek(int fd, void *bytes, size_t size)
{
    /* To peek at nothing would use up the socket's error. */
    int waiting = 0;
    ssize_t count = ioctl(fd, FIONREAD, &waiting) == 0 && waiting
                        ? recv(fd, bytes, size, MSG_PEEK | MSG_DONTWAIT)
                        : 0;
    return count > 0 ? (size_t)count : 0;
}

bool ph_endpoint_note_request(struct ph_endpoint *end, const char *bytes, size_t size)
{
    size_t method = 0, stop;
    while (method < size && bytes[method] >= 'A' && bytes[method] <= 'Z')
        method++;
    for (stop = method + 1; stop < size && bytes[stop] > ' ';)
        stop++;
    size_t target = stop - method - 1;
    bool is_long = target >= sizeof(end->target);
    if (!method || method >= sizeof(end->method) || !target || bytes[method] != ' ' ||
        (is_long ? bytes[method + 1] != '/'
                 : size - stop < strlen(" HTTP/1.") || memcmp(bytes + stop, " HTTP/1.", 8) != 0))
        return false;
    *(char *)mempcpy(end->method, bytes, method) = '\0';
    *(char *)mempcpy(end->target, bytes + method + 1, is_long ? sizeof(end->target) - 1 : target) =
        '\0';
    return true;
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
