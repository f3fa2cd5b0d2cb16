/* Messages, the buffers that travel with them, and the scratch space of their writer and reader. */
#include <stdlib.h>

#include "js/host/shared_memory.h"
#include "js/webapi/clone/format.h"

JSValue ph_clone_kind(JSContext *ctx, const char *name, JSValue *table, uint32_t index)
{
    if (JS_IsUndefined(*table)) {
        JSValue kinds = ph_js_require(ctx, PH_CLONE_KINDS);
        *table = JS_IsException(kinds) ? kinds : JS_GetPropertyStr(ctx, kinds, name);
        JS_FreeValue(ctx, kinds);
    }
    return JS_IsException(*table) ? *table : JS_GetPropertyUint32(ctx, *table, index);
}

/* ---- Stacks ---- */

bool ph_stack_grow(JSContext *ctx, struct ph_stack *stack, size_t more)
{
    bool inside = stack->bytes == (uint8_t *)stack->first;
    size_t capacity = 2 * stack->capacity + more;
    uint8_t *bytes = realloc(inside ? NULL : stack->bytes, capacity);
    if (!bytes) {
        JS_ThrowOutOfMemory(ctx);
        return false;
    }
    if (inside)
        memcpy(bytes, stack->first, stack->size);
    stack->bytes = bytes;
    stack->capacity = capacity;
    return true;
}

void ph_stack_free(struct ph_stack *stack)
{
    if (stack->bytes != (uint8_t *)stack->first)
        free(stack->bytes);
}

bool ph_stack_push_value(JSContext *ctx, struct ph_stack *stack, JSValue value)
{
    if (!JS_IsException(value) && ph_stack_push(ctx, stack, &value, sizeof(value)))
        return true;
    JS_FreeValue(ctx, value);
    return false;
}

void ph_stack_free_values(JSContext *ctx, struct ph_stack *stack)
{
    for (size_t i = 0; i < PH_STACK_COUNT(stack, JSValue); i++)
        JS_FreeValue(ctx, PH_STACK_ITEMS(stack, JSValue)[i]);
    ph_stack_free(stack);
}

/* ---- Messages ---- */

struct ph_message *ph_message_new(int kind, const void *bytes, size_t size)
{
    struct ph_message *message = malloc(sizeof(*message) + size);
    if (message) {
        *message = (struct ph_message){.kind = kind, .size = size};
        memcpy(message->bytes, bytes, size);
    }
    return message;
}

struct ph_message *ph_message_copy(const struct ph_message *message)
{
    struct ph_message *copy = ph_message_new(message->kind, message->bytes, message->size);
    if (!copy || !message->attachment_count)
        return copy;
    if (!(copy->attachments = calloc(message->attachment_count, sizeof(*copy->attachments)))) {
        free(copy);
        return NULL;
    }
    for (size_t i = 0; i < message->attachment_count; i++) {
        copy->attachments[copy->attachment_count++] = message->attachments[i];
        ph_js_shared_keep(message->attachments[i].data);
    }
    return copy;
}

void ph_clone_drop_attachments(struct ph_clone_attachment *attachments, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (attachments[i].data)
            attachments[i].type->drop(attachments[i].data);
}

void ph_message_free(struct ph_message *message)
{
    if (!message)
        return;
    ph_clone_drop_attachments(message->attachments, message->attachment_count);
    free(message->attachments);
    free(message);
}

/* ---- Transferred buffers ---- */

static JSValue open_buffer(JSContext *ctx, struct ph_clone_attachment *attachment)
{
    JSValue buffer = ph_engine_adopt_buffer(ctx, attachment->data, attachment->size);
    attachment->data = NULL;
    if (attachment->max_size < 0 || JS_IsException(buffer))
        return buffer;
    JSValue resizable =
        ph_js_call_builtin(ctx, PH_CLONE_KINDS, "resizable", 2,
                           (JSValue[]){buffer, JS_NewInt64(ctx, attachment->max_size)});
    JS_FreeValue(ctx, buffer);
    return resizable;
}

int ph_clone_move_buffer(JSContext *ctx, JSValueConst buffer,
                         struct ph_clone_attachment *attachment)
{
    static const struct ph_clone_attachment_type type = {open_buffer, free};
    attachment->type = &type;
    return (attachment->data = ph_engine_take_buffer(ctx, buffer, &attachment->size)) ? 0 : -1;
}

/* ---- Shared buffers ---- */

static JSValue open_shared(JSContext *ctx, struct ph_clone_attachment *attachment)
{
    return JS_NewArrayBuffer(ctx, attachment->data, attachment->size, 0, NULL, NULL, true);
}

int ph_clone_share_buffer(JSContext *ctx, JSValueConst buffer,
                          struct ph_clone_attachment *attachment)
{
    static const struct ph_clone_attachment_type type = {open_shared, ph_js_shared_drop};
    attachment->type = &type;
    if (!(attachment->data = JS_GetArrayBuffer(ctx, &attachment->size, buffer)))
        return -1;
    ph_js_shared_keep(attachment->data);
    return 0;
}
