#include "inspect/simulation/descriptions.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/simulation/endpoints.h"
#include "inspect/simulation/files.h"
#include "loop/watch.h"

enum { LONGEST_NAME = 150, MAX_TWINS_SOUGHT = 1000 };

const struct ph_description *(*ph_response_on)(const struct ph_task *task);

struct name {
    char text[LONGEST_NAME + sizeof("...")];
};

/* A long path or URL loses its middle, and none can break the line or steer a terminal. */
static struct name shorten(const char *text)
{
    struct name name;
    size_t size = strlen(text), head = LONGEST_NAME / 2, tail = size - LONGEST_NAME / 2;
    if (size > LONGEST_NAME) {
        while (head && (text[head] & 0xc0) == 0x80)
            head--;
        while ((text[tail] & 0xc0) == 0x80)
            tail++;
        snprintf(name.text, sizeof(name.text), "%.*s...%s", (int)head, text, text + tail);
    } else {
        memcpy(name.text, text, size + 1);
    }
    for (char *at = name.text; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            *at = '?';
    return name;
}

struct ph_description ph_describe(struct ph_origin origin, const char *format, ...)
{
    struct ph_description description;
    struct ph_buffer text = {0};
    va_list values;
    va_start(values, format);
    ph_buffer_vformat(&text, format, values);
    va_end(values);
    if (origin.site)
        PH_BUFFER_TEXTS(&text, " from ", shorten(origin.site).text);
    if (origin.site && origin.package && !ph_package_of(origin.site, &(size_t){0}))
        PH_BUFFER_TEXTS(&text, " via ", shorten(origin.package).text);
    if (origin.ordinal)
        ph_buffer_format(&text, " (call %" PRIu32 ")", origin.ordinal);
    snprintf(description.text, sizeof(description.text), "%s", text.bytes ? text.bytes : "");
    ph_buffer_free(&text);
    return description;
}

/* ---- Files ---- */

struct ph_description ph_describe_file_call(struct ph_origin origin, const char *name,
                                            const struct ph_file_op *op)
{
    char *opened = op->path ? NULL : ph_simulated_path(op, false);
    struct name path = shorten(ph_short_path(opened ? opened : op->path));
    free(opened);
    name = origin.call ? origin.call : name;
    if (op->other)
        return ph_describe(origin, "the %s of '%s' to '%s'", name, path.text,
                           shorten(ph_short_path(op->other)).text);
    return *path.text ? ph_describe(origin, "the %s of '%s'", name, path.text)
                      : ph_describe(origin, "the %s of descriptor %d", name, op->fd);
}

struct ph_description ph_describe_file_step(const char *path)
{
    struct ph_origin origin = ph_origin_here();
    const char *name = origin.call ? origin.call : "file call";
    return path ? ph_describe(origin, "the %s at '%s'", name, shorten(ph_short_path(path)).text)
                : ph_describe(origin, "the %s", name);
}

/* ---- The network ---- */

static struct name name_of(const struct ph_address *address)
{
    char text[sizeof(address->host) + sizeof("[]:65535")];
    if (address->family == PH_UNIX)
        return shorten(address->host + !address->host[0]);
    static const char mapped[] = "::ffff:";
    bool is_mapped = strncmp(address->host, mapped, strlen(mapped)) == 0;
    snprintf(text, sizeof(text), address->family == PH_IPV6 && !is_mapped ? "[%s]:%u" : "%s:%u",
             address->host + (is_mapped ? strlen(mapped) : 0), address->port);
    return shorten(text);
}

struct ph_description ph_describe_connection(struct ph_origin origin, const struct ph_address *to)
{
    return ph_describe(origin, "the connection to %s", name_of(to).text);
}

struct ph_description ph_describe_response(struct ph_origin origin, const char *method,
                                           const char *url)
{
    return ph_describe(origin, "the response to %.16s %s", method, shorten(url).text);
}

struct ph_description ph_describe_input(int fd)
{
    struct ph_endpoint *end = ph_endpoint_of(fd);
    if (end->role == PH_ENDPOINT_LISTENER)
        return ph_describe(end->origin, "a connection to the server on %s",
                           name_of(&end->local).text);
    char bytes[sizeof(end->target) + sizeof(end->method) + sizeof(" HTTP/1.")];
    size_t count = ph_socket_peek(fd, bytes, sizeof(bytes));
    if (end->role == PH_ENDPOINT_SERVER)
        ph_endpoint_note_request(end, bytes, count);
    if (end->role == PH_ENDPOINT_SERVER && count && *end->method)
        return ph_describe(end->origin, "the request %s %s to the server", end->method,
                           shorten(end->target).text);
    if (end->role == PH_ENDPOINT_SERVER)
        return ph_describe(end->origin, "%s the server on %s",
                           count ? "data for" : "the end of a connection to",
                           name_of(&end->local).text);
    if (!count || !*end->method)
        return ph_describe(end->origin, "%s the connection to %s", count ? "data on" : "the end of",
                           name_of(&end->peer).text);
    char url[sizeof(struct name) + sizeof(end->target) + sizeof("http://")];
    bool is_path = *end->target == '/' && end->peer.family != PH_UNIX;
    snprintf(url, sizeof(url), "%s%s%s", is_path ? "http://" : "",
             is_path ? name_of(&end->peer).text : "", end->target);
    return ph_describe_response(end->origin, end->method, url);
}

/* ---- Tasks ---- */

static struct ph_description describe_as(struct ph_origin origin, const struct ph_task *task)
{
    const struct ph_file_op *op =
        task->kind == PH_KIND_WORK ? PH_CONTAINER(task, struct ph_work, task)->file : NULL;
    uint64_t delay =
        task->kind == PH_KIND_TIMER ? ph_timer_delay(PH_CONTAINER(task, struct ph_timer, task)) : 0;
    if (op)
        return ph_describe_file_call(origin, ph_task_name(task), op);
    return delay ? ph_describe(origin, "the %.12g ms %s", (double)delay / (double)PH_MS,
                               origin.purpose ? origin.purpose : ph_task_name(task))
                 : ph_describe(origin, "the %s", origin.call ? origin.call : ph_task_name(task));
}

static struct ph_description describe_unnumbered(const struct ph_task *task)
{
    struct ph_origin origin = ph_origin_of(task);
    origin.ordinal = 0;
    return describe_as(origin, task);
}

static const struct ph_endpoint *endpoint_of(const struct ph_task *task)
{
    return task->kind == PH_KIND_IO
               ? ph_endpoint_of(ph_watch_pollfd(PH_CONTAINER(task, struct ph_watch, task)).fd)
               : NULL;
}

struct ph_description ph_describe_wait(const struct ph_task *task)
{
    const struct ph_endpoint *end = endpoint_of(task);
    if (!end)
        return describe_unnumbered(task);
    if (end->role == PH_ENDPOINT_CLIENT)
        return ph_describe_connection(end->origin, &end->peer);
    return ph_describe(end->origin, "%sthe server on %s",
                       end->role == PH_ENDPOINT_SERVER ? "a connection to " : "",
                       name_of(&end->local).text);
}

/* Whether another task that waits would be called the same. */
static bool has_twin(const struct ph_tracker *tracker, const struct ph_task *task, const char *text)
{
    unsigned sought = 0;
    for (const struct ph_pending_task *each = tracker->pending_tasks; each; each = each->hh.next)
        if (each->task != task && each->task->kind == task->kind &&
            (sought++ == MAX_TWINS_SOUGHT ||
             strcmp(describe_unnumbered(each->task).text, text) == 0))
            return true;
    return false;
}

struct ph_description ph_describe_task(const struct ph_loop *loop, const struct ph_task *task)
{
    if (!task || !loop || !loop->handle_observer)
        return (struct ph_description){"a timer"};
    const struct ph_watch *watch =
        task->kind == PH_KIND_IO ? PH_CONTAINER(task, struct ph_watch, task) : NULL;
    const struct ph_endpoint *end = endpoint_of(task);
    if (end && watch->ready & PH_READABLE)
        return ph_describe_input(ph_watch_pollfd(watch).fd);
    if (end && end->role == PH_ENDPOINT_CLIENT)
        return ph_describe(end->origin, "%s the connection to %s",
                           end->has_written ? "room to write on" : "the acceptance of",
                           name_of(&end->peer).text);
    if (end)
        return ph_describe(end->origin, "room to write for the server on %s",
                           name_of(&end->local).text);
    const struct ph_description *response = watch && ph_response_on ? ph_response_on(task) : NULL;
    if (response)
        return *response;
    struct ph_description description = describe_unnumbered(task);
    return has_twin(ph_tracker_of(loop), task, description.text)
               ? describe_as(ph_origin_of(task), task)
               : description;
}
