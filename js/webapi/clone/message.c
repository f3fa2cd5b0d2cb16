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
    if (!copy || !message->cargo_count)
        return copy;
    if (!(copy->cargo = calloc(message->cargo_count, sizeof(*copy->cargo)))) {
        free(copy);
        return NULL;
    }
    for (size_t i = 0; i < message->cargo_count; i++) {
        copy->cargo[copy->cargo_count++] = message->cargo[i];
        ph_js_shared_keep(message->cargo[i].thing);
    }
    return copy;
}

void ph_cargo_drop(struct ph_cargo *cargo, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (cargo[i].thing)
            cargo[i].type->drop(cargo[i].thing);
}

void ph_message_free(struct ph_message *message)
{
    if (!message)
        return;
    ph_cargo_drop(message->cargo, message->cargo_count);
    free(message->cargo);
    free(message);
}

/* ---- Transferred buffers ---- */

static JSValue open_buffer(JSContext *ctx, struct ph_cargo *cargo)
{
    JSValue buffer = ph_engine_adopt_buffer(ctx, cargo->thing, cargo->size);
    cargo->thing = NULL;
    if (cargo->max_size < 0 || JS_IsException(buffer))
        return buffer;
    JSValue resizable = ph_js_call_builtin(ctx, PH_CLONE_KINDS, "resizable", 2,
                                           (JSValue[]){buffer, JS_NewInt64(ctx, cargo->max_size)});
    JS_FreeValue(ctx, buffer);
    return resizable;
}

int ph_cargo_move_buffer(JSContext *ctx, JSValueConst buffer, struct ph_cargo *cargo)
{
    static const struct ph_cargo_type type = {open_buffer, free};
    cargo->type = &type;
    return (cargo->thing = ph_engine_take_buffer(ctx, buffer, &cargo->size)) ? 0 : -1;
}

/* ---- Shared buffers ---- */

static JSValue open_shared(JSContext *ctx, struct ph_cargo *cargo)
{
    return JS_NewArrayBuffer(ctx, cargo->thing, cargo->size, 0, NULL, NULL, true);
}

int ph_cargo_share_buffer(JSContext *ctx, JSValueConst buffer, struct ph_cargo *cargo)
{
    static const struct ph_cargo_type type = {open_shared, ph_js_shared_drop};
    cargo->type = &type;
    if (!(cargo->thing = JS_GetArrayBuffer(ctx, &cargo->size, buffer)))
        return -1;
    ph_js_shared_keep(cargo->thing);
    return 0;
}
