/*
 * native:source_maps, as source_maps.d.ts describes it. The engine passes every frame through here,
 * so stacks, call sites and traces all have the original places. A map is decoded on first use.
 */
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/hash.h"
#include "js/host/host.h"

/* Both from 1, as in a frame. */
struct segment {
    struct ph_position made, original;
};

struct map {
    UT_hash_handle hh;
    JSAtom file;
    const char *mappings; /* NULL once they are decoded */
    struct ph_buffer segments;
};

struct maps {
    struct ph_js_resource resource;
    struct ph_position_mapper mapper;
    JSContext *ctx;
    struct map *by_file;
};

/* Reads a Base64 VLQ, and returns false if none comes next. */
static bool read_number(const char **at, int *number)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    enum { BITS = 5, MORE = 1 << BITS };
    unsigned value = 0;
    for (unsigned shift = 0; shift < 30; shift += BITS) {
        const char *digit = **at ? strchr(digits, **at) : NULL;
        if (!digit)
            break;
        ++*at;
        value |= (unsigned)((digit - digits) % MORE) << shift;
        if (digit - digits < MORE) {
            *number = value & 1 ? -(int)(value >> 1) : (int)(value >> 1);
            return true;
        }
    }
    return false;
}

static void decode(JSContext *ctx, struct map *map)
{
    enum { COLUMN, SOURCE, ORIGINAL_LINE, ORIGINAL_COLUMN, NAME, FIELDS };
    unsigned line = 1, sums[FIELDS] = {[COLUMN] = 1, [ORIGINAL_LINE] = 1, [ORIGINAL_COLUMN] = 1};
    for (const char *at = map->mappings;; at++) {
        int count = 0;
        for (int step; count < FIELDS && read_number(&at, &step); count++)
            sums[count] += (unsigned)step;
        struct segment segment = {{(int)line, (int)sums[COLUMN]},
                                  {(int)sums[ORIGINAL_LINE], (int)sums[ORIGINAL_COLUMN]}};
        if (count > ORIGINAL_COLUMN)
            ph_buffer_add(&map->segments, &segment, sizeof(segment));
        if (!*at)
            break;
        if (*at == ';') {
            line++;
            sums[COLUMN] = 1;
        }
    }
    JS_FreeCString(ctx, map->mappings);
    map->mappings = NULL;
}

/* Code that stands for nothing in the original, such as a helper, is at its beginning. */
static struct ph_position locate(struct ph_position_mapper *mapper, JSAtom file,
                                 struct ph_position place)
{
    struct maps *maps = PH_CONTAINER(mapper, struct maps, mapper);
    struct map *map;
    HASH_FIND(hh, maps->by_file, &file, sizeof(file), map);
    if (!map || place.line < 1)
        return place;
    if (map->mappings)
        decode(maps->ctx, map);
    const struct segment *segments = (const struct segment *)map->segments.bytes;
    size_t count = map->segments.size / sizeof(*segments), after = 0;
    for (size_t end = count; after < end;) {
        size_t middle = after + (end - after) / 2;
        struct ph_position made = segments[middle].made;
        if (made.line < place.line || (made.line == place.line && made.column <= place.column))
            after = middle + 1;
        else
            end = middle;
    }
    bool in_indent = after < count && segments[after].made.line == place.line &&
                     (!after || segments[after - 1].made.line != place.line);
    return in_indent ? segments[after].original
           : after   ? segments[after - 1].original
                     : (struct ph_position){1, 1};
}

static void drop(struct maps *maps, struct map *map)
{
    JS_FreeAtom(maps->ctx, map->file);
    JS_FreeCString(maps->ctx, map->mappings);
    ph_buffer_free(&map->segments);
    free(map);
}

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct maps *maps = PH_CONTAINER(resource, struct maps, resource);
    js->engine->mapper = NULL;
    struct map *map = maps->by_file;
    HASH_CLEAR(hh, maps->by_file);
    for (struct map *next; map; map = next) {
        next = map->hh.next;
        drop(maps, map);
    }
    js_free(js->ctx, maps);
}

static JSValue set_map(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct maps *maps = PH_CONTAINER(ph_js_of(ctx)->engine->mapper, struct maps, mapper);
    const char *mappings = JS_ToCString(ctx, argv[1]);
    JSAtom file = mappings ? JS_ValueToAtom(ctx, argv[0]) : JS_ATOM_NULL;
    struct map *map = file == JS_ATOM_NULL ? NULL : calloc(1, sizeof(*map)), *former;
    if (!map) {
        JS_FreeAtom(ctx, file);
        JS_FreeCString(ctx, mappings);
        return file == JS_ATOM_NULL ? JS_EXCEPTION : JS_ThrowOutOfMemory(ctx);
    }
    *map = (struct map){.file = file, .mappings = mappings};
    HASH_FIND(hh, maps->by_file, &file, sizeof(file), former);
    if (former) {
        HASH_DEL(maps->by_file, former);
        drop(maps, former);
    }
    HASH_ADD(hh, maps->by_file, file, sizeof(file), map);
    if (map->hh.tbl)
        return JS_UNDEFINED;
    drop(maps, map);
    return JS_ThrowOutOfMemory(ctx);
}

static JSValue original(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct ph_position place;
    JSAtom file;
    if (JS_ToInt32(ctx, &place.line, argv[1]) < 0 || JS_ToInt32(ctx, &place.column, argv[2]) < 0 ||
        (file = JS_ValueToAtom(ctx, argv[0])) == JS_ATOM_NULL)
        return JS_EXCEPTION;
    place = locate(ph_js_of(ctx)->engine->mapper, file, place);
    JS_FreeAtom(ctx, file);
    return JS_NewArrayFrom(
        ctx, 2, (JSValue[]){JS_NewInt32(ctx, place.line), JS_NewInt32(ctx, place.column)});
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("set", 2, set_map),
    JS_CFUNC_DEF("original", 3, original),
};

PH_JS_NATIVE(source_maps)
{
    struct ph_js *js = ph_js_of(ctx);
    struct maps *maps = js_malloc(ctx, sizeof(*maps));
    if (!maps)
        return JS_EXCEPTION;
    *maps = (struct maps){.mapper = {locate}, .ctx = js->ctx};
    js->engine->mapper = &maps->mapper;
    ph_js_hold(js, &maps->resource, release);
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
