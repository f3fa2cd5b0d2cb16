/*
 * A build tool: `embed ROOT FILE...` compiles each of our modules below ROOT to
 * bytecode and prints the table of builtins.h, with an entry too for each
 * 'native:NAME' that they mention. Bytecode suits only the engine that made it.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "js/engine/image.h"

enum { MAX_ENTRIES = 2048, BYTES_A_LINE = 32 };

static const char native_prefix[] = "native:";

static struct entry {
    const char *path;
    int blob; /* -1 for a native */
} entries[MAX_ENTRIES];
static size_t entry_count;
static uint64_t build_id;

static void add(const char *path, int blob)
{
    if (!path || entry_count == MAX_ENTRIES)
        errx(1, "no room for another module");
    entries[entry_count++] = (struct entry){path, blob};
}

static void add_natives(const char *source)
{
    const char *call = "require('native:";
    for (const char *at = source; (at = strstr(at, call));) {
        at += strlen(call) - strlen(native_prefix);
        add(strndup(at, strcspn(at, "'")), -1);
    }
}

static char *read_text(const char *file)
{
    FILE *in = fopen(file, "r");
    char *text = NULL;
    size_t room = 0;
    if (!in || getdelim(&text, &room, '\0', in) < 0)
        err(1, "%s", file);
    fclose(in);
    return text;
}

/* This program has the whole engine in it. */
static void hash_engine(void)
{
    char block[BUFSIZ];
    FILE *in = fopen("/proc/self/exe", "r");
    if (!in)
        err(1, "/proc/self/exe");
    for (size_t size; (size = fread(block, 1, sizeof(block), in));)
        build_id = XXH3_64bits_withSeed(block, size, build_id);
    fclose(in);
}

/* A public module has Node's name in a stack, since libraries look there to see who called them. */
static char *name_in_stacks(const char *path)
{
    static const char public[] = "node/lib/";
    char *name;
    int size = strncmp(path, public, strlen(public)) == 0
                   ? asprintf(&name, "phased:node:%.*s", (int)strcspn(path + strlen(public), "."),
                              path + strlen(public))
                   : asprintf(&name, "phased:%s", path);
    return size < 0 ? NULL : name;
}

static void print_bytecode(JSContext *ctx, const char *path, const char *source, int blob)
{
    char *code, *name = name_in_stacks(path);
    if (!name || asprintf(&code, "(function(require,module){'use strict';%s\n})", source) < 0)
        err(1, "%s", path);
    JSValue compiled = JS_Eval(ctx, code, strlen(code), name, JS_EVAL_FLAG_COMPILE_ONLY);
    size_t size = 0;
    uint8_t *bytes = JS_IsException(compiled) ? NULL : ph_image_write(ctx, compiled, &size);
    if (!bytes) {
        JSValue error = JS_GetException(ctx);
        errx(1, "%s\n%s", JS_ToCString(ctx, error),
             JS_ToCString(ctx, JS_GetPropertyStr(ctx, error, "stack")));
    }
    build_id = XXH3_64bits_withSeed(bytes, size, build_id);
    /* Strings compile many times faster than lists of numbers. */
    printf("static const uint8_t blob%d[] = \"", blob);
    for (size_t i = 0; i < size; i++)
        printf("%s\\%o", i % BYTES_A_LINE ? "" : "\"\n\"", bytes[i]);
    printf("\";\n");
    js_free(ctx, bytes);
    JS_FreeValue(ctx, compiled);
    free(name);
    free(code);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->path, ((const struct entry *)b)->path);
}

static void print_table(void)
{
    qsort(entries, entry_count, sizeof(*entries), compare_entries);
    for (size_t i = 0; i < entry_count; i++)
        if (entries[i].blob < 0)
            printf("JSValue ph_js_native_%s(JSContext *);\n",
                   entries[i].path + strlen(native_prefix));
    printf("const struct ph_js_builtin ph_js_builtins[] = {\n");
    for (size_t i = 0; i < entry_count; i++) {
        const struct entry *entry = &entries[i];
        if (entry->blob >= 0)
            printf("{\"%s\", blob%d, sizeof(blob%d) - 1, NULL},\n", entry->path, entry->blob,
                   entry->blob);
        else if (i == 0 || compare_entries(entry, entry - 1) != 0)
            printf("{\"%s\", NULL, 0, ph_js_native_%s},\n", entry->path,
                   entry->path + strlen(native_prefix));
    }
    printf("};\nconst size_t ph_js_builtin_count = PH_COUNT(ph_js_builtins);\n");
}

int main(int argc, char **argv)
{
    JSRuntime *rt = JS_NewRuntime();
    JSContext *ctx = rt ? JS_NewContext(rt) : NULL;
    if (argc < 3 || !ctx)
        errx(2, "usage: embed ROOT FILE...");

    printf("#include \"js/host/builtins.h\"\n");
    for (int i = 2; i < argc; i++) {
        const char *path = argv[i] + strlen(argv[1]) + 1;
        char *source = read_text(argv[i]);
        print_bytecode(ctx, path, source, i);
        add(path, i);
        add_natives(source);
        free(source);
    }
    print_table();
    hash_engine();
    printf("const uint64_t ph_js_build_id = %#" PRIx64 ";\n", build_id);
    JS_FreeContext(ctx);
    JS_FreeRuntime(rt);
    return fclose(stdout) != 0;
}
