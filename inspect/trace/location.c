#include "inspect/trace/location.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "js/engine/stack.h"
#include "loop/files.h"

/* These keep memory flat under recursion and generated code. */
enum { MAX_FRAMES = 24, MAX_LOCATIONS = 50000, LONGEST_KEY = 4096 };

/* With these, the API and the innermost frame always fit in a key. */
enum { LONGEST_NAME = 256, LONGEST_FILE = 2048 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *locations; /* a tsearch() tree, by key */
static uint32_t location_count;

const char *ph_short_path(const char *path)
{
    static char *folder;
    if (!folder && !(folder = getcwd(NULL, 0)))
        return path;
    if (strncmp(path, "file://", strlen("file://")) == 0)
        path += strlen("file://");
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

char *ph_source_of(const struct ph_js_options *program, const char *file)
{
    const char *path = ph_short_path(file);
    if (program->source && strcmp(path, ph_short_path(program->file)) == 0)
        return strdup(program->source);
    char *text = NULL;
    ph_file_read_all(&ph_world_real, path, &text);
    return text;
}

/* ---- From frames to a location ---- */

/* A location being put together. Its key is the name of the API, and then its stack. */
struct location_builder {
    bool on_top; /* only a frame of the script's at the very top will do */
    bool is_top_level;
    const char *keyword; /* stands for the API, if none was called */
    JSAtom callee, file;
    unsigned line, frames;
    int name_size;
    size_t stack_start, size;
    char key[LONGEST_KEY];
};

static void append(struct location_builder *builder, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* What does not fit is left out whole. */
static void append(struct location_builder *builder, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t room = sizeof(builder->key) - builder->size;
    size_t size = (size_t)vsnprintf(builder->key + builder->size, room, format, values);
    va_end(values);
    builder->size += size < room ? size : 0;
    builder->key[builder->size] = '\0';
}

static const char *text_of(JSContext *ctx, JSAtom atom)
{
    return atom == JS_ATOM_NULL ? NULL : JS_AtomToCString(ctx, atom);
}

/* A script can give a function or a file any name, and a key has one line for each frame. */
static int shown_size(const char *name, size_t longest)
{
    return (int)MIN(strcspn(name, "\n"), longest);
}

static void begin_key(JSContext *ctx, struct location_builder *builder,
                      const struct ph_frame *frame)
{
    const char *api = text_of(ctx, builder->callee);
    /* "set" and "get" alone are the accessors of a lazy property. */
    bool named = api && strcmp(api, "set") != 0 && strcmp(api, "get") != 0;
    const char *shown = named ? api : builder->keyword ? builder->keyword : "";
    append(builder, "%.*s\n", shown_size(shown, LONGEST_NAME), shown);
    JS_FreeCString(ctx, api);
    builder->stack_start = builder->size;
    builder->file = JS_DupAtom(ctx, frame->file);
    builder->line = (unsigned)frame->line;
    builder->is_top_level = frame->is_top_level;
}

static bool add_frame(JSContext *ctx, const struct ph_frame *frame, void *data)
{
    struct location_builder *builder = data;
    const char *file = frame->is_eval ? NULL : text_of(ctx, frame->file);
    if (file && frame->line > 0 && strncmp(file, "phased:", strlen("phased:")) != 0) {
        const char *name = text_of(ctx, frame->name), *path = ph_short_path(file);
        const char *shown = frame->is_top_level ? "<top level>" : name ? name : "<anonymous>";
        int name_size = shown_size(shown, LONGEST_NAME);
        if (!builder->frames++) {
            begin_key(ctx, builder, frame);
            builder->name_size = name_size;
        }
        append(builder, "%.*s (%.*s:%d)\n", name_size, shown, shown_size(path, LONGEST_FILE), path,
               frame->line);
        JS_FreeCString(ctx, name);
    } else if (!builder->frames) {
        JS_FreeAtom(ctx, builder->callee);
        builder->callee = JS_DupAtom(ctx, frame->name);
    }
    JS_FreeCString(ctx, file);
    return builder->frames ? builder->frames < MAX_FRAMES : !builder->on_top;
}

static int compare_locations(const void *a, const void *b)
{
    return strcmp(((const struct ph_location *)a)->key, ((const struct ph_location *)b)->key);
}

static struct ph_location *new_location(JSContext *ctx, const struct location_builder *builder)
{
    const char *file = text_of(ctx, builder->file);
    struct ph_location *location = file ? calloc(1, sizeof(*location)) : NULL;
    if (location && (location->key = strdup(builder->key)) && (location->file = strdup(file)) &&
        asprintf(&location->site, "%s:%u", ph_short_path(file), builder->line) >= 0) {
        location->id = ++location_count;
        location->line = builder->line;
        location->name_size = builder->name_size;
        location->is_top_level = builder->is_top_level;
        location->stack = location->key + builder->stack_start;
        location->api =
            builder->stack_start > 1 ? strndup(location->key, builder->stack_start - 1) : NULL;
        tsearch(location, &locations, compare_locations);
    } else if (location) {
        free(location->key);
        free(location->file);
        free(location);
        location = NULL;
    }
    JS_FreeCString(ctx, file);
    return location;
}

static const struct ph_location *intern(JSContext *ctx, struct location_builder *builder)
{
    struct ph_location *location = NULL;
    if (builder->frames) {
        pthread_mutex_lock(&lock);
        struct ph_location **found =
            tfind(&(struct ph_location){.key = builder->key}, &locations, compare_locations);
        location = found                            ? *found
                   : location_count < MAX_LOCATIONS ? new_location(ctx, builder)
                                                    : NULL;
        pthread_mutex_unlock(&lock);
    }
    JS_FreeAtoms(ctx, builder->callee, builder->file);
    return location;
}

static const struct ph_location *location_of_stack(struct ph_js *js, bool on_top,
                                                   const char *keyword)
{
    if (!js->ctx || js->exiting)
        return NULL;
    struct location_builder builder = {.on_top = on_top, .keyword = keyword};
    ph_engine_walk_stack(js->ctx, JS_UNDEFINED, add_frame, &builder);
    return intern(js->ctx, &builder);
}

const struct ph_location *ph_location_here(struct ph_js *js)
{
    return location_of_stack(js, false, NULL);
}

const struct ph_location *ph_location_of_await(struct ph_js *js)
{
    return location_of_stack(js, false, "await");
}

const struct ph_location *ph_location_of_running(struct ph_js *js)
{
    return location_of_stack(js, true, NULL);
}

const struct ph_location *ph_location_of_function(struct ph_js *js, JSValueConst function)
{
    struct location_builder builder = {0};
    ph_engine_visit_function(js->ctx, function, add_frame, &builder);
    return intern(js->ctx, &builder);
}

const struct ph_location *ph_location_of_error(struct ph_js *js, JSValueConst error)
{
    struct location_builder builder = {0};
    ph_engine_walk_error(js->ctx, error, add_frame, &builder);
    return intern(js->ctx, &builder);
}
