/* From a message to a value. It keeps its own stack, so any depth is safe. */
#include "js/webapi/clone/format.h"

/* An object that is not complete yet. */
struct frame {
    enum { PROPERTIES, ARGUMENTS, BODY } awaits;
    uint32_t number;
    uint32_t length; /* that an array must still be given, else 0 */
    uint32_t key;    /* of the value being read, as the format has it */
    uint32_t maker, argument_count, arguments_left;
};

struct reader {
    JSContext *ctx;
    const uint8_t *at;
    struct ph_clone_attachment *attachments;
    struct ph_stack objects, names, frames, arguments;
    JSValue makers;
};

/* Stands for a value whose frame has just been opened. */
#define UNFINISHED JS_UNINITIALIZED

static uint32_t get_number(struct reader *r)
{
    uint32_t number;
    memcpy(&number, r->at, sizeof(number));
    r->at += sizeof(number);
    return number;
}

static const char *get_bytes(struct reader *r, size_t *size)
{
    *size = get_number(r);
    r->at += *size;
    return (const char *)r->at - *size;
}

static JSValue get_text(struct reader *r)
{
    size_t size;
    const char *text = get_bytes(r, &size);
    return JS_NewStringLen(r->ctx, text, size);
}

static JSValue *object_at(struct reader *r, uint32_t number)
{
    return PH_STACK_ITEMS(&r->objects, JSValue) + number;
}

/* Gives the object the next number. */
static JSValue numbered(struct reader *r, JSValue object)
{
    return ph_stack_push_value(r->ctx, &r->objects, object) ? JS_DupValue(r->ctx, object)
                                                            : JS_EXCEPTION;
}

static JSValue open_frame(struct reader *r, JSValue object, struct frame frame)
{
    frame.number = PH_STACK_COUNT(&r->objects, JSValue);
    return ph_stack_push_value(r->ctx, &r->objects, object) &&
                   ph_stack_push(r->ctx, &r->frames, &frame, sizeof(frame))
               ? UNFINISHED
               : JS_EXCEPTION;
}

static JSValue close_frame(struct reader *r, const struct frame *frame)
{
    r->frames.size -= sizeof(*frame);
    return JS_DupValue(r->ctx, *object_at(r, frame->number));
}

/* Calls kinds.js with `value`, which it frees, and `more`. */
static JSValue ask(struct reader *r, const char *name, JSValue value, JSValueConst more)
{
    if (JS_IsException(value))
        return value;
    JSValue result = ph_js_call_builtin(r->ctx, PH_CLONE_KINDS, name, 2, (JSValue[]){value, more});
    JS_FreeValue(r->ctx, value);
    return result;
}

static JSValue get_value(struct reader *r)
{
    switch ((enum ph_tag) * r->at++) {
    case PH_TAG_INTEGER:
        return JS_NewInt32(r->ctx, (int32_t)get_number(r));
    case PH_TAG_AS_IS: {
        JSValue value;
        memcpy(&value, r->at, sizeof(value));
        r->at += sizeof(value);
        return JS_DupValue(r->ctx, value);
    }
    case PH_TAG_STRING:
        return get_text(r);
    case PH_TAG_BIGINT:
        return ask(r, "toBigInt", get_text(r), JS_UNDEFINED);
    case PH_TAG_SEEN:
        return JS_DupValue(r->ctx, *object_at(r, get_number(r)));
    case PH_TAG_OBJECT:
        return open_frame(r, JS_NewObject(r->ctx), (struct frame){.awaits = PROPERTIES});
    case PH_TAG_ARRAY:
        return open_frame(r, JS_NewArray(r->ctx), (struct frame){.length = get_number(r)});
    case PH_TAG_BUFFER: {
        size_t size;
        const char *bytes = get_bytes(r, &size);
        return numbered(r, JS_NewArrayBufferCopy(r->ctx, (const uint8_t *)bytes, size));
    }
    case PH_TAG_SHARED: {
        struct ph_clone_attachment *attachment = &r->attachments[get_number(r)];
        return numbered(r, attachment->type->open(r->ctx, attachment));
    }
    case PH_TAG_SPECIAL:
        break;
    }
    struct frame frame = {.awaits = ARGUMENTS, .maker = get_number(r)};
    frame.argument_count = frame.arguments_left = get_number(r);
    return open_frame(r, JS_UNDEFINED, frame);
}

/* Numbers a name that is met for the first time. Returns false if it threw. */
static bool get_name(struct reader *r, struct frame *frame)
{
    JSAtom atom;
    if (frame->key == PH_KEY_ATOM) {
        atom = JS_DupAtom(r->ctx, get_number(r));
    } else {
        JSValue name = get_text(r);
        atom = JS_IsException(name) ? JS_ATOM_NULL : JS_ValueToAtom(r->ctx, name);
        JS_FreeValue(r->ctx, name);
    }
    frame->key = PH_KEY_KNOWN + PH_STACK_COUNT(&r->names, JSAtom);
    if (atom != JS_ATOM_NULL && ph_stack_push(r->ctx, &r->names, &atom, sizeof(atom)))
        return true;
    JS_FreeAtom(r->ctx, atom);
    return false;
}

/* Makes a special object from the arguments on top of their stack. */
static JSValue make(struct reader *r, struct frame *frame)
{
    r->arguments.size -= frame->argument_count * sizeof(JSValue);
    JSValue *arguments =
        PH_STACK_ITEMS(&r->arguments, JSValue) + PH_STACK_COUNT(&r->arguments, JSValue);
    JSValue maker = ph_clone_kind(r->ctx, "makers", &r->makers, frame->maker);
    JSValue object = JS_IsException(maker) ? maker
                                           : JS_Call(r->ctx, maker, JS_UNDEFINED,
                                                     (int)frame->argument_count, arguments);
    JS_FreeValue(r->ctx, maker);
    for (uint32_t i = 0; i < frame->argument_count; i++)
        JS_FreeValue(r->ctx, arguments[i]);
    frame->awaits = BODY;
    return *object_at(r, frame->number) = object;
}

/* The next value that the top frame awaits, or the frame's own if it awaits no more. */
static JSValue advance(struct reader *r)
{
    struct frame *frame = PH_STACK_TOP(&r->frames, struct frame);
    if (frame->awaits == ARGUMENTS && !frame->arguments_left && JS_IsException(make(r, frame)))
        return JS_EXCEPTION;
    if (frame->awaits != PROPERTIES)
        return get_value(r);
    frame->key = get_number(r);
    if (frame->key != PH_KEY_END)
        return frame->key >= PH_KEY_KNOWN || get_name(r, frame) ? get_value(r) : JS_EXCEPTION;
    if (frame->length && JS_SetPropertyStr(r->ctx, *object_at(r, frame->number), "length",
                                           JS_NewUint32(r->ctx, frame->length)) < 0)
        return JS_EXCEPTION;
    return close_frame(r, frame);
}

static int define(struct reader *r, struct frame *frame, JSValue value)
{
    JSValue object = *object_at(r, frame->number);
    if (frame->key < PH_KEY_INDEX)
        return JS_DefinePropertyValue(r->ctx, object,
                                      PH_STACK_ITEMS(&r->names, JSAtom)[frame->key - PH_KEY_KNOWN],
                                      value, JS_PROP_C_W_E);
    uint32_t index = frame->key - PH_KEY_INDEX;
    if (index + 1 == frame->length)
        frame->length = 0;
    return JS_DefinePropertyValue(r->ctx, object, JS_NewAtomUInt32(r->ctx, index), value,
                                  JS_PROP_C_W_E);
}

/* Hands a finished value to the top frame. Returns the frame's own if that completes it. */
static JSValue accept(struct reader *r, JSValue value)
{
    struct frame *frame = PH_STACK_TOP(&r->frames, struct frame);
    if (frame->awaits == PROPERTIES)
        return define(r, frame, value) < 0 ? JS_EXCEPTION : UNFINISHED;
    if (frame->awaits == ARGUMENTS) {
        frame->arguments_left--;
        return ph_stack_push_value(r->ctx, &r->arguments, value) ? UNFINISHED : JS_EXCEPTION;
    }
    if (!JS_IsUndefined(value) &&
        JS_IsException(ask(r, "fill", value, *object_at(r, frame->number))))
        return JS_EXCEPTION;
    return close_frame(r, frame);
}

static bool open_transferred(struct reader *r, size_t count, JSValue *transferred)
{
    *transferred = count ? JS_NewArray(r->ctx) : JS_UNDEFINED;
    for (size_t i = 0; i < count; i++) {
        JSValue value = JS_IsException(*transferred)
                            ? JS_EXCEPTION
                            : numbered(r, r->attachments[i].type->open(r->ctx, &r->attachments[i]));
        if (JS_IsException(value) ||
            JS_DefinePropertyValueUint32(r->ctx, *transferred, i, value, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(r->ctx, *transferred);
            *transferred = JS_UNDEFINED;
            return false;
        }
    }
    return true;
}

JSValue ph_clone_read(JSContext *ctx, const uint8_t *bytes, struct ph_clone_attachment *attachments,
                      size_t count, JSValue *transferred)
{
    struct reader r;
    r.ctx = ctx;
    r.at = bytes;
    r.attachments = attachments;
    ph_stack_init(&r.objects);
    ph_stack_init(&r.names);
    ph_stack_init(&r.frames);
    ph_stack_init(&r.arguments);
    r.makers = JS_UNDEFINED;

    JSValue value = open_transferred(&r, count, transferred) ? get_value(&r) : JS_EXCEPTION;
    while (r.frames.size && !JS_IsException(value))
        value = JS_IsUninitialized(value) ? advance(&r) : accept(&r, value);

    for (size_t i = 0; i < PH_STACK_COUNT(&r.names, JSAtom); i++)
        JS_FreeAtom(ctx, PH_STACK_ITEMS(&r.names, JSAtom)[i]);
    ph_stack_free_values(ctx, &r.objects);
    ph_stack_free_values(ctx, &r.arguments);
    JS_FreeValue(ctx, r.makers);
    ph_stack_free(&r.names);
    ph_stack_free(&r.frames);
    return value;
}

JSValue ph_message_read(JSContext *ctx, struct ph_message *message, JSValue *transferred)
{
    return ph_clone_read(ctx, message->bytes, message->attachments, message->transferred,
                         transferred);
}
