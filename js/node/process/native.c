/* native:process, as native.d.ts describes it. */
#include <errno.h>
#include <gnu/libc-version.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/terminal.h"
#include "js/engine/touches.h"
#include "js/host/host.h"
#include "js/host/text.h"
#include "loop/files.h"

#if defined(__x86_64__)
#define ARCH "x64"
#elif defined(__aarch64__)
#define ARCH "arm64"
#elif defined(__arm__)
#define ARCH "arm"
#elif defined(__i386__)
#define ARCH "ia32"
#elif defined(__riscv)
#define ARCH "riscv64"
#else
#define ARCH "unknown"
#endif

static JSValue number_array(JSContext *ctx, const int64_t *numbers, size_t count)
{
    JSValue array = JS_NewArray(ctx);
    for (uint32_t i = 0; i < count && !JS_IsException(array); i++)
        JS_DefinePropertyValueUint32(ctx, array, i, JS_NewInt64(ctx, numbers[i]), JS_PROP_C_W_E);
    return array;
}

static const struct ph_world *world_of(JSContext *ctx)
{
    return ph_js_of(ctx)->loop->world;
}

static JSValue ids(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    bool simulated = world_of(ctx)->simulated;
    const int64_t numbers[] = {simulated ? PH_SIMULATED_PID : getpid(),
                               simulated ? PH_SIMULATED_PID - 1 : getppid(),
                               getuid(),
                               geteuid(),
                               getgid(),
                               getegid()};
    return number_array(ctx, numbers, PH_COUNT(numbers));
}

static JSValue monotonic(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int whole)
{
    (void)self, (void)argc, (void)argv;
    uint64_t now = ph_loop_now(ph_js_of(ctx)->loop);
    const int64_t parts[] = {(int64_t)(now / PH_SECOND), (int64_t)(now % PH_SECOND)};
    return whole ? JS_NewBigUint64(ctx, now) : number_array(ctx, parts, PH_COUNT(parts));
}

static JSValue variable(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *name = JS_ToCString(ctx, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    const char *value = getenv(name);
    JS_FreeCString(ctx, name);
    return value ? JS_NewString(ctx, value) : JS_UNDEFINED;
}

static JSValue environment(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    JSValue array = JS_NewArray(ctx);
    for (uint32_t i = 0; environ && environ[i] && !JS_IsException(array); i++)
        JS_DefinePropertyValueUint32(
            ctx, array, i, ph_js_new_utf8(ctx, (const uint8_t *)environ[i], strlen(environ[i])),
            JS_PROP_C_W_E);
    return array;
}

static JSValue set_time_zone(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *name = NULL;
    if (!JS_IsUndefined(argv[0]) && !(name = JS_ToCString(ctx, argv[0])))
        return JS_EXCEPTION;
    int status = name ? setenv("TZ", name, true) : unsetenv("TZ");
    JS_FreeCString(ctx, name);
    tzset();
    return status == 0 ? JS_UNDEFINED : JS_ThrowOutOfMemory(ctx);
}

static JSValue get_folder(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ph_file_op op = {.verb = PH_FILE_REALPATH, .path = "."};
    int64_t size = ph_file(world_of(ctx), &op);
    JSValue path =
        size < 0 ? ph_js_throw_errno(ctx, (int)size, "uv_cwd", NULL) : JS_NewString(ctx, op.output);
    free(op.output);
    return path;
}

static JSValue set_folder(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    const char *path = JS_ToCString(ctx, argv[0]);
    if (!path)
        return JS_EXCEPTION;
    int error = (int)ph_file(world_of(ctx), &(struct ph_file_op){PH_FILE_CHDIR, .path = path});
    JSValue result = error ? ph_js_throw_errno(ctx, error, "chdir", path) : JS_UNDEFINED;
    JS_FreeCString(ctx, path);
    return result;
}

static JSValue send_signal(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t pid, number;
    if (JS_ToInt32(ctx, &pid, argv[0]) < 0 || JS_ToInt32(ctx, &number, argv[1]) < 0)
        return JS_EXCEPTION;
    const struct ph_world *world = world_of(ctx);
    return JS_NewInt32(ctx, world->signal(world, pid, number));
}

static JSValue signal_name(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t number;
    if (JS_ToInt32(ctx, &number, argv[0]) < 0)
        return JS_EXCEPTION;
    const char *name = sigabbrev_np(number);
    return name ? JS_NewString(ctx, name) : JS_UNDEFINED;
}

static JSValue change_umask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    /* It can be read only by setting it, and meanwhile the strictest mask is the safest. */
    uint32_t mask = ACCESSPERMS;
    if (!JS_IsUndefined(argv[0]) && JS_ToUint32(ctx, &mask, argv[0]) < 0)
        return JS_EXCEPTION;
    mode_t former = umask(mask);
    if (JS_IsUndefined(argv[0]))
        umask(former);
    return JS_NewUint32(ctx, former);
}

static JSValue abort_process(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)ctx, (void)self, (void)argc, (void)argv;
    abort();
}

static int64_t microseconds(struct timeval time)
{
    return time.tv_sec * INT64_C(1000000) + time.tv_usec;
}

static JSValue resource_usage(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    int64_t user = microseconds(usage.ru_utime), kernel = microseconds(usage.ru_stime);
    const int64_t numbers[] = {
        user,
        kernel,
        usage.ru_maxrss,
        usage.ru_ixrss,
        usage.ru_idrss,
        usage.ru_isrss,
        usage.ru_minflt,
        usage.ru_majflt,
        usage.ru_nswap,
        usage.ru_inblock,
        usage.ru_oublock,
        usage.ru_msgsnd,
        usage.ru_msgrcv,
        usage.ru_nsignals,
        usage.ru_nvcsw,
        usage.ru_nivcsw,
    };
    return number_array(ctx, numbers, PH_COUNT(numbers));
}

static JSValue heap_usage(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(JS_GetRuntime(ctx), &usage);
    const int64_t numbers[] = {usage.malloc_size, usage.memory_used_size, usage.binary_object_size};
    return number_array(ctx, numbers, PH_COUNT(numbers));
}

static JSValue glibc_version(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    return JS_NewString(ctx, gnu_get_libc_version());
}

static JSValue active_counts(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    const struct ph_loop *loop = ph_js_of(ctx)->loop;
    const struct ph_timer_store *store = &loop->timers.store;
    /* The counts show which other callbacks have run. */
    if (ph_touching)
        ph_touch_observer->unknown();
    int64_t timers = 0, immediates = (int64_t)loop->immediates;
    for (uint32_t i = 0; i < store->count; i++) {
        const struct ph_link *list = &store->heap[i].list->timers;
        for (struct ph_link *link = list->next; link != list; link = link->next)
            timers += ph_has_ref(PH_CONTAINER(link, struct ph_task, link));
    }
    int64_t others = (int64_t)loop->alive - timers - immediates;
    return number_array(ctx, (int64_t[]){timers, immediates, others > 0 ? others : 0}, 3);
}

static JSValue window_size(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t fd;
    if (JS_ToInt32(ctx, &fd, argv[0]) < 0)
        return JS_EXCEPTION;
    struct winsize size = {0};
    bool known = ioctl(fd, TIOCGWINSZ, &size) == 0;
    return number_array(ctx, (int64_t[]){size.ws_col, size.ws_row}, known ? 2 : 0);
}

static JSValue set_raw_mode(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    bool raw = JS_ToBool(ctx, argv[0]) && !ph_js_of(ctx)->loop->world->simulated;
    if (!raw)
        ph_terminal_restore();
    return JS_NewInt32(ctx, raw ? ph_terminal_make_raw() : 0);
}

static const JSCFunctionListEntry exports[] = {
    JS_PROP_STRING_DEF("platform", "linux", 0),
    JS_PROP_STRING_DEF("arch", ARCH, 0),
    JS_CFUNC_DEF("ids", 0, ids),
    JS_CFUNC_MAGIC_DEF("clock", 0, monotonic, false),
    JS_CFUNC_MAGIC_DEF("nanoseconds", 0, monotonic, true),
    JS_CFUNC_DEF("variable", 1, variable),
    JS_CFUNC_DEF("environment", 0, environment),
    JS_CFUNC_DEF("setTimeZone", 1, set_time_zone),
    JS_CFUNC_DEF("cwd", 0, get_folder),
    JS_CFUNC_DEF("chdir", 1, set_folder),
    JS_CFUNC_DEF("kill", 2, send_signal),
    JS_CFUNC_DEF("signalName", 1, signal_name),
    JS_CFUNC_DEF("umask", 1, change_umask),
    JS_CFUNC_DEF("abort", 0, abort_process),
    JS_CFUNC_DEF("resourceUsage", 0, resource_usage),
    JS_CFUNC_DEF("heapUsage", 0, heap_usage),
    JS_CFUNC_DEF("glibcVersion", 0, glibc_version),
    JS_CFUNC_DEF("activeCounts", 0, active_counts),
    JS_CFUNC_DEF("setRawMode", 1, set_raw_mode),
    JS_CFUNC_DEF("windowSize", 1, window_size),
};

PH_JS_NATIVE(process)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
