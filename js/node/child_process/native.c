/* native:child_process, as native.d.ts describes it. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "js/host/host.h"
#include "process/run.h"

/* What execvp() searches in an environment with no PATH. */
#define USUAL_PATH "/usr/bin:/bin"

/* ---- Commands ---- */

enum text { FILE_NAME, ARGUMENTS, ENVIRONMENT, FOLDER, TEXTS };

struct command {
    struct ph_process_options options;
    struct ph_credentials credentials;
    const char *texts[TEXTS];
    size_t sizes[TEXTS];
    char **lists;
    int fds[PH_MAX_CHILD_FDS];
};

static bool read_int(JSContext *ctx, JSValue value, int32_t *number)
{
    bool read = !JS_IsException(value) && JS_ToInt32(ctx, number, value) == 0;
    JS_FreeValue(ctx, value);
    return read;
}

/* Lists the words of a text in which each ends with a NUL, unless `list` is NULL. Counts the NULL.
 */
static size_t split(const struct command *command, enum text text, char **list)
{
    size_t count = 0;
    const char *at = command->texts[text];
    for (const char *end = at + command->sizes[text]; at < end; at += strlen(at) + 1, count++)
        if (list)
            list[count] = (char *)at;
    return count + 1;
}

static bool read_texts(JSContext *ctx, JSValueConst object, struct command *command)
{
    static const char names[TEXTS][8] = {"file", "args", "env", "cwd"};
    for (int i = 0; i < TEXTS; i++) {
        JSValue value = JS_GetPropertyStr(ctx, object, names[i]);
        if (JS_IsString(value))
            command->texts[i] = JS_ToCStringLen(ctx, &command->sizes[i], value);
        else if (!JS_IsException(value))
            ph_js_throw_type(ctx, names[i], "string", value);
        JS_FreeValue(ctx, value);
        if (!command->texts[i])
            return false;
    }
    size_t words = split(command, ARGUMENTS, NULL);
    command->lists = js_calloc(ctx, words + split(command, ENVIRONMENT, NULL), sizeof(char *));
    if (!command->lists)
        return false;
    split(command, ARGUMENTS, command->lists);
    split(command, ENVIRONMENT, command->lists + words);
    command->options = (struct ph_process_options){
        .program = command->texts[FILE_NAME],
        .search = USUAL_PATH,
        .folder = command->sizes[FOLDER] ? command->texts[FOLDER] : NULL,
        .argv = command->lists,
        .envp = command->lists + words,
        .fds = command->fds,
    };
    for (char *const *variable = command->options.envp; *variable; variable++)
        if (strncmp(*variable, "PATH=", strlen("PATH=")) == 0)
            command->options.search = *variable + strlen("PATH=");
    return true;
}

/* Returns false if it threw. Either way, free_command() follows. */
static bool read_command(JSContext *ctx, JSValueConst object, struct command *command)
{
    int32_t uid, gid, detached, count;
    *command = (struct command){0};
    if (!read_texts(ctx, object, command) ||
        !read_int(ctx, JS_GetPropertyStr(ctx, object, "uid"), &uid) ||
        !read_int(ctx, JS_GetPropertyStr(ctx, object, "gid"), &gid) ||
        !read_int(ctx, JS_GetPropertyStr(ctx, object, "detached"), &detached))
        return false;
    command->credentials = (struct ph_credentials){.uid = (uid_t)uid, .gid = (gid_t)gid};
    command->options.credentials = uid == -1 && gid == -1 ? NULL : &command->credentials;
    command->options.group = detached ? PH_GROUP_SESSION : PH_GROUP_SHARED;

    JSValue streams = JS_GetPropertyStr(ctx, object, "streams");
    bool read = !JS_IsException(streams) &&
                read_int(ctx, JS_GetPropertyStr(ctx, streams, "length"), &count);
    if (read && (count < 0 || count > PH_MAX_CHILD_FDS)) {
        JS_ThrowRangeError(ctx, "A child process has at most %d streams", PH_MAX_CHILD_FDS);
        read = false;
    }
    for (int i = 0; read && i < count; i++)
        read = read_int(ctx, JS_GetPropertyUint32(ctx, streams, (uint32_t)i), &command->fds[i]);
    command->options.fd_count = read ? count : 0;
    JS_FreeValue(ctx, streams);
    return read;
}

static void free_command(JSContext *ctx, struct command *command)
{
    for (int i = 0; i < TEXTS; i++)
        JS_FreeCString(ctx, command->texts[i]);
    js_free(ctx, command->lists);
}

/* The exit code, or a signal's number below zero. */
static JSValue ending_of(JSContext *ctx, int status)
{
    return JS_NewInt32(ctx, WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status));
}

static void define(JSContext *ctx, JSValueConst object, const char *name, JSValue value)
{
    JS_DefinePropertyValueStr(ctx, object, name, value, JS_PROP_C_W_E);
}

/* ---- A child that runs beside the script ---- */

struct child {
    struct ph_process process;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue object, exited;
};

static JSClassID class_id;

static void release(struct ph_js *js, struct ph_js_resource *resource)
{
    struct child *child = PH_CONTAINER(resource, struct child, resource);
    ph_process_abandon(&child->process);
    JS_SetOpaque(child->object, NULL);
    JS_FreeValue(js->ctx, child->object);
    JS_FreeValue(js->ctx, child->exited);
    js_free(js->ctx, child);
}

static void on_child_exit(struct ph_process *process)
{
    struct child *child = PH_CONTAINER(process, struct child, process);
    JSValue ending = ending_of(child->js->ctx, process->wait_status);
    ph_js_unhold(&child->resource);
    ph_js_call(child->js, child->exited, JS_UNDEFINED, 1, &ending);
    release(child->js, &child->resource);
}

static JSValue start(JSContext *ctx, const struct command *command, JSValueConst exited)
{
    JSValue object = JS_NewObjectClass(ctx, (int)class_id), array = JS_NewArray(ctx);
    struct child *child =
        JS_IsException(object) || JS_IsException(array) ? NULL : js_mallocz(ctx, sizeof(*child));
    if (!child) {
        JS_FreeValue(ctx, object);
        JS_FreeValue(ctx, array);
        return JS_EXCEPTION;
    }
    int ends[PH_MAX_CHILD_FDS];
    child->process.on_exit = on_child_exit;
    child->js = ph_js_of(ctx);
    int error = ph_process_spawn_piped(child->js->loop, &child->process, &command->options, ends);
    for (int i = 0; i < command->options.fd_count; i++)
        JS_DefinePropertyValueUint32(ctx, array, (uint32_t)i, JS_NewInt32(ctx, ends[i]),
                                     JS_PROP_C_W_E);
    define(ctx, object, "ends", array);
    define(ctx, object, "pid", JS_NewInt32(ctx, error ? error : child->process.pid));
    if (error) {
        js_free(ctx, child);
        return object;
    }
    child->object = JS_DupValue(ctx, object);
    child->exited = ph_js_in_context(ctx, exited);
    JS_SetOpaque(object, child);
    ph_js_hold(child->js, &child->resource, release);
    return object;
}

static JSValue spawn(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct command command;
    JSValue object =
        read_command(ctx, argv[0], &command) ? start(ctx, &command, argv[1]) : JS_EXCEPTION;
    free_command(ctx, &command);
    return object;
}

static JSValue kill_child(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    int32_t number;
    if (JS_ToInt32(ctx, &number, argv[0]) < 0)
        return JS_EXCEPTION;
    struct child *child = JS_GetOpaque(self, class_id);
    return JS_NewInt32(ctx, child ? ph_process_kill(&child->process, number) : -ESRCH);
}

static JSValue ref_child(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc;
    struct child *child = JS_GetOpaque(self, class_id);
    if (child && child->process.pid)
        (JS_ToBool(ctx, argv[0]) ? ph_ref : ph_unref)(child->js->loop, &child->process.watch.task);
    return JS_UNDEFINED;
}

/* ---- A child that the script waits for ---- */

/* A trace gets no arguments, as they may hold secrets. */
static int run_observed(struct ph_js *js, const struct command *command, struct ph_process_run *run)
{
    if (js->inspector)
        js->inspector->child(js, false, command->options.program);
    int error = ph_process_run(js->loop->world, &command->options, run);
    if (js->inspector) {
        char ending[32];
        bool killed = WIFSIGNALED(run->wait_status);
        snprintf(ending, sizeof(ending), "%s %d", killed ? "signal" : "exit status",
                 killed ? WTERMSIG(run->wait_status) : WEXITSTATUS(run->wait_status));
        js->inspector->child(js, true, run->pid ? ending : "it did not start");
    }
    return error;
}

static JSValue run_to_end(JSContext *ctx, const struct command *command, JSValueConst *argv)
{
    struct ph_process_run run = {0};
    double timeout, max_output;
    if (JS_ToFloat64(ctx, &timeout, argv[2]) < 0 || JS_ToFloat64(ctx, &max_output, argv[3]) < 0 ||
        JS_ToInt32(ctx, &run.stop_signal, argv[4]) < 0)
        return JS_EXCEPTION;
    run.timeout = timeout > 0 && timeout < 1e12 ? (uint64_t)timeout * PH_MS : 0;
    run.max_output = max_output >= 0 && max_output < INT32_MAX ? (size_t)max_output : INT32_MAX;

    struct ph_run_stream input = {0};
    size_t count = (size_t)command->options.fd_count;
    if ((!JS_IsUndefined(argv[1]) &&
         !(input.input = ph_js_bytes(ctx, argv[1], &input.input_size))) ||
        !(run.streams = js_calloc(ctx, count + 1, sizeof(*run.streams))))
        return JS_EXCEPTION;
    run.streams[STDIN_FILENO] = input;
    int error = run_observed(ph_js_of(ctx), command, &run);

    JSValue result = JS_NewArray(ctx);
    for (size_t i = 0; i < count; i++) {
        struct ph_buffer *output = &run.streams[i].output;
        JSValue bytes = JS_NewArrayBufferCopy(ctx, (uint8_t *)output->bytes, output->size);
        ph_buffer_free(output);
        if (JS_IsException(bytes) ||
            JS_DefinePropertyValueUint32(ctx, result, (uint32_t)i, bytes, JS_PROP_C_W_E) < 0) {
            JS_FreeValue(ctx, result);
            result = JS_EXCEPTION;
        }
    }
    js_free(ctx, run.streams);
    if (!JS_IsException(result)) {
        define(ctx, result, "errno", JS_NewInt32(ctx, error));
        define(ctx, result, "pid", JS_NewInt32(ctx, run.pid));
        define(ctx, result, "ending", ending_of(ctx, run.wait_status));
    }
    return result;
}

static JSValue run_child(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    struct command command;
    JSValue result =
        read_command(ctx, argv[0], &command) ? run_to_end(ctx, &command, argv) : JS_EXCEPTION;
    free_command(ctx, &command);
    return result;
}

PH_JS_NATIVE(child_process)
{
    static const JSClassDef definition = {.class_name = "Process"};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_DEF("kill", 1, kill_child),
        JS_CFUNC_DEF("ref", 1, ref_child),
    };
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_DEF("spawn", 2, spawn),
        JS_CFUNC_DEF("run", 5, run_child),
        JS_PROP_INT32_DEF("IGNORE", PH_STREAM_IGNORE, 0),
        JS_PROP_INT32_DEF("PIPE", PH_STREAM_PIPE, 0),
    };
    /* A parent may have left this ignored, and the kernel would then drop each child's status. */
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
    return ph_js_class(ctx, &class_id, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
