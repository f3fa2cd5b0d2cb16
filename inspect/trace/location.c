#include "inspect/trace/location.h"

#include <pthread.h>
#include <search.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loop/files.h"

/* These keep memory flat under recursion and generated code. */
enum { MOST_FRAMES = 24, MOST_PLACES = 50000, LONGEST_KEY = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *places; /* a tsearch() tree, by key */
static uint32_t place_count;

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

/* ---- From frames to a place ---- */

/* A place being put together. Its key is the name of the API, and then its stack. */
struct draft {
    bool on_top;         /* only a frame of the script's at the very top will do */
    const char *keyword; /* stands for the API, if none was called */
    JSAtom callee, file;
    unsigned line, frames;
    size_t stack_start, size;
    char key[LONGEST_KEY];
};

static void append(struct draft *draft, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* What does not fit is left out whole. */
static void append(struct draft *draft, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t room = sizeof(draft->key) - draft->size;
    size_t size = (size_t)vsnprintf(draft->key + draft->size, room, format, values);
    va_end(values);
    draft->size += size < room ? size : 0;
    draft->key[draft->size] = '\0';
}

static const char *text_of(JSContext *ctx, JSAtom atom)
{
    return atom == JS_ATOM_NULL ? NULL : JS_AtomToCString(ctx, atom);
}

static void begin_key(JSContext *ctx, struct draft *draft, const struct ph_frame *frame)
{
    const char *api = text_of(ctx, draft->callee);
    /* "set" and "get" alone are the accessors of a lazy property. */
    bool named = api && strcmp(api, "set") != 0 && strcmp(api, "get") != 0;
    const char *shown = named ? api : draft->keyword ? draft->keyword : "";
    append(draft, "%.*s\n", (int)strcspn(shown, "\n"), shown);
    JS_FreeCString(ctx, api);
    draft->stack_start = draft->size;
    draft->file = JS_DupAtom(ctx, frame->file);
    draft->line = (unsigned)frame->line;
}

static bool add_frame(JSContext *ctx, const struct ph_frame *frame, void *data)
{
    struct draft *draft = data;
    const char *file = frame->is_eval ? NULL : text_of(ctx, frame->file);
    /* The wrapper of a CommonJS file begins on line 0, and is no call of the script's. */
    int line = draft->on_top ? frame->first_line : frame->line;
    if (file && line > 0 && strncmp(file, "phased:", strlen("phased:")) != 0) {
        if (!draft->frames++)
            begin_key(ctx, draft, frame);
        const char *name = text_of(ctx, frame->name);
        append(draft, "%s (%s:%d)\n", name ? name : "<anonymous>", ph_short_path(file),
               frame->line);
        JS_FreeCString(ctx, name);
    } else if (!draft->frames) {
        JS_FreeAtom(ctx, draft->callee);
        draft->callee = JS_DupAtom(ctx, frame->name);
    }
    JS_FreeCString(ctx, file);
    return draft->frames ? draft->frames < MOST_FRAMES : !draft->on_top;
}

static int compare_places(const void *a, const void *b)
{
    return strcmp(((const struct ph_place *)a)->key, ((const struct ph_place *)b)->key);
}

static struct ph_place *new_place(JSContext *ctx, const struct draft *draft)
{
    const char *file = text_of(ctx, draft->file);
    struct ph_place *place = file ? calloc(1, sizeof(*place)) : NULL;
    if (place && (place->key = strdup(draft->key)) && (place->file = strdup(file)) &&
        asprintf(&place->site, "%s:%u", ph_short_path(file), draft->line) >= 0) {
        place->id = ++place_count;
        place->line = draft->line;
        place->stack = place->key + draft->stack_start;
        place->api = draft->stack_start > 1 ? strndup(place->key, draft->stack_start - 1) : NULL;
        tsearch(place, &places, compare_places);
    } else if (place) {
        free(place->key);
        free(place->file);
        free(place);
        place = NULL;
    }
    JS_FreeCString(ctx, file);
    return place;
}

static const struct ph_place *intern(JSContext *ctx, struct draft *draft)
{
    struct ph_place *place = NULL;
    if (draft->frames) {
        pthread_mutex_lock(&lock);
        struct ph_place **found =
            tfind(&(struct ph_place){.key = draft->key}, &places, compare_places);
        place = found ? *found : place_count < MOST_PLACES ? new_place(ctx, draft) : NULL;
        pthread_mutex_unlock(&lock);
    }
    JS_FreeAtoms(ctx, draft->callee, draft->file);
    return place;
}

static const struct ph_place *place_of_stack(struct ph_js *js, bool on_top, const char *keyword)
{
    if (!js->ctx || js->exiting)
        return NULL;
    struct draft draft = {.on_top = on_top, .keyword = keyword};
    ph_engine_walk_stack(js->ctx, JS_UNDEFINED, add_frame, &draft);
    return intern(js->ctx, &draft);
}

const struct ph_place *ph_place_here(struct ph_js *js)
{
    return place_of_stack(js, false, NULL);
}

const struct ph_place *ph_place_of_await(struct ph_js *js)
{
    return place_of_stack(js, false, "await");
}

const struct ph_place *ph_place_of_running(struct ph_js *js)
{
    return place_of_stack(js, true, NULL);
}

const struct ph_place *ph_place_of_function(struct ph_js *js, JSValueConst function)
{
    struct draft draft = {0};
    ph_engine_visit_function(js->ctx, function, add_frame, &draft);
    return intern(js->ctx, &draft);
}
