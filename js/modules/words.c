/* native:words, as words.d.ts describes it. */
#include <string.h>

#include "base/utf8.h"
#include "js/host/host.h"

enum { DEEPEST_TEMPLATE = 64 };

struct scan {
    const char *at, *end;
    bool after_value; /* so a slash divides, and starts no regular expression */
    bool lost;        /* a bracket closed that had not opened */
    size_t depth;
    size_t templates, template_depths[DEEPEST_TEMPLATE]; /* the `${` that are open */
};

static bool in_word(unsigned char c)
{
    return (unsigned)((c | 0x20) - 'a') < 26 || (unsigned)(c - '0') < 10 || c == '_' || c == '$' ||
           c == '#' || c >= 0x80;
}

static bool precedes_value(const char *word, size_t size)
{
    static const char keywords[][11] = {"return",     "typeof", "case",   "in",    "of",
                                        "instanceof", "void",   "delete", "throw", "else",
                                        "yield",      "await",  "do",     "new",   "default"};
    for (size_t i = 0; i < PH_COUNT(keywords); i++)
        if (size < sizeof(*keywords) && strncmp(keywords[i], word, size) == 0 && !keywords[i][size])
            return true;
    return false;
}

static void skip_past(struct scan *scan, const char *closer)
{
    const char *found = memmem(scan->at, (size_t)(scan->end - scan->at), closer, strlen(closer));
    scan->at = found ? found + strlen(closer) : scan->end;
}

/* A string or regular expression. The line's end stops it too, which limits a wrong guess. */
static void skip_literal(struct scan *scan, char closer)
{
    for (bool in_class = false; scan->at < scan->end;) {
        char c = *scan->at++;
        if (c == '\\' && scan->at < scan->end)
            scan->at += scan->at[0] == '\r' && scan->at[1] == '\n' ? 2 : 1;
        else if (closer == '/' && (c == '[' || c == ']'))
            in_class = c == '[';
        else if (c == '\n' || (c == closer && !in_class))
            break;
    }
    scan->after_value = true;
}

/* A template's text, up to its end or its next `${`. */
static void skip_template(struct scan *scan)
{
    scan->after_value = true;
    while (scan->at < scan->end) {
        char c = *scan->at++;
        if (c == '`')
            return;
        if (c == '\\' && scan->at < scan->end) {
            scan->at++;
        } else if (c == '$' && *scan->at == '{' && scan->templates < DEEPEST_TEMPLATE) {
            scan->at++;
            scan->template_depths[scan->templates++] = ++scan->depth;
            scan->after_value = false;
            return;
        }
    }
}

static void close_bracket(struct scan *scan, char c)
{
    bool ends_hole = scan->templates && scan->template_depths[scan->templates - 1] == scan->depth;
    scan->lost |= !scan->depth;
    scan->depth -= scan->depth > 0;
    scan->after_value = c != '}';
    if (ends_hole) {
        scan->templates--;
        skip_template(scan);
    }
}

/* Steps over anything but a word. */
static void skip_token(struct scan *scan)
{
    char c = *scan->at++;
    if ((unsigned char)c <= ' ')
        return;
    if (c == '/' && (*scan->at == '/' || *scan->at == '*')) {
        skip_past(scan, *scan->at++ == '/' ? "\n" : "*/");
    } else if (c == '"' || c == '\'' || (c == '/' && !scan->after_value)) {
        skip_literal(scan, c);
    } else if (c == '`') {
        skip_template(scan);
    } else if (c == ')' || c == ']' || c == '}') {
        close_bracket(scan, c);
    } else if ((c == '+' || c == '-') && *scan->at == c) {
        scan->at++;
    } else {
        scan->depth += c == '(' || c == '[' || c == '{';
        scan->after_value = false;
    }
}

/* How many UTF-16 units this UTF-8 has. */
static size_t count_units(const char *from, const char *to)
{
    size_t units = 0;
    for (; from < to; from++)
        units += ph_utf8_units((uint8_t)*from);
    return units;
}

static JSValue find_all(JSContext *ctx, struct scan *scan, const char *word, bool outermost)
{
    JSValue offsets = JS_NewArray(ctx);
    const char *counted = scan->at;
    size_t units = 0, word_size = strlen(word);
    if (strncmp(scan->at, "#!", 2) == 0)
        skip_past(scan, "\n");
    for (uint32_t count = 0; scan->at < scan->end && !JS_IsException(offsets);) {
        const char *start = scan->at;
        while (in_word((unsigned char)*scan->at))
            scan->at++;
        size_t size = (size_t)(scan->at - start);
        if (!size) {
            skip_token(scan);
            continue;
        }
        const char *next = scan->at + (*scan->at == ' ');
        scan->after_value = *next != '/' || !precedes_value(start, size);
        if (size != word_size || memcmp(start, word, size) != 0 || (outermost && scan->depth))
            continue;
        units += count_units(counted, start);
        counted = start;
        JS_DefinePropertyValueUint32(ctx, offsets, count++, JS_NewInt64(ctx, (int64_t)units),
                                     JS_PROP_C_W_E);
    }
    if (!outermost || !(scan->lost || scan->depth))
        return offsets;
    JS_FreeValue(ctx, offsets);
    return JS_NewArray(ctx);
}

static JSValue find_word(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const char *source = JS_ToCStringLen(ctx, &size, argv[0]);
    const char *word = source ? JS_ToCString(ctx, argv[1]) : NULL;
    JSValue offsets = word ? find_all(ctx, &(struct scan){.at = source, .end = source + size}, word,
                                      JS_ToBool(ctx, argv[2]))
                           : JS_EXCEPTION;
    JS_FreeCString(ctx, word);
    JS_FreeCString(ctx, source);
    return offsets;
}

static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("findWord", 3, find_word)};

PH_JS_NATIVE(words)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
