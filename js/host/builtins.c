/* Loads our own modules, each on first use, by CommonJS's rules. */
#include "js/host/builtins.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "js/engine/image.h"

enum { MAX_PATH_SIZE = 256 };

bool ph_js_builtins_open(struct ph_js *js)
{
    /* A zeroed value is the number 0, and so not yet an object. */
    js->builtins = calloc(ph_js_builtin_count, sizeof(*js->builtins));
    js->builtin_order = calloc(ph_js_builtin_count, sizeof(*js->builtin_order));
    js->exports_name = JS_NewAtom(js->ctx, "exports");
    return js->builtins && js->builtin_order && js->exports_name != JS_ATOM_NULL;
}

void ph_js_builtins_close(struct ph_js *js)
{
    for (size_t i = 0; js->builtins && i < ph_js_builtin_count; i++)
        JS_FreeValue(js->ctx, js->builtins[i]);
    JS_FreeAtom(js->ctx, js->exports_name);
    JS_FreeAtom(js->ctx, js->uncloneable);
    free(js->builtins);
    free(js->builtin_order);
}

/* Resolves "./" and "../" at the start of `name` against the file `from`. */
static const char *resolve(char path[MAX_PATH_SIZE], const char *from, const char *name)
{
    if (name[0] != '.')
        return name;
    const char *end = strrchr(from, '/');
    if (strncmp(name, "./", 2) == 0)
        name += 2;
    for (; end && strncmp(name, "../", 3) == 0; name += 3)
        end = memrchr(from, '/', (size_t)(end - from));
    snprintf(path, MAX_PATH_SIZE, "%.*s%s", end ? (int)(end - from) + 1 : 0, from, name);
    return path;
}

static int compare_path(const void *path, const void *builtin)
{
    return strcmp(path, ((const struct ph_js_builtin *)builtin)->path);
}

/* Returns -1 if it threw. */
static int number_of(JSContext *ctx, const char *path)
{
    const struct ph_js_builtin *builtin =
        bsearch(path, ph_js_builtins, ph_js_builtin_count, sizeof(*builtin), compare_path);
    if (builtin)
        return (int)(builtin - ph_js_builtins);
    JS_ThrowReferenceError(ctx, "phased has no built-in module %s", path);
    return -1;
}

/* Modules call require in hot functions, so each remembers in `known` what a name meant. */
static int number_from(JSContext *ctx, int from, JSValueConst known, JSValueConst name)
{
    JSAtom atom = JS_ValueToAtom(ctx, name);
    if (atom == JS_ATOM_NULL)
        return -1;
    JSValue found = JS_GetProperty(ctx, known, atom);
    int number = JS_VALUE_GET_INT(found);
    if (!JS_IsNumber(found)) {
        char path[MAX_PATH_SIZE];
        const char *text = JS_AtomToCString(ctx, atom);
        number = text ? number_of(ctx, resolve(path, ph_js_builtins[from].path, text)) : -1;
        JS_FreeCString(ctx, text);
        if (number >= 0 && JS_SetProperty(ctx, known, atom, JS_NewInt32(ctx, number)) < 0)
            number = -1;
    }
    JS_FreeAtom(ctx, atom);
    return number;
}

static JSValue exports_of(JSContext *ctx, int number);

static JSValue require_from(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                            int from, JSValue *known)
{
    (void)self, (void)argc;
    return exports_of(ctx, number_from(ctx, from, *known, argv[0]));
}

static JSValue new_require(JSContext *ctx, int from)
{
    JSValue known = JS_NewObjectProto(ctx, JS_NULL);
    JSValue require =
        JS_IsException(known) ? known : JS_NewCFunctionData(ctx, require_from, 1, from, 1, &known);
    JS_FreeValue(ctx, known);
    return require;
}

/* Fills in `module.exports`. Returns -1 if it threw. */
static int load(JSContext *ctx, int number, JSValueConst require, JSValueConst module)
{
    const struct ph_js_builtin *builtin = &ph_js_builtins[number];
    JSValue exports = builtin->native ? builtin->native(ctx) : JS_NewObject(ctx);
    if (JS_IsException(exports) ||
        JS_DefinePropertyValueStr(ctx, module, "exports", exports, JS_PROP_C_W_E) < 0)
        return -1;
    if (builtin->native)
        return 0;

    JSValue code = ph_image_read(ctx, builtin->bytecode, builtin->size, NULL, NULL);
    JSValue body = JS_IsException(code) ? code : JS_EvalFunction(ctx, code);
    if (JS_IsException(body))
        return -1;
    JSValue result = JS_IsException(require)
                         ? require
                         : JS_Call(ctx, body, JS_UNDEFINED, 2, (JSValueConst[]){require, module});
    JS_FreeValue(ctx, body);
    JS_FreeValue(ctx, result);
    return JS_IsException(result) ? -1 : 0;
}

int ph_js_load_builtin(JSContext *ctx, const char *path, JSValueConst require, JSValueConst module)
{
    int number = number_of(ctx, path);
    return number < 0 ? -1 : load(ctx, number, require, module);
}

/* -1 passes an exception on. */
static JSValue exports_of(JSContext *ctx, int number)
{
    if (number < 0)
        return JS_EXCEPTION;
    struct ph_js *js = ph_js_of(ctx);
    JSValue *module = &js->builtins[number];
    if (!JS_IsObject(*module)) {
        if (js->builtin_count < ph_js_builtin_count)
            js->builtin_order[js->builtin_count++] = (uint16_t)number;
        *module = JS_NewObjectProto(ctx, JS_NULL);
        JSValue require = new_require(ctx, number);
        bool loaded = !JS_IsException(*module) && load(ctx, number, require, *module) == 0;
        JS_FreeValue(ctx, require);
        if (!loaded) {
            JS_FreeValue(ctx, *module);
            *module = JS_UNDEFINED;
            return JS_EXCEPTION;
        }
    }
    return JS_GetProperty(ctx, *module, js->exports_name);
}

JSValue ph_js_require(JSContext *ctx, const char *path)
{
    return exports_of(ctx, number_of(ctx, path));
}

JSValue ph_js_call_builtin(JSContext *ctx, const char *path, const char *name, int argc,
                           JSValueConst *argv)
{
    JSValue exports = ph_js_require(ctx, path);
    if (JS_IsException(exports))
        return exports;
    JSAtom atom = JS_NewAtom(ctx, name);
    JSValue result = JS_Invoke(ctx, exports, atom, argc, argv);
    JS_FreeAtom(ctx, atom);
    JS_FreeValue(ctx, exports);
    return result;
}
