/* From a value to a message. It keeps its own stack, so any depth is safe. */
#include <stdlib.h>

#include "base/number_map.h"
#include "js/webapi/clone/format.h"
#include "js/webapi/messaging/handle.h"

/* What a describer of kinds.js may answer, beside an array. */
enum { AS_OBJECT, AS_BUFFER, AS_SHARED };

/* An object whose properties are being written, or the description of a special one. */
struct frame {
    JSValue holder; /* borrowed from `held`, unless it is special */
    JSPropertyEnum *keys;
    uint32_t count, next;
    bool special;
};

struct writer {
    JSContext *ctx;
    bool local; /* this runtime reads it, before `held` is freed */
    JSValue object_prototype, describers;
    struct ph_stack out, frames, held, attachments;
    struct ph_number_map objects, names; /* numbered as they are met */
};

enum { THREW = -2, NEW = -1 };

/* Returns the key's number if it had one, else NEW, or THREW. */
static int64_t enter(JSContext *ctx, struct ph_number_map *map, uintptr_t key)
{
    size_t count = map->count;
    const struct ph_number_entry *entry = ph_number_map_add(map, key, (uint32_t)count);
    if (!entry) {
        JS_ThrowOutOfMemory(ctx);
        return THREW;
    }
    return map->count > count ? NEW : (int64_t)entry->number;
}

/* ---- Values. Each function returns false if it threw. ---- */

static bool put_tag(struct writer *w, enum ph_tag tag)
{
    return ph_stack_push(w->ctx, &w->out, &(uint8_t){tag}, 1);
}

static bool put_number(struct writer *w, uint32_t number)
{
    return ph_stack_push(w->ctx, &w->out, &number, sizeof(number));
}

static bool put_bytes(struct writer *w, const void *bytes, size_t size)
{
    return bytes && put_number(w, size) && ph_stack_push(w->ctx, &w->out, bytes, size);
}

static bool put_text(struct writer *w, JSValueConst value)
{
    size_t size;
    const char *text = JS_ToCStringLen(w->ctx, &size, value);
    bool done = put_bytes(w, text, size);
    JS_FreeCString(w->ctx, text);
    return done;
}

static bool hold(struct writer *w, JSValueConst value)
{
    return ph_stack_push_value(w->ctx, &w->held, JS_DupValue(w->ctx, value));
}

static uint32_t length_of(struct writer *w, JSValueConst array)
{
    int64_t length = 0;
    JS_GetLength(w->ctx, array, &length);
    return (uint32_t)length;
}

static bool open_object(struct writer *w, JSValueConst object, bool array)
{
    struct frame frame = {.holder = object};
    if (!put_tag(w, array ? PH_TAG_ARRAY : PH_TAG_OBJECT) ||
        (array && !put_number(w, length_of(w, object))) ||
        !ph_stack_push(w->ctx, &w->frames, &frame, sizeof(frame)))
        return false;
    struct frame *top = PH_STACK_TOP(&w->frames, struct frame);
    return JS_GetOwnPropertyNames(w->ctx, &top->keys, &top->count, object,
                                  JS_GPN_STRING_MASK | JS_GPN_ENUM_ONLY) == 0;
}

static struct ph_clone_attachment *add_attachment(struct writer *w)
{
    struct ph_clone_attachment attachment = {.max_size = -1};
    return ph_stack_push(w->ctx, &w->attachments, &attachment, sizeof(attachment))
               ? PH_STACK_TOP(&w->attachments, struct ph_clone_attachment)
               : NULL;
}

/* Takes the description over: a maker's number, its arguments, and the body. */
static bool open_special(struct writer *w, JSValue description)
{
    struct frame frame = {description, .count = length_of(w, description), .next = 1,
                          .special = true};
    if (!ph_stack_push(w->ctx, &w->frames, &frame, sizeof(frame))) {
        JS_FreeValue(w->ctx, description);
        return false;
    }
    return put_tag(w, PH_TAG_SPECIAL) &&
           put_number(w, JS_VALUE_GET_INT(JS_GetPropertyUint32(w->ctx, description, 0))) &&
           put_number(w, frame.count - 2);
}

/* Anything but a plain object or array. For what cannot be cloned, kinds.js throws. */
static bool put_described(struct writer *w, JSValueConst value)
{
    JSContext *ctx = w->ctx;
    JSValue describer = ph_clone_kind(ctx, "describers", &w->describers, JS_GetClassID(value));
    JSValue description = JS_IsException(describer) ? describer
                          : JS_IsUndefined(describer)
                              ? ph_js_call_builtin(ctx, PH_CLONE_KINDS, "describeOther", 1, &value)
                              : JS_Call(ctx, describer, JS_UNDEFINED, 1, &value);
    JS_FreeValue(ctx, describer);
    if (!JS_IsNumber(description))
        return !JS_IsException(description) && open_special(w, description);
    if (JS_VALUE_GET_INT(description) == AS_BUFFER) {
        size_t size;
        const uint8_t *bytes = JS_GetArrayBuffer(ctx, &size, value);
        return put_tag(w, PH_TAG_BUFFER) && put_bytes(w, bytes, size);
    }
    if (JS_VALUE_GET_INT(description) == AS_SHARED) {
        size_t place = PH_STACK_COUNT(&w->attachments, struct ph_clone_attachment);
        struct ph_clone_attachment *attachment = add_attachment(w);
        return attachment && ph_clone_share_buffer(ctx, value, attachment) == 0 &&
               put_tag(w, PH_TAG_SHARED) && put_number(w, place);
    }
    return open_object(w, value, false);
}

static bool put_object(struct writer *w, JSValueConst object)
{
    int64_t number = enter(w->ctx, &w->objects, (uintptr_t)JS_VALUE_GET_PTR(object));
    if (number != NEW)
        return number != THREW && put_tag(w, PH_TAG_SEEN) && put_number(w, number);
    if (!hold(w, object))
        return false;
    if (!ph_engine_is_ordinary(object))
        return JS_IsArray(object) ? open_object(w, object, true) : put_described(w, object);
    JSAtom mark = ph_js_of(w->ctx)->uncloneable;
    if (mark && JS_GetOwnProperty(w->ctx, NULL, object, mark) > 0)
        return !JS_IsException(ph_js_call_builtin(w->ctx, PH_CLONE_KINDS, "refuse", 0, NULL));
    JSValue prototype = JS_GetPrototype(w->ctx, object);
    bool plain = JS_IsNull(prototype) ||
                 JS_VALUE_GET_PTR(prototype) == JS_VALUE_GET_PTR(w->object_prototype);
    JS_FreeValue(w->ctx, prototype);
    return plain ? open_object(w, object, false) : put_described(w, object);
}

static bool put_value(struct writer *w, JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_INT)
        return put_tag(w, PH_TAG_INTEGER) && put_number(w, JS_VALUE_GET_INT(value));
    if (JS_IsObject(value))
        return put_object(w, value);
    if (JS_IsException(value))
        return false;
    if (JS_IsSymbol(value))
        return put_described(w, value);
    if (JS_VALUE_HAS_REF_COUNT(value)) {
        if (!w->local)
            return put_tag(w, JS_IsString(value) ? PH_TAG_STRING : PH_TAG_BIGINT) &&
                   put_text(w, value);
        if (!hold(w, value))
            return false;
    }
    return put_tag(w, PH_TAG_AS_IS) && ph_stack_push(w->ctx, &w->out, &value, sizeof(value));
}

static bool put_key(struct writer *w, JSAtom key, uint32_t position)
{
    /* The atom of an index below 2^31 is the index itself, and needs no freeing. */
    if (position < PH_KEY_INDEX && key == JS_NewAtomUInt32(w->ctx, position))
        return put_number(w, PH_KEY_INDEX + position);
    int64_t number = enter(w->ctx, &w->names, key);
    if (number != NEW)
        return number != THREW && put_number(w, PH_KEY_KNOWN + number);
    JS_DupAtom(w->ctx, key);
    if (w->local)
        return put_number(w, PH_KEY_ATOM) && put_number(w, key);
    JSValue name = JS_AtomToString(w->ctx, key);
    bool done = !JS_IsException(name) && put_number(w, PH_KEY_NAME) && put_text(w, name);
    JS_FreeValue(w->ctx, name);
    return done;
}

static bool put_property(struct writer *w, JSValueConst object, JSAtom key, uint32_t position)
{
    JSPropertyDescriptor property;
    int found = JS_GetOwnProperty(w->ctx, &property, object, key);
    if (found <= 0)
        return found == 0; /* a getter has deleted it */
    if (!JS_IsUndefined(property.getter))
        property.value = JS_Call(w->ctx, property.getter, object, 0, NULL);
    bool done = put_key(w, key, position) && put_value(w, property.value);
    JS_FreeValue(w->ctx, property.value);
    JS_FreeValue(w->ctx, property.getter);
    JS_FreeValue(w->ctx, property.setter);
    return done;
}

static void pop_frame(struct writer *w)
{
    struct frame *frame = PH_STACK_TOP(&w->frames, struct frame);
    for (uint32_t i = 0; frame->keys && i < frame->count; i++)
        JS_FreeAtom(w->ctx, frame->keys[i].atom);
    js_free(w->ctx, frame->keys);
    if (frame->special)
        JS_FreeValue(w->ctx, frame->holder);
    w->frames.size -= sizeof(*frame);
}

static bool step(struct writer *w)
{
    struct frame *frame = PH_STACK_TOP(&w->frames, struct frame);
    bool special = frame->special;
    if (frame->next == frame->count) {
        pop_frame(w);
        return special || put_number(w, PH_KEY_END);
    }
    uint32_t position = frame->next++;
    if (!special)
        return put_property(w, frame->holder, frame->keys[position].atom, position);
    JSValue part = JS_GetPropertyUint32(w->ctx, frame->holder, position);
    bool done = put_value(w, part);
    JS_FreeValue(w->ctx, part);
    return done;
}

/* ---- Transfers ---- */

/* Numbers the objects of the list first, and leaves room for their attachments. */
static bool reserve(struct writer *w, JSValueConst transfer, uint32_t *count)
{
    *count = 0;
    for (; JS_IsObject(transfer); ++*count) {
        JSValue object = JS_GetPropertyUint32(w->ctx, transfer, *count);
        if (!JS_IsObject(object))
            return !JS_IsException(object);
        if (!ph_stack_push_value(w->ctx, &w->held, object) || !add_attachment(w) ||
            enter(w->ctx, &w->objects, (uintptr_t)JS_VALUE_GET_PTR(object)) == THREW)
            return false;
    }
    return true;
}

/* Only now that the whole value is written does anything leave its owner. */
static bool take(struct writer *w, JSValueConst transfer, uint32_t count)
{
    JSContext *ctx = w->ctx;
    JSValue carriers =
        ph_js_call_builtin(ctx, "webapi/clone/transfer.js", "carriersOf", 1, &transfer);
    bool done = !JS_IsException(carriers);
    for (uint32_t i = 0; done && i < count; i++) {
        struct ph_clone_attachment *attachment =
            PH_STACK_ITEMS(&w->attachments, struct ph_clone_attachment) + i;
        JSValue carrier = JS_GetPropertyUint32(ctx, carriers, i);
        if (JS_IsNumber(carrier))
            done = JS_ToInt64(ctx, &attachment->max_size, carrier) == 0 &&
                   ph_clone_move_buffer(ctx, PH_STACK_ITEMS(&w->held, JSValue)[i], attachment) == 0;
        else
            done = ph_clone_move_port(ctx, carrier, attachment) == 0;
        JS_FreeValue(ctx, carrier);
    }
    JS_FreeValue(ctx, carriers);
    return done;
}

/* ---- The whole ---- */

static void begin(struct writer *w, JSContext *ctx, bool local)
{
    w->ctx = ctx;
    w->local = local;
    w->object_prototype = ph_realm_object_prototype(ctx);
    w->describers = JS_UNDEFINED;
    ph_stack_init(&w->out);
    ph_stack_init(&w->frames);
    ph_stack_init(&w->held);
    ph_stack_init(&w->attachments);
    w->objects = w->names = (struct ph_number_map){0};
}

static bool write_all(struct writer *w, JSValueConst value, JSValueConst transfer, uint32_t *count)
{
    bool done = reserve(w, transfer, count) && put_value(w, value);
    while (done && w->frames.size)
        done = step(w);
    return done && (!*count || take(w, transfer, *count));
}

static void end(struct writer *w)
{
    while (w->frames.size)
        pop_frame(w);
    for (size_t i = 0; i < w->names.capacity; i++)
        if (w->names.entries[i].key)
            JS_FreeAtom(w->ctx, w->names.entries[i].key);
    ph_clone_drop_attachments(PH_STACK_ITEMS(&w->attachments, struct ph_clone_attachment),
                              PH_STACK_COUNT(&w->attachments, struct ph_clone_attachment));
    ph_stack_free_values(w->ctx, &w->held);
    ph_stack_free(&w->out);
    ph_stack_free(&w->frames);
    ph_stack_free(&w->attachments);
    ph_number_map_free(&w->objects);
    ph_number_map_free(&w->names);
    JS_FreeValue(w->ctx, w->object_prototype);
    JS_FreeValue(w->ctx, w->describers);
}

static struct ph_message *finish_message(struct writer *w, uint32_t transferred)
{
    struct ph_message *message = ph_message_new(0, w->out.bytes, w->out.size);
    if (!message ||
        (w->attachments.size && !(message->attachments = malloc(w->attachments.size)))) {
        free(message);
        JS_ThrowOutOfMemory(w->ctx);
        return NULL;
    }
    if (w->attachments.size)
        memcpy(message->attachments, w->attachments.bytes, w->attachments.size);
    message->attachment_count = PH_STACK_COUNT(&w->attachments, struct ph_clone_attachment);
    message->transferred = transferred;
    w->attachments.size = 0;
    return message;
}

struct ph_message *ph_message_write(JSContext *ctx, JSValueConst value, JSValueConst transfer)
{
    struct writer w;
    uint32_t count;
    begin(&w, ctx, false);
    struct ph_message *message =
        write_all(&w, value, transfer, &count) ? finish_message(&w, count) : NULL;
    end(&w);
    return message;
}

static JSValue clone_value(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct writer w;
    uint32_t count;
    JSValue copy = JS_EXCEPTION, transferred = JS_UNDEFINED;
    begin(&w, ctx, true);
    if (write_all(&w, argv[0], argv[1], &count))
        copy = ph_clone_read(ctx, w.out.bytes,
                             PH_STACK_ITEMS(&w.attachments, struct ph_clone_attachment), count,
                             &transferred);
    JS_FreeValue(ctx, transferred);
    end(&w);
    return copy;
}

static JSValue mark_uncloneable(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_js *js = ph_js_of(ctx);
    if (!js->uncloneable) {
        JSValue symbol = JS_NewPrivateSymbol(ctx, "uncloneable");
        if (JS_IsException(symbol))
            return symbol;
        js->uncloneable = JS_ValueToAtom(ctx, symbol);
        JS_FreeValue(ctx, symbol);
    }
    bool failed = ph_engine_is_ordinary(argv[0]) && !ph_engine_mark(ctx, argv[0], js->uncloneable);
    return failed ? JS_EXCEPTION : JS_UNDEFINED;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("markUncloneable", 1, mark_uncloneable),
    JS_CFUNC_DEF("clone", 2, clone_value),
    JS_PROP_INT32_DEF("AS_OBJECT", AS_OBJECT, 0),
    JS_PROP_INT32_DEF("AS_BUFFER", AS_BUFFER, 0),
    JS_PROP_INT32_DEF("AS_SHARED", AS_SHARED, 0),
};

PH_JS_NATIVE(clone)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
