#include "js/webapi/messaging/delivery.h"

#include <stdlib.h>

/* Node ends a visit after this many messages, or as many as were waiting if that is more. */
enum { MAX_VISIT = 1000 };

/* Makes the callback's arguments, and frees the message. */
static void unpack(JSContext *ctx, struct ph_message *message, JSValue arguments[3])
{
    int kind = message->kind;
    arguments[2] = JS_UNDEFINED;
    arguments[1] = kind <= PH_MESSAGE_FAILURE ? ph_message_read(ctx, message, &arguments[2])
                                              : ph_js_new_bytes(ctx, message->bytes, message->size);
    ph_message_free(message);
    if (JS_IsException(arguments[1])) {
        kind = PH_MESSAGE_UNREADABLE;
        arguments[1] = JS_GetException(ctx);
    }
    arguments[0] = JS_NewInt32(ctx, kind);
}

/* Delivers the next message, and returns how many waited; or tells of the end, and returns 0. */
static size_t deliver(struct ph_handle *handle)
{
    JSContext *ctx = handle->js->ctx;
    struct ph_port_news news;
    struct ph_message *message =
        ph_port_take(handle->port, handle->started && !handle->js->exiting, &news);
    JSValue arguments[3] = {JS_NewInt32(ctx, PH_MESSAGE_CLOSE), JS_UNDEFINED, JS_UNDEFINED};
    size_t waited = message ? news.waiting + 1 : 0;
    if (message)
        unpack(ctx, message, arguments);
    else if (news.ended && !handle->told_of_end)
        handle->told_of_end = true;
    else
        return 0;
    ph_js_call(handle->js, handle->callback, JS_UNDEFINED, 3, arguments);
    JS_FreeValue(ctx, arguments[1]);
    JS_FreeValue(ctx, arguments[2]);
    return waited;
}

/* Node: one step of a visit. The drain that follows may add messages, so it always looks again. */
static void visit(struct ph_loop *loop, void *data)
{
    struct ph_handle *handle = data;
    if (handle->quitting && !handle->allowance)
        return;
    JSValue self = JS_DupValue(handle->js->ctx, handle->self);
    size_t waited = deliver(handle);
    if (!handle->allowance)
        handle->allowance = waited > MAX_VISIT ? waited : MAX_VISIT;
    if (!waited || !handle->port)
        handle->allowance = 0;
    else if (--handle->allowance)
        ph_poll_again(loop, &handle->wake.task);
    else
        ph_wake_send(&handle->wake);
    JS_FreeValue(handle->js->ctx, self);
}

static void wake_up(struct ph_port_owner *owner)
{
    struct ph_handle *handle = PH_CONTAINER(owner, struct ph_handle, owner);
    ph_activity_wake(handle->activity);
    ph_wake_send(&handle->wake);
}

struct later_turn {
    struct ph_task task;
    struct ph_link link;
};

static void take_later_turn(struct ph_loop *loop, void *data);

static bool has_turn(const struct ph_handle *handle)
{
    return handle->later_count || ph_task_active(&handle->turn);
}

static void queue_turn(struct ph_handle *handle)
{
    if (handle->started && !handle->delivering && !has_turn(handle))
        ph_post(handle->js->loop, &handle->turn, PH_SOURCE_MESSAGE);
}

/* Without memory there are fewer, and the messages still come. */
static void queue_later_turns(struct ph_handle *handle, size_t count)
{
    for (struct later_turn *turn; handle->later_count < count && (turn = malloc(sizeof(*turn)));) {
        handle->later_count++;
        ph_task_init(&turn->task, take_later_turn, handle);
        ph_list_append(&handle->later_turns, &turn->link);
        ph_post(handle->js->loop, &turn->task, PH_SOURCE_MESSAGE);
    }
}

static void drop_later_turn(struct ph_handle *handle)
{
    struct later_turn *turn =
        PH_CONTAINER(ph_list_shift(&handle->later_turns), struct later_turn, link);
    handle->later_count--;
    ph_cancel(handle->js->loop, &turn->task);
    free(turn);
}

/* A browser: one message. Then all that wait get their tasks, behind what its handler queued. */
static void take_turn(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct ph_handle *handle = data;
    JSValue self = JS_DupValue(handle->js->ctx, handle->self);
    handle->delivering = true;
    bool delivered = deliver(handle);
    handle->delivering = false;
    if (delivered && handle->port) {
        struct ph_port_news news;
        ph_port_take(handle->port, false, &news);
        queue_later_turns(handle, news.waiting);
        if (news.waiting || news.ended)
            queue_turn(handle);
    }
    JS_FreeValue(handle->js->ctx, self);
}

static void take_later_turn(struct ph_loop *loop, void *data)
{
    drop_later_turn(data);
    take_turn(loop, data);
}

static void take_woken_turn(struct ph_loop *loop, void *data)
{
    if (!has_turn(data))
        take_turn(loop, data);
}

static void queue_or_wake_up(struct ph_port_owner *owner)
{
    struct ph_handle *handle = PH_CONTAINER(owner, struct ph_handle, owner);
    if (handle->activity == ph_activity_here())
        queue_turn(handle);
    else
        wake_up(owner);
}

void ph_delivery_start(struct ph_handle *handle)
{
    struct ph_loop *loop = handle->js->loop;
    bool in_turns = loop->mode->has_task_sources;
    handle->owner.notify = in_turns ? queue_or_wake_up : wake_up;
    handle->activity = ph_activity_here();
    ph_task_init(&handle->turn, take_turn, handle);
    ph_list_init(&handle->later_turns);
    ph_wake_start(loop, &handle->wake, in_turns ? take_woken_turn : visit, handle);
    ph_unref(loop, &handle->wake.task);
}

void ph_delivery_stop(struct ph_handle *handle)
{
    ph_wake_stop(handle->js->loop, &handle->wake);
    ph_cancel(handle->js->loop, &handle->turn);
    while (handle->later_count)
        drop_later_turn(handle);
}
