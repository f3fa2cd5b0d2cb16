/* native:os, as native.d.ts describes it. */
#include <arpa/inet.h>
#include <errno.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <pwd.h>
#include <sched.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "js/host/host.h"

enum { PASSWD_ROOM = 16384 };

/* The texts, which end with NULL, and then the numbers. */
static JSValue new_row(JSContext *ctx, const char *const *texts, size_t count,
                       const double *numbers)
{
    JSValue row = JS_NewArray(ctx);
    uint32_t at = 0;
    for (; texts[at]; at++)
        JS_DefinePropertyValueUint32(ctx, row, at, JS_NewString(ctx, texts[at]), JS_PROP_C_W_E);
    for (size_t i = 0; i < count; i++)
        JS_DefinePropertyValueUint32(ctx, row, at++, JS_NewFloat64(ctx, numbers[i]), JS_PROP_C_W_E);
    return row;
}

static JSValue names(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct utsname is;
    if (uname(&is) < 0)
        return ph_js_throw_errno(ctx, -errno, "uname", NULL);
    const char *texts[] = {is.sysname, is.nodename, is.release, is.version, is.machine, NULL};
    return new_row(ctx, texts, 0, NULL);
}

static JSValue figures(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct sysinfo info;
    if (sysinfo(&info) < 0)
        return ph_js_throw_errno(ctx, -errno, "sysinfo", NULL);
    double numbers[5] = {(double)info.uptime, (double)info.totalram * info.mem_unit};
    for (int i = 0; i < 3; i++)
        numbers[2 + i] = (double)info.loads[i] / (1 << SI_LOAD_SHIFT);
    return new_row(ctx, (const char *[]){NULL}, PH_COUNT(numbers), numbers);
}

static JSValue parallelism(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    cpu_set_t set;
    return JS_NewInt32(ctx,
                       sched_getaffinity(0, sizeof(set), &set) ? get_nprocs() : CPU_COUNT(&set));
}

static JSValue user(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    char room[PASSWD_ROOM];
    struct passwd entry, *found;
    int error = getpwuid_r(geteuid(), &entry, room, sizeof(room), &found);
    if (!found)
        return ph_js_throw_errno(ctx, error ? -error : -ENOENT, "getpwuid_r", NULL);
    return new_row(ctx, (const char *[]){entry.pw_name, entry.pw_dir, entry.pw_shell, NULL}, 2,
                   (double[]){entry.pw_uid, entry.pw_gid});
}

/* Empty for what is neither an IP address nor a hardware one. */
static void spell(char text[INET6_ADDRSTRLEN], const struct sockaddr *address)
{
    int family = address ? address->sa_family : AF_UNSPEC;
    text[0] = '\0';
    if (family == AF_INET) {
        inet_ntop(family, &((const struct sockaddr_in *)address)->sin_addr, text, INET6_ADDRSTRLEN);
    } else if (family == AF_INET6) {
        inet_ntop(family, &((const struct sockaddr_in6 *)address)->sin6_addr, text,
                  INET6_ADDRSTRLEN);
    } else if (family == AF_PACKET) {
        const uint8_t *mac = ((const struct sockaddr_ll *)address)->sll_addr;
        snprintf(text, INET6_ADDRSTRLEN, "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2],
                 mac[3], mac[4], mac[5]);
    }
}

static JSValue addresses(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc, (void)argv;
    struct ifaddrs *all;
    if (getifaddrs(&all) < 0)
        return ph_js_throw_errno(ctx, -errno, "getifaddrs", NULL);
    JSValue rows = JS_NewArray(ctx);
    uint32_t count = 0;
    for (const struct ifaddrs *one = all; one; one = one->ifa_next) {
        char address[INET6_ADDRSTRLEN], netmask[INET6_ADDRSTRLEN];
        if (!one->ifa_addr || !(one->ifa_flags & IFF_UP) || !(one->ifa_flags & IFF_RUNNING))
            continue;
        spell(address, one->ifa_addr);
        spell(netmask, one->ifa_netmask);
        double scope = one->ifa_addr->sa_family == AF_INET6
                           ? ((const struct sockaddr_in6 *)one->ifa_addr)->sin6_scope_id
                           : 0;
        JSValue row = new_row(ctx, (const char *[]){one->ifa_name, address, netmask, NULL}, 2,
                              (double[]){one->ifa_flags & IFF_LOOPBACK, scope});
        JS_DefinePropertyValueUint32(ctx, rows, count++, row, JS_PROP_C_W_E);
    }
    freeifaddrs(all);
    return rows;
}

static JSValue priority(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    int32_t pid, value;
    if (JS_ToInt32(ctx, &pid, argv[0]) < 0 || JS_ToInt32(ctx, &value, argv[1]) < 0)
        return JS_EXCEPTION;
    bool sets = !JS_IsUndefined(argv[1]), simulated = ph_js_of(ctx)->loop->world->simulated;
    pid = simulated && pid == PH_SIMULATED_PID ? 0 : pid;
    /* A simulated run may change only itself. */
    if (sets && simulated && pid)
        return ph_js_throw_errno(ctx, -EPERM, "setpriority", NULL);
    if (sets && setpriority(PRIO_PROCESS, (id_t)pid, value) < 0)
        return ph_js_throw_errno(ctx, -errno, "setpriority", NULL);
    errno = 0;
    value = getpriority(PRIO_PROCESS, (id_t)pid);
    return errno ? ph_js_throw_errno(ctx, -errno, "getpriority", NULL) : JS_NewInt32(ctx, value);
}

static const JSCFunctionListEntry exports[] = {
    JS_CFUNC_DEF("names", 0, names),
    JS_CFUNC_DEF("figures", 0, figures),
    JS_CFUNC_DEF("parallelism", 0, parallelism),
    JS_CFUNC_DEF("user", 0, user),
    JS_CFUNC_DEF("addresses", 0, addresses),
    JS_CFUNC_DEF("priority", 2, priority),
};

PH_JS_NATIVE(os)
{
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
