/*
 * The bytes of a message. They never leave the process, so numbers are as the
 * machine has them and the reader trusts them. Objects are numbered as they are
 * first met, after those of the transfer list.
 */
#ifndef PH_JS_WEBAPI_CLONE_FORMAT_H
#define PH_JS_WEBAPI_CLONE_FORMAT_H

#include <string.h>

#include "js/webapi/clone/message.h"

enum ph_tag {
    PH_TAG_INTEGER, /* 32 bits */
    PH_TAG_AS_IS,   /* a JSValue that needs no memory, or is read by the runtime that wrote it */
    PH_TAG_STRING,  /* a size, and UTF-8 with lone surrogates allowed */
    PH_TAG_BIGINT,  /* the same, of its decimal digits */
    PH_TAG_SEEN,    /* an object's number */
    PH_TAG_OBJECT,  /* keys and values, up to PH_KEY_END */
    PH_TAG_ARRAY,   /* a length, then as an object */
    PH_TAG_BUFFER,  /* a size, and bytes */
    PH_TAG_SHARED,  /* an index into the attachments */
    PH_TAG_SPECIAL, /* a maker of kinds.js, a count, as many arguments, and what to fill it with */
};

/* A key is one of these, PH_KEY_KNOWN plus the number of a name, or PH_KEY_INDEX plus an index. */
enum { PH_KEY_END, PH_KEY_NAME, PH_KEY_ATOM, PH_KEY_KNOWN };
#define PH_KEY_INDEX UINT32_C(0x80000000)

#define PH_CLONE_KINDS "webapi/clone/kinds.js"

/* An entry of the table that kinds.js exports as `name`. `table` starts undefined, and keeps that.
 */
JSValue ph_clone_kind(JSContext *ctx, const char *name, JSValue *table, uint32_t index);

/* An array that starts inside its owner, so that a small message allocates no ph_buffer. */
struct ph_stack {
    uint8_t *bytes;
    size_t size, capacity;
    max_align_t first[16];
};

static inline void ph_stack_init(struct ph_stack *stack)
{
    stack->bytes = (uint8_t *)stack->first;
    stack->size = 0;
    stack->capacity = sizeof(stack->first);
}

bool ph_stack_grow(JSContext *ctx, struct ph_stack *stack, size_t more);
void ph_stack_free(struct ph_stack *stack);

/* Returns false if it threw. */
static inline bool ph_stack_push(JSContext *ctx, struct ph_stack *stack, const void *item,
                                 size_t size)
{
    if (stack->capacity - stack->size < size && !ph_stack_grow(ctx, stack, size))
        return false;
    memcpy(stack->bytes + stack->size, item, size);
    stack->size += size;
    return true;
}

#define PH_STACK_ITEMS(stack, type) ((type *)(void *)(stack)->bytes)
#define PH_STACK_COUNT(stack, type) ((stack)->size / sizeof(type))
#define PH_STACK_TOP(stack, type) (PH_STACK_ITEMS(stack, type) + PH_STACK_COUNT(stack, type) - 1)

/* For a stack of JSValues. The first takes the value over, even if it throws. */
bool ph_stack_push_value(JSContext *ctx, struct ph_stack *stack, JSValue value);
void ph_stack_free_values(JSContext *ctx, struct ph_stack *stack);

/* As ph_message_read(), with the bytes apart. */
JSValue ph_clone_read(JSContext *ctx, const uint8_t *bytes, struct ph_clone_attachment *attachments,
                      size_t count, JSValue *transferred);

#endif
