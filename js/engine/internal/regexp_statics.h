/*
 * RegExp.$1 and the other legacy properties that describe a realm's last successful match. A match
 * only notes where its groups lie; a string is made when a script asks for it.
 */

/* 0 to 9 are the groups. Those and the last group index the realm's `match_spans`. */
enum { MATCH_LAST_GROUP = 10, MATCH_LEFT_CONTEXT, MATCH_RIGHT_CONTEXT, MATCH_INPUT };

static void note_span(uint32_t span[2], JSString *text, uint8_t **group)
{
    const uint8_t *start = str8(text);
    bool matched = group[0] && group[1];
    span[0] = matched ? (group[0] - start) >> text->is_wide_char : 0;
    span[1] = matched ? (group[1] - start) >> text->is_wide_char : 0;
}

/* Intl is a part of the language, so a script must not see that ours uses regular expressions. */
static bool is_match_of_intl(JSRuntime *rt)
{
    static const char folder[] = "phased:webapi/intl/";
    for (JSStackFrame *frame = rt->current_stack_frame; frame; frame = frame->prev_frame) {
        JSFunctionBytecode *code = JS_GetFunctionBytecode(frame->cur_func);
        if (!code)
            continue;
        JSString *file =
            __JS_AtomIsTaggedInt(code->filename) ? NULL : rt->atom_array[code->filename];
        return file && file->len >= sizeof(folder) &&
               !memcmp(str8(file), folder, sizeof(folder) - 1);
    }
    return false;
}

static void note_match(JSContext *ctx, JSValueConst text, uint8_t **capture, int group_count)
{
    if (is_match_of_intl(ctx->rt))
        return;
    set_value(ctx, &ctx->match_text, js_dup(text));
    set_value(ctx, &ctx->match_input, JS_UNDEFINED);
    ctx->match_group_count = group_count;
    for (int i = 0; i < min_int(group_count, MATCH_LAST_GROUP + 1); i++) {
        int group = i == MATCH_LAST_GROUP ? group_count - 1 : i;
        note_span(ctx->match_spans[i], JS_VALUE_GET_STRING(text), capture + 2 * group);
    }
}

static JSValue get_match_part(JSContext *ctx, JSValueConst self, int part)
{
    (void)self;
    int count = ctx->match_group_count;
    if (part == MATCH_INPUT && JS_IsString(ctx->match_input))
        return js_dup(ctx->match_input);
    if (!count)
        return js_empty_string(ctx->rt);
    JSString *text = JS_VALUE_GET_STRING(ctx->match_text);
    switch (part) {
    case MATCH_INPUT:
        return js_dup(ctx->match_text);
    case MATCH_LEFT_CONTEXT:
        return js_sub_string(ctx, text, 0, ctx->match_spans[0][0]);
    case MATCH_RIGHT_CONTEXT:
        return js_sub_string(ctx, text, ctx->match_spans[0][1], text->len);
    case MATCH_LAST_GROUP:
        if (count > 1)
            part = min_int(count - 1, MATCH_LAST_GROUP);
    }
    if (part >= count)
        return js_empty_string(ctx->rt);
    return js_sub_string(ctx, text, ctx->match_spans[part][0], ctx->match_spans[part][1]);
}

/* As in V8, assigning to any part but the input does nothing, even in strict code. */
static JSValue set_match_part(JSContext *ctx, JSValueConst self, JSValueConst value, int part)
{
    (void)self;
    if (part == MATCH_INPUT) {
        JSValue input = JS_ToString(ctx, value);
        if (JS_IsException(input))
            return input;
        set_value(ctx, &ctx->match_input, input);
    }
    return JS_UNDEFINED;
}

/* ---- The accessors, each made at its first use: all of them would add 3% to start-up ---- */

static const struct match_property {
    char name[13], alias[3];
    int part;
} match_properties[] = {
    {"input", "$_", MATCH_INPUT},
    {"lastMatch", "$&", 0},
    {"lastParen", "$+", MATCH_LAST_GROUP},
    {"leftContext", "$`", MATCH_LEFT_CONTEXT},
    {"rightContext", "$'", MATCH_RIGHT_CONTEXT},
    {"$1", "", 1},
    {"$2", "", 2},
    {"$3", "", 3},
    {"$4", "", 4},
    {"$5", "", 5},
    {"$6", "", 6},
    {"$7", "", 7},
    {"$8", "", 8},
    {"$9", "", 9},
};

static int declare_match_property(JSContext *ctx, const char *name,
                                  const struct match_property *property)
{
    JSAtom key = JS_NewAtom(ctx, name);
    int status = key == JS_ATOM_NULL
                     ? -1
                     : JS_DefineAutoInitProperty(ctx, ctx->regexp_ctor, key, JS_AUTOINIT_ID_PROP,
                                                 (void *)property, JS_PROP_CONFIGURABLE);
    JS_FreeAtom(ctx, key);
    return status;
}

static int declare_match_properties(JSContext *ctx)
{
    for (size_t i = 0; i < countof(match_properties); i++) {
        const struct match_property *property = &match_properties[i];
        if (declare_match_property(ctx, property->name, property) < 0 ||
            (*property->alias && declare_match_property(ctx, property->alias, property) < 0))
            return -1;
    }
    return 0;
}

static bool is_match_property(JSProperty *slot)
{
    return (uintptr_t)slot->u.init.opaque - (uintptr_t)match_properties < sizeof(match_properties);
}

static int make_match_accessors(JSProperty *slot, JSShapeProperty *key)
{
    JSContext *realm = js_autoinit_get_realm(slot);
    const struct match_property *property = slot->u.init.opaque;
    char name[sizeof("get ") + sizeof(property->name)];
    snprintf(name, sizeof(name), "get %s", property->name);
    JSValue get = JS_NewCFunction2(realm, (JSCFunctionType){.getter_magic = get_match_part}.generic,
                                   name, 0, JS_CFUNC_getter_magic, property->part);
    if (JS_IsException(get))
        return -1;
    name[0] = 's';
    JSValue set = JS_NewCFunction2(realm, (JSCFunctionType){.setter_magic = set_match_part}.generic,
                                   name, 1, JS_CFUNC_setter_magic, property->part);
    if (JS_IsException(set)) {
        JS_FreeValue(realm, get);
        return -1;
    }
    js_autoinit_free(realm->rt, slot);
    key->flags = (key->flags & ~JS_PROP_TMASK) | JS_PROP_GETSET;
    slot->u.getset.getter = JS_VALUE_GET_OBJ(get);
    slot->u.getset.setter = JS_VALUE_GET_OBJ(set);
    return 0;
}
