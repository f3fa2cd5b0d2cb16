/* native:process_identity, as native.d.ts describes it. */
#include <errno.h>
#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <unistd.h>

#include "js/host/host.h"

enum { ENTRY_SIZE = 256 << 10 };
enum change { UID, EUID, GID, EGID };

static JSValue id_named(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                        int is_user)
{
    (void)self, (void)argc;
    const char *name = JS_ToCString(ctx, argv[0]);
    char *texts = name ? js_malloc(ctx, ENTRY_SIZE) : NULL;
    struct passwd user_entry, *user = NULL;
    struct group group_entry, *group = NULL;
    if (texts && is_user)
        getpwnam_r(name, &user_entry, texts, ENTRY_SIZE, &user);
    else if (texts)
        getgrnam_r(name, &group_entry, texts, ENTRY_SIZE, &group);
    JSValue id = user    ? JS_NewUint32(ctx, user->pw_uid)
                 : group ? JS_NewUint32(ctx, group->gr_gid)
                 : texts ? JS_UNDEFINED
                         : JS_EXCEPTION;
    js_free(ctx, texts);
    JS_FreeCString(ctx, name);
    return id;
}

/* A simulated run shares its scratch folder with the command that started it. */
static bool is_allowed(JSContext *ctx)
{
    errno = EPERM;
    return !ph_js_of(ctx)->loop->world->simulated;
}

static JSValue set_id(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int change)
{
    (void)self, (void)argc;
    static const char calls[][8] = {"setuid", "seteuid", "setgid", "setegid"};
    uint32_t id;
    if (JS_ToUint32(ctx, &id, argv[0]) < 0)
        return JS_EXCEPTION;
    int status = !is_allowed(ctx) ? -1
                 : change == UID  ? setuid(id)
                 : change == EUID ? seteuid(id)
                 : change == GID  ? setgid(id)
                                  : setegid(id);
    return status < 0 ? ph_js_throw_errno(ctx, -errno, calls[change], NULL) : JS_UNDEFINED;
}

static JSValue get_groups(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    gid_t *groups = js_malloc(ctx, NGROUPS_MAX * sizeof(gid_t));
    if (!groups)
        return JS_EXCEPTION;
    int count = getgroups(NGROUPS_MAX, groups);
    JSValue bytes = count < 0 ? ph_js_throw_errno(ctx, -errno, "getgroups", NULL)
                              : ph_js_new_bytes(ctx, groups, (size_t)count * sizeof(gid_t));
    js_free(ctx, groups);
    return bytes;
}

static JSValue set_groups(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const void *groups = ph_js_bytes(ctx, argv[0], &size);
    if (!groups)
        return JS_EXCEPTION;
    return is_allowed(ctx) && setgroups(size / sizeof(gid_t), groups) == 0
               ? JS_UNDEFINED
               : ph_js_throw_errno(ctx, -errno, "setgroups", NULL);
}

static JSValue init_groups(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    uint32_t id = 0, group;
    bool numbered = JS_IsNumber(argv[0]);
    if (JS_ToUint32(ctx, &group, argv[1]) < 0 || (numbered && JS_ToUint32(ctx, &id, argv[0]) < 0))
        return JS_EXCEPTION;
    const char *name = JS_ToCString(ctx, argv[0]);
    if (!name)
        return JS_EXCEPTION;
    const struct passwd *user = numbered ? getpwuid(id) : NULL; /* only the main thread gets here */
    JSValue result = numbered && !user ? JS_FALSE
                     : is_allowed(ctx) && initgroups(user ? user->pw_name : name, group) == 0
                         ? JS_TRUE
                         : ph_js_throw_errno(ctx, -errno, "initgroups", NULL);
    JS_FreeCString(ctx, name);
    return result;
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_MAGIC_DEF("userNamed", 1, id_named, true),
    JS_CFUNC_MAGIC_DEF("groupNamed", 1, id_named, false),
    JS_CFUNC_MAGIC_DEF("setuid", 1, set_id, UID),
    JS_CFUNC_MAGIC_DEF("seteuid", 1, set_id, EUID),
    JS_CFUNC_MAGIC_DEF("setgid", 1, set_id, GID),
    JS_CFUNC_MAGIC_DEF("setegid", 1, set_id, EGID),
    JS_CFUNC_DEF("getGroups", 0, get_groups),
    JS_CFUNC_DEF("setGroups", 1, set_groups),
    JS_CFUNC_DEF("initGroups", 2, init_groups),
};

PH_JS_NATIVE(process_identity)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
