/* Loads our own modules, each on first use, by CommonJS's rules. */
#include "js/host/builtins.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 256 };

bool ph_js_builtins_open(struct ph_js *js)
{
    /* A zeroed value is the number 0, and so not yet an object. */
    js->builtins = calloc(ph_js_builtin_count, sizeof(*js->builtins));
    js->builtin_order = calloc(ph_js_builtin_count, sizeof(*js->builtin_order));
    return js->builtins && js->builtin_order;
}

void ph_js_builtins_close(struct ph_js *js)
{
    for (size_t i = 0; js->builtins && i < ph_js_builtin_count; i++)
        JS_FreeValue(js->ctx, js->builtins[i]);
    free(js->builtins);
    free(js->builtin_order);
}

/* Resolves "./" and "../" at the start of `name` against the file `from`. */
static const char *resolve(char path[LONGEST_PATH], const char *from, const char *name)
{
    if (name[0] != '.')
        return name;
    const char *end = strrchr(from, '/');
    if (strncmp(name, "./", 2) == 0)
        name += 2;
    for (; end && strncmp(name, "../", 3) == 0; name += 3)
        end = memrchr(from, '/', (size_t)(end - from));
    snprintf(path, LONGEST_PATH, "%.*s%s", end ? (int)(end - from) + 1 : 0, from, name);
    return path;
}

static JSValue require_from(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                            int index, JSValue *data)
{
    (void)self, (void)argc, (void)data;
    const char *name = JS_ToCString(ctx, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    char path[LONGEST_PATH];
    JSValue exports = ph_js_require(ctx, resolve(path, ph_js_builtins[index].path, name));
    JS_FreeCString(ctx, name);
    return exports;
}

/* Fills in `module.exports`. Returns -1 if it threw. */
static int load(JSContext *ctx, const struct ph_js_builtin *builtin, JSValueConst module)
{
    JSValue exports = builtin->native ? builtin->native(ctx) : JS_NewObject(ctx);
    if (JS_IsException(exports) ||
        JS_DefinePropertyValueStr(ctx, module, "exports", exports, JS_PROP_C_W_E) < 0)
        return -1;
    if (builtin->native)
        return 0;

    JSValue code = JS_ReadObject(ctx, builtin->bytecode, builtin->size, JS_READ_OBJ_BYTECODE);
    JSValue body = JS_IsException(code) ? code : JS_EvalFunction(ctx, code);
    if (JS_IsException(body))
        return -1;
    JSValue require =
        JS_NewCFunctionData(ctx, require_from, 1, (int)(builtin - ph_js_builtins), 0, NULL);
    JSValue result = JS_IsException(require)
                         ? require
                         : JS_Call(ctx, body, JS_UNDEFINED, 2, (JSValueConst[]){require, module});
    JS_FreeValue(ctx, require);
    JS_FreeValue(ctx, body);
    JS_FreeValue(ctx, result);
    return JS_IsException(result) ? -1 : 0;
}

static int compare_path(const void *path, const void *builtin)
{
    return strcmp(path, ((const struct ph_js_builtin *)builtin)->path);
}

JSValue ph_js_require(JSContext *ctx, const char *path)
{
    const struct ph_js_builtin *builtin =
        bsearch(path, ph_js_builtins, ph_js_builtin_count, sizeof(*builtin), compare_path);
    if (!builtin)
        return JS_ThrowReferenceError(ctx, "phased has no built-in module %s", path);
    struct ph_js *js = ph_js_of(ctx);
    JSValue *module = &js->builtins[builtin - ph_js_builtins];
    if (!JS_IsObject(*module)) {
        if (js->builtin_count < ph_js_builtin_count)
            js->builtin_order[js->builtin_count++] = (uint16_t)(builtin - ph_js_builtins);
        *module = JS_NewObjectProto(ctx, JS_NULL);
        if (JS_IsException(*module) || load(ctx, builtin, *module) < 0) {
            JS_FreeValue(ctx, *module);
            *module = JS_UNDEFINED;
            return JS_EXCEPTION;
        }
    }
    return JS_GetPropertyStr(ctx, *module, "exports");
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
