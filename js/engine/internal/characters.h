/* Strings of one character, which a runtime makes once each. */

/* All but the digits, whose keys are numbers, are interned. They then compare as pointers. */
static no_inline JSValue ph_make_character(JSContext *ctx, uint8_t code)
{
    JSValue text = js_new_string8_len(ctx, (const char *)&code, 1);
    if (JS_IsException(text))
        return text;
    JSAtom atom = is_digit(code) ? JS_ATOM_NULL : JS_ValueToAtom(ctx, text);
    if (atom != JS_ATOM_NULL) {
        JS_FreeValue(ctx, text);
        text = JS_AtomToString(ctx, atom);
        JS_FreeAtom(ctx, atom);
    }
    ctx->rt->characters[code] = JS_VALUE_GET_STRING(js_dup(text));
    return text;
}

static inline JSValue ph_character(JSContext *ctx, uint8_t code)
{
    JSString *made = ctx->rt->characters[code];
    return likely(made) ? js_dup(JS_MKPTR(JS_TAG_STRING, made)) : ph_make_character(ctx, code);
}

static void ph_free_characters(JSRuntime *rt)
{
    for (size_t i = 0; i < countof(rt->characters); i++)
        if (rt->characters[i])
            js_free_string(rt, rt->characters[i]);
}
