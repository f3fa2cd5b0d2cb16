#include "js/modules/bytecode.h"

#include <stdlib.h>
#include <string.h>

#include "js/engine/image.h"
#include "js/modules/cache.h"

/* A shorter source is compiled in about the time that it takes to open an entry. */
enum { MIN_CACHED_SOURCE = 1024 };

bool ph_bytecode_is_cached(void)
{
    return !getenv("NODE_DISABLE_COMPILE_CACHE");
}

/* A query often makes a URL that is never used again. */
static bool is_file(const char *name)
{
    return name[0] == '/' || (strncmp(name, "file:", strlen("file:")) == 0 && !strpbrk(name, "?#"));
}

static void store(JSContext *ctx, const struct ph_cache_key *key, JSValueConst code)
{
    size_t size;
    uint8_t *image = ph_image_write(ctx, code, &size);
    if (image)
        ph_cache_store(key, (struct ph_cached){(const char *)image, size});
    else
        JS_FreeValue(ctx, JS_GetException(ctx));
    js_free(ctx, image);
}

JSValue ph_bytecode_of(JSContext *ctx, const char *text, size_t size, const char *name,
                       enum ph_goal goal)
{
    if (goal == PH_GOAL_SCRIPT || size < MIN_CACHED_SOURCE || !is_file(name) ||
        !ph_bytecode_is_cached())
        return ph_source_compile(ctx, text, size, name, goal);

    struct ph_source_text source;
    if (!ph_source_open(ctx, &source, text, size, goal))
        return JS_EXCEPTION;
    struct ph_cache_key key = ph_cache_key(name, (struct ph_cached){source.text, source.size});
    struct ph_cached image;
    void *block = ph_cache_load(&key, &image);
    if (block)
        return ph_image_read(ctx, (const uint8_t *)image.bytes, image.size, block, source.text);
    js_free(ctx, source.text);

    JSValue code = ph_source_compile(ctx, text, size, name, goal);
    if (!JS_IsException(code))
        store(ctx, &key, code);
    return code;
}
