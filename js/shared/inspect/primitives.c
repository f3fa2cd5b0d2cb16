/* The text of primitives and keys. */
#include "js/shared/inspect/walk.h"

enum { LONGEST_UNSPLIT = 16, QUOTES_RESERVE = 4 };

bool ph_walk_style(struct ph_walk *walk, struct ph_text *text, size_t start, const char *kind)
{
    if (JS_IsUndefined(walk->stylize))
        return true;
    JSContext *ctx = walk->ctx;
    JSValue argv[] = {ph_text_cut(ctx, text, start), JS_NewString(ctx, kind)};
    JSValue styled = JS_IsException(argv[0]) || JS_IsException(argv[1])
                         ? JS_EXCEPTION
                         : JS_Call(ctx, walk->stylize, JS_UNDEFINED, 2, argv);
    JS_FreeValue(ctx, argv[0]);
    JS_FreeValue(ctx, argv[1]);
    return ph_text_take(ctx, text, styled);
}

/* A string that is too long for its line is split after each of its own line ends. */
static bool add_lines(struct ph_walk *walk, struct ph_text *text, const char *at, size_t size)
{
    const char *end = at + size, *line_end = walk->tight ? NULL : memchr(at, '\n', size);
    size_t length = line_end ? ph_text_units(at, size) : 0, indent = walk->layout.indent;
    if (length <= LONGEST_UNSPLIT ||
        !((double)(length + indent + QUOTES_RESERVE) > walk->layout.break_length))
        line_end = NULL;
    for (;; line_end = memchr(at, '\n', (size_t)(end - at))) {
        size_t start = text->size;
        const char *next = line_end ? line_end + 1 : end;
        ph_text_quote(text, at, (size_t)(next - at));
        if (!ph_walk_style(walk, text, start, "string"))
            return false;
        if ((at = next) == end)
            return true;
        ph_text_put(text, " +");
        ph_text_break(text, indent + PH_INDENT_STEP);
    }
}

static bool add_string(struct ph_walk *walk, struct ph_text *text, JSValueConst value)
{
    JSContext *ctx = walk->ctx;
    double excess =
        JS_VALUE_GET_INT(JS_GetProperty(ctx, value, walk->length)) - walk->most_characters;
    JSValue shown = JS_DupValue(ctx, value);
    if (excess > 0)
        shown = ph_walk_ask(walk, "shorten", 1, &shown);
    size_t size;
    const char *string = JS_IsException(shown) ? NULL : JS_ToCStringLen(ctx, &size, shown);
    bool added = string && add_lines(walk, text, string, size);
    JS_FreeCString(ctx, string);
    JS_FreeValue(ctx, shown);
    if (excess > 0)
        ph_text_remainder(text, excess, "character");
    return added;
}

/* A property's name, or a symbol's description. Returns NULL if it threw. */
static const char *spell(JSContext *ctx, JSAtom key, size_t *size)
{
    JSValue name = JS_AtomToString(ctx, key);
    const char *string = JS_IsException(name) ? NULL : JS_ToCStringLen(ctx, size, name);
    JS_FreeValue(ctx, name);
    return string;
}

static bool add_symbol(struct ph_walk *walk, struct ph_text *text, JSAtom symbol, bool escaped)
{
    size_t size, start = text->size;
    const char *description = spell(walk->ctx, symbol, &size);
    if (!description)
        return false;
    ph_text_put(text, "Symbol(");
    if (escaped)
        ph_text_escape(text, description, size, '\'');
    else
        ph_text_add(text, description, size);
    ph_text_put(text, ")");
    JS_FreeCString(walk->ctx, description);
    return ph_walk_style(walk, text, start, "symbol");
}

bool ph_walk_primitive(struct ph_walk *walk, struct ph_text *text, JSValueConst value)
{
    JSContext *ctx = walk->ctx;
    if (JS_IsString(value))
        return add_string(walk, text, value);
    if (JS_IsSymbol(value)) {
        JSAtom symbol = JS_ValueToAtom(ctx, value);
        bool added = add_symbol(walk, text, symbol, false);
        JS_FreeAtom(ctx, symbol);
        return added;
    }
    const char *numeric = JS_IsNumber(value) ? "number" : JS_IsBigInt(value) ? "bigint" : NULL;
    const char *other = JS_IsBool(value) ? "boolean" : JS_IsNull(value) ? "null" : "undefined";
    size_t start = text->size;
    bool added = ph_text_primitive(ctx, text, value);
    if (added && numeric && walk->separated) {
        JSValue digits = ph_text_cut(ctx, text, start);
        added = ph_text_take(ctx, text, ph_walk_ask(walk, "separate", 1, &digits));
    }
    return added && ph_walk_style(walk, text, start, numeric ? numeric : other);
}

static bool is_word(const char *name, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        char letter = (char)(name[i] | 0x20);
        if ((letter < 'a' || letter > 'z') && name[i] != '_' &&
            (!i || name[i] < '0' || name[i] > '9'))
            return false;
    }
    return size > 0;
}

bool ph_walk_key(struct ph_walk *walk, struct ph_text *text, JSAtom key)
{
    JSValue value = JS_AtomToValue(walk->ctx, key);
    bool symbol = JS_IsSymbol(value);
    JS_FreeValue(walk->ctx, value);
    if (symbol)
        return add_symbol(walk, text, key, true);

    size_t size, start = text->size;
    const char *name = spell(walk->ctx, key, &size);
    if (!name)
        return false;
    bool word = is_word(name, size), special = word && strcmp(name, "__proto__") == 0;
    if (special)
        ph_text_put(text, "['__proto__']");
    else
        (word ? ph_text_add : ph_text_quote)(text, name, size);
    JS_FreeCString(walk->ctx, name);
    return special || ph_walk_style(walk, text, start, word ? "name" : "string");
}
