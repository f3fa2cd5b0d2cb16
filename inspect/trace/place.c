#include "inspect/trace/place.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "loop/files.h"

/* These keep memory flat under recursion and generated code. */
enum { MOST_FRAMES = 24, MOST_PLACES = 50000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *places; /* a tsearch() tree, by backtrace */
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

struct frame {
    const char *name, *file;
    unsigned line; /* 0 for a frame of ours or the engine's */
};

/* Cuts up "    at NAME (FILE:LINE:COLUMN)". */
static struct frame parse_frame(char *text)
{
    char *name = strstr(text, "at "), *file = strstr(text, " (");
    if (!name || !file)
        return (struct frame){"", "", 0};
    *file = '\0';
    struct frame frame = {name + strlen("at "), file + strlen(" ("), 0};
    for (int numbers = 0; numbers < 2; numbers++) {
        char *colon = strrchr(frame.file, ':');
        if (!colon || colon[1] < '0' || colon[1] > '9')
            break;
        frame.line = (unsigned)strtoul(colon + 1, NULL, 10);
        *colon = '\0';
    }
    if (strncmp(frame.file, "phased:", strlen("phased:")) == 0)
        frame.line = 0;
    return frame;
}

static void describe(struct ph_place *place)
{
    size_t size;
    char *copy = strdup(place->backtrace), *rest = copy;
    FILE *stack = copy ? open_memstream(&place->stack, &size) : NULL;
    const char *callee = "";
    for (char *text; stack && (text = strsep(&rest, "\n"));) {
        struct frame frame = parse_frame(text);
        if (!frame.line) {
            callee = frame.name;
            continue;
        }
        const char *file = ph_short_path(frame.file);
        fprintf(stack, "%s (%s:%u)\n", frame.name, file, frame.line);
        if (place->line || !(place->file = strdup(frame.file)) ||
            asprintf(&place->site, "%s:%u", file, frame.line) < 0)
            continue;
        place->line = frame.line;
        bool named = callee[0] && callee[0] != '<' && strcmp(callee, "set") != 0 &&
                     strcmp(callee, "get") != 0;
        place->api = named ? strdup(callee) : NULL;
    }
    if (!stack || fclose(stack) != 0)
        place->line = 0;
    free(copy);
}

static int compare_places(const void *a, const void *b)
{
    return strcmp(((const struct ph_place *)a)->backtrace, ((const struct ph_place *)b)->backtrace);
}

/* Takes over `backtrace`. */
static const struct ph_place *intern(char *backtrace)
{
    pthread_mutex_lock(&lock);
    struct ph_place **found =
        tfind(&(struct ph_place){.backtrace = backtrace}, &places, compare_places);
    struct ph_place *place = found ? *found : NULL;
    if (!place && place_count < MOST_PLACES && (place = calloc(1, sizeof(*place)))) {
        place->backtrace = backtrace;
        place->id = ++place_count;
        describe(place);
        tsearch(place, &places, compare_places);
    } else {
        free(backtrace);
    }
    pthread_mutex_unlock(&lock);
    return place && place->line ? place : NULL;
}

/* A property as text that the caller frees, or NULL. Whatever it throws is dropped. */
static char *text_of(JSContext *ctx, JSValueConst object, const char *key, int most_lines)
{
    JSValue value = JS_IsObject(object) ? JS_GetPropertyStr(ctx, object, key) : JS_UNDEFINED;
    const char *text = JS_IsString(value) || JS_IsNumber(value) ? JS_ToCString(ctx, value) : NULL;
    const char *end = text;
    while (end && *end && most_lines--)
        end = strchrnul(end + 1, '\n');
    char *copy = end != text ? strndup(text, (size_t)(end - text)) : NULL;
    if (JS_IsException(value))
        JS_FreeValue(ctx, JS_GetException(ctx));
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, value);
    return copy;
}

const struct ph_place *ph_place_of_error(struct ph_js *js, JSValueConst error)
{
    char *backtrace = text_of(js->ctx, error, "stack", MOST_FRAMES);
    return backtrace ? intern(backtrace) : NULL;
}

const struct ph_place *ph_place_here(struct ph_js *js)
{
    if (!js->ctx || js->exiting || JS_HasException(js->ctx))
        return NULL;
    JSValue error = JS_CallConstructor(js->ctx, js->engine_error, 0, NULL);
    if (JS_IsException(error))
        JS_FreeValue(js->ctx, JS_GetException(js->ctx));
    const struct ph_place *place = ph_place_of_error(js, error);
    JS_FreeValue(js->ctx, error);
    return place;
}

const struct ph_place *ph_place_of_function(struct ph_js *js, JSValueConst function)
{
    char *file = text_of(js->ctx, function, "fileName", 1);
    char *line = text_of(js->ctx, function, "lineNumber", 1);
    char *backtrace = NULL;
    bool known = file && line && asprintf(&backtrace, "    at <callback> (%s:%s)", file, line) > 0;
    free(file);
    free(line);
    return known ? intern(backtrace) : NULL;
}
