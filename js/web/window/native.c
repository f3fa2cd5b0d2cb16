/* native:window, as native.d.ts describes it. */
#include <stdlib.h>
#include <unistd.h>

#include "js/host/host.h"
#include "loop/files.h"

enum { MAX_LINE = 4096 }; /* a terminal's own limit */

/*
 * A Proxy cannot stand behind the global object: the engine would take its
 * answer for every name, and no variable would ever be undefined.
 */
static JSClassID named_class;

static JSValue finder_of(JSValueConst object)
{
    void *finder = JS_GetOpaque(object, named_class);
    return finder ? JS_MKPTR(JS_TAG_OBJECT, finder) : JS_UNDEFINED;
}

static int find_named(JSContext *ctx, JSPropertyDescriptor *found, JSValueConst object, JSAtom atom)
{
    JSValue name = JS_AtomToValue(ctx, atom);
    JSValue value =
        JS_IsString(name) ? JS_Call(ctx, finder_of(object), JS_UNDEFINED, 1, &name) : JS_UNDEFINED;
    JS_FreeValue(ctx, name);
    int result = JS_IsException(value) ? -1 : JS_IsObject(value);
    if (result > 0 && found)
        *found = (JSPropertyDescriptor){JS_PROP_CONFIGURABLE | JS_PROP_WRITABLE, value,
                                        JS_UNDEFINED, JS_UNDEFINED};
    else
        JS_FreeValue(ctx, value);
    return result;
}

static void finalize_named(JSRuntime *rt, JSValue object)
{
    JS_FreeValueRT(rt, finder_of(object));
}

static void mark_named(JSRuntime *rt, JSValueConst object, JS_MarkFunc *visit)
{
    JS_MarkValue(rt, finder_of(object), visit);
}

static JSValue named_properties(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    static JSClassExoticMethods exotic = {.get_own_property = find_named};
    static const JSClassDef definition = {"WindowProperties", .finalizer = finalize_named,
                                          .gc_mark = mark_named, .exotic = &exotic};
    if (!JS_IsFunction(ctx, argv[1]))
        return ph_js_throw_type(ctx, "find", "function", argv[1]);
    if (ph_js_class(ctx, &named_class, &definition, NULL, 0) < 0)
        return JS_EXCEPTION;
    JSValue object = JS_NewObjectProtoClass(ctx, argv[0], named_class);
    if (!JS_IsException(object))
        JS_SetOpaque(object, JS_VALUE_GET_PTR(JS_DupValue(ctx, argv[1])));
    return object;
}

/* A terminal hands over one line for each read. */
static JSValue read_line(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    char line[MAX_LINE];
    struct ph_file_op op = {.verb = PH_FILE_READ,
                            .fd = STDIN_FILENO,
                            .bytes = line,
                            .size = sizeof(line),
                            .offset = -1};
    int64_t size = ph_file(ph_js_of(ctx)->loop->world, &op);
    return size > 0 ? JS_NewStringLen(ctx, line, (size_t)size - (line[size - 1] == '\n')) : JS_NULL;
}

static JSValue working_folder(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_file_op op = {.verb = PH_FILE_REALPATH, .path = "."};
    int64_t size = ph_file(ph_js_of(ctx)->loop->world, &op);
    JSValue path = size < 0 ? ph_js_throw_errno(ctx, (int)size, "realpath", op.path)
                            : JS_NewStringLen(ctx, op.output, (size_t)size);
    free(op.output);
    return path;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("namedProperties", 2, named_properties),
    JS_CFUNC_DEF("readLine", 0, read_line),
    JS_CFUNC_DEF("workingFolder", 0, working_folder),
};

PH_JS_NATIVE(window)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
