/* native:module_files, as files.d.ts describes it. */
#include "loop/files.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

#include "js/host/builtins.h"

enum { KIND_FILE = 1, KIND_FOLDER = 2, KIND_LINK = 4 };

static JSValue kind(JSContext *ctx, const char *path)
{
    const struct ph_world *world = ph_js_of(ctx)->loop->world;
    struct ph_file_op op = {.verb = PH_FILE_STAT, .path = path, .flags = AT_SYMLINK_NOFOLLOW};
    bool found = ph_file(world, &op) >= 0;
    int link = found && S_ISLNK(op.stat.st_mode) ? KIND_LINK : 0;
    if (link) {
        op.flags = 0;
        found = ph_file(world, &op) >= 0;
    }
    int type = S_ISDIR(op.stat.st_mode) ? KIND_FOLDER : KIND_FILE;
    return JS_NewInt32(ctx, found ? type | link : 0);
}

static JSValue real_path(JSContext *ctx, const char *path)
{
    struct ph_file_op op = {.verb = PH_FILE_REALPATH, .path = path};
    bool found = ph_file(ph_js_of(ctx)->loop->world, &op) >= 0;
    JSValue real = JS_NewString(ctx, found ? op.output : path);
    free(op.output);
    return real;
}

static JSValue has_builtin(JSContext *ctx, const char *path)
{
    for (size_t i = 0; i < ph_js_builtin_count; i++)
        if (strcmp(ph_js_builtins[i].path, path) == 0)
            return JS_NewBool(ctx, true);
    return JS_NewBool(ctx, false);
}

static JSValue ask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int question)
{
    (void)self, (void)argc;
    static JSValue (*const answers[])(JSContext *, const char *) = {kind, real_path, has_builtin};
    size_t size;
    const char *path = JS_ToCStringLen(ctx, &size, argv[0]);
    if (!path)
        return JS_EXCEPTION;
    /* No file has a NUL in its name. */
    JSValue answer = answers[question](ctx, strlen(path) == size ? path : "");
    JS_FreeCString(ctx, path);
    return answer;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("kind", 1, ask, 0),       JS_CFUNC_MAGIC_DEF("realPath", 1, ask, 1),
    JS_CFUNC_MAGIC_DEF("hasBuiltin", 1, ask, 2), JS_PROP_INT32_DEF("FILE", KIND_FILE, 0),
    JS_PROP_INT32_DEF("FOLDER", KIND_FOLDER, 0), JS_PROP_INT32_DEF("LINK", KIND_LINK, 0),
};

PH_JS_NATIVE(module_files)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
