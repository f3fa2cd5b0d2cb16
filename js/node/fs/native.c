/* native:fs, as native.d.ts describes it. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "js/host/host.h"
#include "js/host/text.h"
#include "js/node/fs/jobs.h"

/* What a step's third item is. */
enum operand { NOTHING, SECOND_PATH, BYTES_IN, BYTES_OUT };

static const struct {
    const char *name;
    enum operand operand;
} jobs[PH_FS_JOB_COUNT] = {
    [PH_FILE_OPEN] = {"open", NOTHING},
    [PH_FILE_CLOSE] = {"close", NOTHING},
    [PH_FILE_READ] = {"read", BYTES_IN},
    [PH_FILE_WRITE] = {"write", BYTES_OUT},
    [PH_FILE_STAT] = {"stat", NOTHING},
    [PH_FILE_ACCESS] = {"access", NOTHING},
    [PH_FILE_LIST] = {"list", NOTHING},
    [PH_FILE_REALPATH] = {"realpath", NOTHING},
    [PH_FILE_READLINK] = {"readlink", NOTHING},
    [PH_FILE_MKDIR] = {"mkdir", NOTHING},
    [PH_FILE_RMDIR] = {"rmdir", NOTHING},
    [PH_FILE_UNLINK] = {"unlink", NOTHING},
    [PH_FILE_RENAME] = {"rename", SECOND_PATH},
    [PH_FILE_LINK] = {"link", SECOND_PATH},
    [PH_FILE_SYMLINK] = {"symlink", SECOND_PATH},
    [PH_FILE_CHMOD] = {"chmod", NOTHING},
    [PH_FILE_CHOWN] = {"chown", NOTHING},
    [PH_FILE_UTIMES] = {"utimes", NOTHING},
    [PH_FILE_TRUNCATE] = {"truncate", NOTHING},
    [PH_FILE_CHDIR] = {"chdir", NOTHING},
    [PH_FILE_STATFS] = {"statfs", NOTHING},
    [PH_FILE_WATCH] = {"watch", NOTHING},
    [PH_FILE_SYNC] = {"sync", NOTHING},
    [PH_FS_READ_FILE] = {"readFile", NOTHING},
    [PH_FS_WRITE_FILE] = {"writeFile", BYTES_OUT},
    [PH_FS_COPY_FILE] = {"copyFile", SECOND_PATH},
};

struct request {
    struct ph_work work;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue callback, operand;
    int job;
    bool done;
    int64_t result;
    struct ph_file_op op;
    void *copy; /* a pool thread sees this in place of the script's bytes */
};

/* ---- From a step ---- */

/* A copy of a path given as a string or as bytes. Returns NULL if it threw. */
static char *copy_path(JSContext *ctx, JSValueConst value)
{
    size_t size;
    bool is_text = JS_IsString(value);
    const char *text =
        is_text ? JS_ToCStringLen(ctx, &size, value) : (char *)ph_js_bytes(ctx, value, &size);
    if (!text)
        return NULL;
    char *copy = strndup(text, size);
    if (is_text)
        JS_FreeCString(ctx, text);
    if (!copy)
        JS_ThrowOutOfMemory(ctx);
    else if (is_text)
        ph_utf8_mend_surrogates((uint8_t *)copy, strlen(copy));
    return copy;
}

/* 0 for anything but a finite number that an integer can hold. */
static double number_at(JSContext *ctx, JSValueConst step, uint32_t index)
{
    JSValue value = JS_GetPropertyUint32(ctx, step, index);
    double number = 0;
    if (JS_IsNumber(value))
        JS_ToFloat64(ctx, &number, value);
    JS_FreeValue(ctx, value);
    return fabs(number) < (double)INT64_MAX ? number : 0;
}

static struct timespec time_at(double seconds)
{
    /* A double is exact to the microsecond, and no further. */
    double whole = floor(seconds);
    long micros = lround((seconds - whole) * 1e6);
    return (struct timespec){(time_t)whole + micros / 1000000, micros % 1000000 * 1000};
}

/* Returns false if it threw. Either way the request has to be cleared. */
static bool read_step(JSContext *ctx, JSValueConst step, struct request *request)
{
    double job = number_at(ctx, step, 0);
    double first = number_at(ctx, step, 4), second = number_at(ctx, step, 5);
    *request = (struct request){
        .js = ph_js_of(ctx),
        .callback = JS_UNDEFINED,
        .operand = JS_GetPropertyUint32(ctx, step, 2),
        .op = {.flags = (int)(int64_t)number_at(ctx, step, 3),
               .mode = (mode_t)(int64_t)first,
               .offset = (int64_t)second},
    };
    if (job < 0 || job >= PH_FS_JOB_COUNT) {
        JS_ThrowRangeError(ctx, "no such file job");
        return false;
    }
    request->job = (int)job;
    struct ph_file_op *op = &request->op;
    op->identity_only = request->job == PH_FILE_STAT && second == 1;
    if (request->job == PH_FILE_CHOWN)
        op->stat = (struct stat){.st_uid = (uid_t)(int64_t)first, .st_gid = (gid_t)(int64_t)second};
    if (request->job == PH_FILE_UTIMES)
        op->stat = (struct stat){.st_atim = time_at(first), .st_mtim = time_at(second)};

    JSValue target = JS_GetPropertyUint32(ctx, step, 1);
    bool good = JS_IsNumber(target) ? JS_ToInt32(ctx, &op->fd, target) == 0
                                    : (op->path = copy_path(ctx, target)) != NULL;
    JS_FreeValue(ctx, target);
    if (!good || jobs[request->job].operand == NOTHING)
        return good;
    if (jobs[request->job].operand == SECOND_PATH)
        return (op->other = copy_path(ctx, request->operand)) != NULL;
    return (op->bytes = ph_js_bytes(ctx, request->operand, &op->size)) != NULL;
}

static void clear(JSContext *ctx, struct request *request)
{
    JS_FreeValue(ctx, request->callback);
    JS_FreeValue(ctx, request->operand);
    free((char *)request->op.path);
    free((char *)request->op.other);
    free(request->op.output);
    free(request->copy);
}

/* Standard output and error have one way out, which keeps their order and which tools replace. */
static void write_if_standard(struct request *request)
{
    const struct ph_file_op *op = &request->op;
    if (jobs[request->job].operand != BYTES_OUT || op->path || (op->fd != 1 && op->fd != 2) ||
        (request->job == PH_FILE_WRITE && op->offset >= 0))
        return;
    int error = ph_js_write(request->js, op->fd, op->bytes, op->size);
    request->result = error ? error : (int64_t)op->size;
    request->done = true;
}

static void run(void *data)
{
    struct request *request = data;
    if (!request->done)
        request->result =
            ph_fs_run(request->js->loop->world, request->js, request->job, &request->op);
    request->done = true;
}

/* ---- To a result ---- */

/* Adds to an object, or frees it and makes it an exception. Takes over the key and the value. */
static void define(JSContext *ctx, JSValue *object, JSAtom key, JSValue value)
{
    bool ready = !JS_IsException(*object) && !JS_IsException(value) && key != JS_ATOM_NULL;
    if (!ready)
        JS_FreeValue(ctx, value);
    if (!ready || JS_DefinePropertyValue(ctx, *object, key, value, JS_PROP_C_W_E) < 0) {
        JS_FreeValue(ctx, *object);
        *object = JS_EXCEPTION;
    }
    JS_FreeAtom(ctx, key);
}

static JSValue time_value(JSContext *ctx, struct timespec time, bool big)
{
    return big ? JS_NewBigInt64(ctx, (int64_t)((uint64_t)time.tv_sec * 1000 +
                                               (uint64_t)time.tv_nsec / 1000000))
               : JS_NewFloat64(ctx, (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6);
}

static JSValue new_stats(JSContext *ctx, const struct ph_file_op *op, JSValueConst prototype)
{
    static const char *const names[] = {
        "dev",     "mode",        "nlink",   "uid",     "gid",     "rdev",
        "blksize", "ino",         "size",    "blocks",  "atimeMs", "mtimeMs",
        "ctimeMs", "birthtimeMs", "atimeNs", "mtimeNs", "ctimeNs", "birthtimeNs"};
    const struct stat *s = &op->stat;
    const uint64_t counts[] = {s->st_dev,  s->st_mode,    s->st_nlink, s->st_uid,  s->st_gid,
                               s->st_rdev, s->st_blksize, s->st_ino,   s->st_size, s->st_blocks};
    const struct timespec times[] = {s->st_atim, s->st_mtim, s->st_ctim, op->born};
    bool big = op->mode;
    JSValue values[PH_COUNT(names)], *end = values;
    for (size_t i = 0; i < PH_COUNT(counts); i++)
        *end++ = big ? JS_NewBigUint64(ctx, counts[i]) : JS_NewFloat64(ctx, (double)counts[i]);
    for (size_t i = 0; i < PH_COUNT(times); i++)
        *end++ = time_value(ctx, times[i], big);
    for (size_t i = 0; big && i < PH_COUNT(times); i++)
        *end++ = JS_NewBigInt64(ctx, times[i].tv_nsec % 1000000);

    JSValue stats = JS_NewObjectProto(ctx, prototype);
    for (const JSValue *value = values; value < end; value++)
        define(ctx, &stats, JS_NewAtom(ctx, names[value - values]), *value);
    return stats;
}

static JSValue new_statfs(JSContext *ctx, const struct ph_file_op *op, JSValueConst prototype)
{
    static const char names[][7] = {"type",  "bsize",  "frsize", "blocks",
                                    "bfree", "bavail", "files",  "ffree"};
    const struct statfs *s = &op->system;
    const uint64_t counts[] = {(uint64_t)s->f_type,
                               (uint64_t)s->f_bsize,
                               (uint64_t)s->f_frsize,
                               s->f_blocks,
                               s->f_bfree,
                               s->f_bavail,
                               s->f_files,
                               s->f_ffree};
    JSValue figures = JS_NewObjectProto(ctx, prototype);
    for (size_t i = 0; i < PH_COUNT(counts); i++)
        define(ctx, &figures, JS_NewAtom(ctx, names[i]),
               op->mode ? JS_NewBigUint64(ctx, counts[i]) : JS_NewFloat64(ctx, (double)counts[i]));
    return figures;
}

static JSValue name_value(JSContext *ctx, const struct ph_file_op *op, const char *name)
{
    return op->mode ? JS_NewArrayBufferCopy(ctx, (const uint8_t *)name, strlen(name))
                    : ph_js_new_utf8(ctx, (const uint8_t *)name, strlen(name));
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a + 1, *(const char *const *)b + 1);
}

/* In the order of their bytes, as Node lists them. */
static JSValue entries_of(JSContext *ctx, const struct ph_file_op *op, size_t size)
{
    /* An entry is at least its type, a letter and a NUL. */
    const char **entries = js_malloc(ctx, (size / 3 + 1) * sizeof(*entries));
    if (!entries)
        return JS_EXCEPTION;
    uint32_t count = 0;
    for (size_t at = 0; at < size; at += strlen(op->output + at + 1) + 2)
        entries[count++] = op->output + at;
    qsort(entries, count, sizeof(*entries), compare_entries);
    JSValue array = JS_NewArray(ctx);
    for (uint32_t i = 0; i < count; i++) {
        define(ctx, &array, JS_NewAtomUInt32(ctx, 2 * i), name_value(ctx, op, entries[i] + 1));
        define(ctx, &array, JS_NewAtomUInt32(ctx, 2 * i + 1), JS_NewInt32(ctx, entries[i][0]));
    }
    js_free(ctx, entries);
    return array;
}

static JSValue result_of(JSContext *ctx, struct request *request)
{
    struct ph_file_op *op = &request->op;
    size_t size = (size_t)request->result;
    switch (request->result < 0 ? -1 : request->job) {
    case PH_FILE_STAT:
        return new_stats(ctx, op, request->operand);
    case PH_FILE_STATFS:
        return new_statfs(ctx, op, request->operand);
    case PH_FILE_LIST:
        return entries_of(ctx, op, size);
    case PH_FILE_REALPATH:
    case PH_FILE_READLINK:
        return name_value(ctx, op, op->output);
    case PH_FS_READ_FILE: {
        char *block = op->output;
        op->output = NULL;
        return ph_engine_adopt_buffer(ctx, block, size);
    }
    default:
        return JS_NewInt64(ctx, request->result);
    }
}

static JSValue perform(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct request request;
    JSValue result = JS_EXCEPTION;
    if (read_step(ctx, argv[0], &request)) {
        write_if_standard(&request);
        run(&request);
        result = result_of(ctx, &request);
    }
    clear(ctx, &request);
    return result;
}

/* ---- On the pool ---- */

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct request *request = PH_CONTAINER(resource, struct request, resource);
    ph_cancel(js->loop, &request->work.task);
    clear(js->ctx, request);
    free(request);
}

/* Hands what was read to the script's buffer, or to as much of that as is left. */
static void deliver_bytes(JSContext *ctx, const struct request *request)
{
    size_t room, count = (size_t)request->result;
    uint8_t *bytes = ph_js_bytes(ctx, request->operand, &room);
    if (bytes)
        memcpy(bytes, request->copy, count < room ? count : room);
    else
        JS_FreeValue(ctx, JS_GetException(ctx));
}

static void finish(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct request *request = data;
    struct ph_js *js = request->js;
    ph_js_unhold(&request->resource);
    if (jobs[request->job].operand == BYTES_IN && request->result > 0)
        deliver_bytes(js->ctx, request);
    JSValue result = result_of(js->ctx, request);
    if (JS_IsException(result)) {
        JS_FreeValue(js->ctx, JS_GetException(js->ctx));
        result = JS_NewInt32(js->ctx, -ENOMEM);
    }
    ph_js_call(js, request->callback, JS_UNDEFINED, 1, &result);
    JS_FreeValue(js->ctx, result);
    clear(js->ctx, request);
    free(request);
}

static int start(struct request *request)
{
    struct ph_file_op *op = &request->op;
    write_if_standard(request);
    if (op->bytes && !request->done) {
        if (!(request->copy = malloc(op->size + 1)))
            return -ENOMEM;
        if (jobs[request->job].operand == BYTES_OUT)
            memcpy(request->copy, op->bytes, op->size);
    }
    op->bytes = request->copy;
    op->verb = request->job <= PH_FILE_SYNC ? (enum ph_file_verb)request->job : PH_FILE_OPEN;
    bool acts = !request->done;
    int error = ph_work_submit_named(request->js->loop, &request->work, jobs[request->job].name,
                                     run, finish, request);
    request->work.file = acts ? op : NULL;
    return error;
}

static JSValue submit(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct request *request = malloc(sizeof(*request));
    if (!request)
        return JS_ThrowOutOfMemory(ctx);
    JSValue callback = JS_UNDEFINED;
    if (read_step(ctx, argv[0], request) &&
        !JS_IsException(callback = ph_js_in_context(ctx, argv[1]))) {
        int error = start(request);
        if (!error) {
            request->callback = callback;
            ph_js_hold(request->js, &request->resource, release);
            return JS_UNDEFINED;
        }
        ph_js_throw_errno(ctx, error, jobs[request->job].name, request->op.path);
    }
    JS_FreeValue(ctx, callback);
    clear(ctx, request);
    free(request);
    return JS_EXCEPTION;
}

static JSValue random_name(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    const struct ph_world *world = ph_js_of(ctx)->loop->world;
    char name[6];
    int error = world->random(world, name, sizeof(name));
    if (error)
        return ph_js_throw_errno(ctx, error, "getrandom", NULL);
    for (size_t i = 0; i < sizeof(name); i++)
        name[i] = letters[(unsigned char)name[i] % (sizeof(letters) - 1)];
    return JS_NewStringLen(ctx, name, sizeof(name));
}

#define FLAG(name) JS_PROP_INT32_DEF(#name, name, JS_PROP_C_W_E)

static const JSCFunctionListEntry flags[] = {
    FLAG(O_RDONLY),    FLAG(O_WRONLY),  FLAG(O_RDWR),     FLAG(O_CREAT),
    FLAG(O_EXCL),      FLAG(O_NOCTTY),  FLAG(O_TRUNC),    FLAG(O_APPEND),
    FLAG(O_DIRECTORY), FLAG(O_NOATIME), FLAG(O_NOFOLLOW), FLAG(O_SYNC),
    FLAG(O_DSYNC),     FLAG(O_DIRECT),  FLAG(O_NONBLOCK), FLAG(AT_SYMLINK_NOFOLLOW),
};

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("perform", 1, perform),
    JS_CFUNC_DEF("submit", 2, submit),
    JS_CFUNC_DEF("randomName", 0, random_name),
    JS_OBJECT_DEF("flags", flags, PH_COUNT(flags), 0),
    JS_PROP_INT32_DEF("AFTER_OPEN", PH_FS_AFTER_OPEN, 0),
};

static void close_files(struct ph_js *js, struct ph_js_resource *resource)
{
    ph_fs_close_all(js->loop->world, js);
    js_free(js->ctx, resource);
}

PH_JS_NATIVE(fs)
{
    struct ph_js_resource *open_files = js_mallocz(ctx, sizeof(*open_files));
    if (!open_files)
        return JS_EXCEPTION;
    ph_js_hold(ph_js_of(ctx), open_files, close_files);

    JSValue numbers = JS_NewObject(ctx);
    if (JS_IsException(numbers))
        return numbers;
    for (int job = 0; job < PH_FS_JOB_COUNT; job++)
        JS_SetPropertyStr(ctx, numbers, jobs[job].name, JS_NewInt32(ctx, job));
    JSValue object = ph_js_object(ctx, exports, PH_COUNT(exports));
    if (JS_IsException(object)) {
        JS_FreeValue(ctx, numbers);
        return object;
    }
    JS_SetPropertyStr(ctx, object, "jobs", numbers);
    JS_SetPropertyStr(ctx, object, "simulated",
                      JS_NewBool(ctx, ph_js_of(ctx)->loop->world->simulated));
    return object;
}
