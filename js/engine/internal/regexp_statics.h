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

static void note_match(JSContext *ctx, JSValueConst text, uint8_t **capture, int group_count)
{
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

#define MATCH_PART(name, part) JS_CGETSET_MAGIC_DEF(name, get_match_part, set_match_part, part)

static const JSCFunctionListEntry regexp_statics[] = {
    MATCH_PART("input", MATCH_INPUT),
    MATCH_PART("$_", MATCH_INPUT),
    MATCH_PART("lastMatch", 0),
    MATCH_PART("$&", 0),
    MATCH_PART("lastParen", MATCH_LAST_GROUP),
    MATCH_PART("$+", MATCH_LAST_GROUP),
    MATCH_PART("leftContext", MATCH_LEFT_CONTEXT),
    MATCH_PART("$`", MATCH_LEFT_CONTEXT),
    MATCH_PART("rightContext", MATCH_RIGHT_CONTEXT),
    MATCH_PART("$'", MATCH_RIGHT_CONTEXT),
    MATCH_PART("$1", 1),
    MATCH_PART("$2", 2),
    MATCH_PART("$3", 3),
    MATCH_PART("$4", 4),
    MATCH_PART("$5", 5),
    MATCH_PART("$6", 6),
    MATCH_PART("$7", 7),
    MATCH_PART("$8", 8),
    MATCH_PART("$9", 9),
};
