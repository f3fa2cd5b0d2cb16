/*
 * libphased: a six-phase event loop with nextTick and microtask drains.
 *
 * Threads.   A loop belongs to one thread. Only ph_wake_send() may be called
 *            from another.
 * Memory.    The caller allocates tasks, timers and handles. The loop borrows
 *            one while it is active, and never touches it after its stop call
 *            returns or once its last callback has begun. So anything may be
 *            stopped and freed from any callback, its own included.
 * Callbacks. None runs inside the call that asked for it.
 * Errors.    Functions that can fail return 0 or a negative errno value.
 * Fields.    Every field that a struct shows is public. PH_PRIVATE is room
 *            that only the library uses.
 */
#ifndef PHASED_H
#define PHASED_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PH_VERSION_MAJOR 0
#define PH_VERSION_MINOR 2
#define PH_VERSION_PATCH 0
#define PH_VERSION "0.2.0"

#ifndef PH_PRIVATE
#define PH_PRIVATE(name, words) uint64_t private_##name[words]
#endif

/* Times and delays are in nanoseconds. */
#define PH_MS UINT64_C(1000000)
#define PH_SECOND UINT64_C(1000000000)

/* ---- The loop ---- */

struct ph_loop;
struct ph_mode;

extern const struct ph_mode ph_mode_node;    /* Node 24 and 26 */
extern const struct ph_mode ph_mode_node10;  /* Node 10 */
extern const struct ph_mode ph_mode_browser; /* HTML, with Chromium's choices */

/* The mode called "node", "node10" or "browser", else NULL. */
const struct ph_mode *ph_mode_named(const char *name);
const char *ph_mode_name(const struct ph_mode *mode);

int ph_loop_new(const struct ph_mode *mode, struct ph_loop **loop);

/*
 * Waits for pool work that has begun, then drops all that is still active
 * without calling it. Not from one of the loop's callbacks.
 */
void ph_loop_free(struct ph_loop *loop);

enum ph_run {
    PH_RUN_ALL,    /* until nothing is alive, or ph_loop_stop() */
    PH_RUN_ONCE,   /* one iteration, which may sleep */
    PH_RUN_NOWAIT, /* one iteration, which never sleeps */
};

/*
 * Returns 1 if something is still alive and 0 if not; -EBUSY from one of the
 * loop's own callbacks; -ENOMEM if an interval could not be armed again.
 */
int ph_loop_run(struct ph_loop *loop, enum ph_run how);

/* Makes ph_loop_run() return when the current iteration ends. */
void ph_loop_stop(struct ph_loop *loop);

/* Whether a referenced task, timer, handle or request is active. */
bool ph_loop_alive(const struct ph_loop *loop);

/*
 * Before the loop or one of its pool threads sleeps, it watches for news for up
 * to 25 microseconds, which costs CPU time and saves latency. Pass false to
 * have them sleep at once.
 */
void ph_loop_set_spin(struct ph_loop *loop, bool enabled);

/* Reads the loop's monotonic clock. */
uint64_t ph_loop_now(struct ph_loop *loop);

/*
 * To drive this loop from another: wait until ph_loop_fd() is readable or
 * ph_loop_timeout() milliseconds have passed (-1: no limit), then run with
 * PH_RUN_NOWAIT. Ask for the timeout again before every wait.
 */
int ph_loop_fd(struct ph_loop *loop);
int ph_loop_timeout(struct ph_loop *loop);

/* ---- Tasks ---- */

typedef void (*ph_callback)(struct ph_loop *loop, void *data);

/* A callback and its place in a queue. Every timer and handle holds one. */
struct ph_task {
    PH_PRIVATE(task, 5);
};

void ph_task_init(struct ph_task *task, ph_callback callback, void *data);

/* Whether the task is queued, or its timer or handle is started. */
bool ph_task_active(const struct ph_task *task);

/* An unreferenced task runs as usual, but does not keep the loop alive. */
void ph_ref(struct ph_loop *loop, struct ph_task *task);
void ph_unref(struct ph_loop *loop, struct ph_task *task);
bool ph_has_ref(const struct ph_task *task);

/*
 * Each of these runs the task once. A task that is already queued keeps its
 * place. In browser mode a tick is a microtask and an immediate is a message.
 */
void ph_next_tick(struct ph_loop *loop, struct ph_task *task); /* next drain, first */
void ph_microtask(struct ph_loop *loop, struct ph_task *task); /* next drain, after ticks */
void ph_pending(struct ph_loop *loop, struct ph_task *task);   /* next pending phase */
void ph_immediate(struct ph_loop *loop, struct ph_task *task); /* next check phase */
void ph_close(struct ph_loop *loop, struct ph_task *task);     /* next close phase, last first */

/* Browser mode's task sources, highest priority first. */
enum ph_source {
    PH_SOURCE_INPUT,
    PH_SOURCE_BLOCKING,
    /* These five share one priority and run in the order of posting. */
    PH_SOURCE_TIMER,
    PH_SOURCE_MESSAGE,
    PH_SOURCE_NETWORK,
    PH_SOURCE_DOM,
    PH_SOURCE_VISIBLE,
    PH_SOURCE_BACKGROUND,
    PH_SOURCE_IDLE,  /* when nothing else is ready */
    PH_SOURCE_FRAME, /* at the next 60 Hz rendering opportunity */
};

/* Runs the task once: from `source` in browser mode, else in the next poll phase. */
void ph_post(struct ph_loop *loop, struct ph_task *task, enum ph_source source);

/* Each of these runs the task in every iteration. An idle task keeps poll from sleeping. */
void ph_idle_start(struct ph_loop *loop, struct ph_task *task);    /* before prepare */
void ph_prepare_start(struct ph_loop *loop, struct ph_task *task); /* just before poll */
void ph_check_start(struct ph_loop *loop, struct ph_task *task);   /* after the immediates */

/* Undoes any of the calls above. Does nothing to a task that is not active. */
void ph_cancel(struct ph_loop *loop, struct ph_task *task);

/* ---- Timers ---- */

struct ph_timer {
    struct ph_task task; /* for ph_unref() and its kin */
    PH_PRIVATE(timer, 2);
};

void ph_timer_init(struct ph_timer *timer, ph_callback callback, void *data);

/*
 * Calls back once, or every `delay`, in the mode's order. The Node modes count
 * whole milliseconds, and at least one. Starting an active timer restarts it.
 *
 * O(1) and free of allocation while another timer has the same delay.
 * Returns 0, or -ENOMEM with the timer stopped.
 */
int ph_timer_start(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay);
int ph_timer_repeat(struct ph_loop *loop, struct ph_timer *timer, uint64_t delay);

/* Starts the timer again from now, with the delay that it last had. */
int ph_timer_restart(struct ph_loop *loop, struct ph_timer *timer);
void ph_timer_stop(struct ph_loop *loop, struct ph_timer *timer);

/* ---- Descriptors ---- */

enum { PH_READABLE = 1, PH_WRITABLE = 2 };

struct ph_watch {
    struct ph_task task; /* for ph_unref() and its kin */
    unsigned ready;      /* in the callback, the events that are ready */
    PH_PRIVATE(watch, 6);
};

/* Call this again for a new descriptor, even one with the same number. */
void ph_watch_init(struct ph_watch *watch, int fd, ph_callback callback, void *data);

/*
 * Calls back in each poll phase that finds one of `events` ready; a later call
 * replaces them. Stop the watch before closing its descriptor.
 * Returns 0, -EBADF or -EINVAL.
 */
int ph_watch_start(struct ph_loop *loop, struct ph_watch *watch, unsigned events);
void ph_watch_stop(struct ph_loop *loop, struct ph_watch *watch);

/* ---- Wake-ups from other threads ---- */

struct ph_wake {
    struct ph_task task; /* for ph_unref() and its kin */
    PH_PRIVATE(wake, 4);
};

/*
 * Poll visits wake-ups in the order in which they were started. One started
 * during a visit waits for the next, and goes ahead of those not yet visited.
 */
void ph_wake_start(struct ph_loop *loop, struct ph_wake *wake, ph_callback callback, void *data);

/*
 * Safe from any thread and from a signal handler. Several sends may give one
 * callback. That callback may stop and free `wake`, and the loop may then be
 * freed, even before this call has returned; no other send may be under way.
 */
void ph_wake_send(struct ph_wake *wake);
void ph_wake_stop(struct ph_loop *loop, struct ph_wake *wake);

/* ---- Signals ---- */

struct ph_signal {
    struct ph_wake wake; /* wake.task, for ph_unref() and its kin */
    PH_PRIVATE(signal, 1);
};

/*
 * Takes over a signal for the whole process until ph_signal_stop() restores
 * its former action. Returns 0, -EINVAL, or -EBUSY if it is already taken.
 */
int ph_signal_start(struct ph_loop *loop, struct ph_signal *handle, int number,
                    ph_callback callback, void *data);
void ph_signal_stop(struct ph_loop *loop, struct ph_signal *handle);

/* ---- The work pool ---- */

struct ph_work {
    struct ph_task task; /* for ph_unref() and its kin */
    PH_PRIVATE(work, 3);
    const char *name; /* a label for traces, such as "stat", or NULL */
    PH_PRIVATE(work_status, 2);
};

/*
 * Calls `run` on one of the loop's four threads, then `done` in a poll phase.
 * The loop borrows `work` until `done` begins. Returns 0, -ENOMEM or -EAGAIN.
 */
int ph_work_submit(struct ph_loop *loop, struct ph_work *work, void (*run)(void *data),
                   ph_callback done, void *data);

/* The same, with a `name` that outlives the work. */
int ph_work_submit_named(struct ph_loop *loop, struct ph_work *work, const char *name,
                         void (*run)(void *data), ph_callback done, void *data);

/* Returns 0 if neither function will be called, or -EBUSY if both are or will be. */
int ph_work_cancel(struct ph_loop *loop, struct ph_work *work);

/* ---- HTTP ---- */

struct ph_http;

struct ph_http_header {
    const char *name, *value;
};

enum ph_http_redirect {
    PH_HTTP_FOLLOW,         /* up to 20 hops; credentials stay with their origin */
    PH_HTTP_MANUAL,         /* a redirect is the response */
    PH_HTTP_REFUSE,         /* a redirect is an error */
    PH_HTTP_FOLLOW_GUARDED, /* as FOLLOW, but any header that could be a secret stays too */
};

/* Zeroed fields mean their defaults. Everything is copied by ph_http_start(). */
struct ph_http_request {
    const char *url;    /* http: or https: */
    const char *method; /* GET */
    const struct ph_http_header *headers;
    size_t header_count;
    const void *body;
    size_t body_size;
    uint64_t timeout; /* for the whole exchange; none */
    enum ph_http_redirect redirect;
    bool want_certificate; /* fills in certificate_expiry */
    bool streams_body;     /* the body comes through ph_http_write() */
    bool fresh_connection; /* each hop has a connection and a TLS session of its own */
    bool keep_cookies;     /* a redirect's cookies go to the later hops that they are for */
    uint64_t idle_timeout; /* how long the peer may be silent; for ever */
    const char
        *abstract_socket; /* a Unix socket's abstract name, to use for any host; not copied */
    /* Paths of PEM files, which are read for each connection. */
    const char *ca_file;   /* the only authorities to trust; the system's */
    const char *cert_file; /* a client certificate, for the URL's own host and port; none */
    const char *key_file;  /* its key, with no passphrase; in cert_file */
};

/* Valid during the on_response callback. */
struct ph_http_response {
    int status;
    const char *status_text;
    const char *url; /* after redirects */
    bool redirected;
    const struct ph_http_header *headers;
    size_t header_count;
    /* Of the first certificate to expire, in every hop's chain. 0 and NULL if not asked for or not
     * TLS. */
    int64_t certificate_expiry; /* Unix time */
    const char *certificate_subject;
};

/* All run in the poll phase. All but on_end may be NULL. */
struct ph_http_callbacks {
    void (*on_response)(void *data, const struct ph_http_response *response);
    void (*on_data)(void *data, const char *bytes, size_t size); /* decompressed */
    /*
     * Always last, and the request is gone: 0, or a negative errno and its
     * reason. docs/fetch.md lists the errors.
     */
    void (*on_end)(void *data, int error, const char *reason);
    void (*on_drain)(void *data); /* all that ph_http_write() was given is on its way */
};

/*
 * A request that is not idempotent reaches the server once at most.
 *
 * Opens libcurl on first use. Returns 0, -ENOMEM, -EINVAL for a bad URL, method
 * or header, -EPROTONOSUPPORT for another scheme, or -ELIBACC without libcurl.
 */
int ph_http_start(struct ph_loop *loop, const struct ph_http_request *request,
                  const struct ph_http_callbacks *callbacks, void *data, struct ph_http **http);

/*
 * Copies the next part of a streamed body; a size of 0 ends it. Wait for
 * on_drain between parts. Returns 0, -ENOMEM, -EINVAL without streams_body, or
 * -EPIPE once the body or the exchange has ended.
 */
int ph_http_write(struct ph_http *http, const void *bytes, size_t size);

/*
 * While paused, only on_drain is called, the peer is made to wait, and the
 * request does not keep the loop alive.
 */
void ph_http_pause(struct ph_http *http);
void ph_http_resume(struct ph_http *http);

/* Ends the request with no further callback. Not during or after on_end. */
void ph_http_cancel(struct ph_http *http);

/* ---- Byte streams: TCP, Unix sockets and pipes ---- */

enum ph_family { PH_ANY_FAMILY = 0, PH_UNIX = 1, PH_IPV4 = 4, PH_IPV6 = 6 };

struct ph_address {
    enum ph_family family;
    uint16_t port;
    /* Numeric, such as "127.0.0.1" or "::1"; or a path; or a NUL and then an abstract name. */
    char host[108];
};

struct ph_listener {
    struct ph_address address; /* with the port that it got */
    PH_PRIVATE(listener, 23);
};

enum { PH_LISTEN_IPV6_ONLY = 1, PH_LISTEN_REUSE_PORT = 2 };

/*
 * Port 0 picks a free one. Each poll phase accepts one connection, and passes
 * its descriptor, for ph_tcp_open() or close(), or else a negative errno.
 * Returns 0, or an error such as -EADDRINUSE.
 */
int ph_listener_start(struct ph_loop *loop, struct ph_listener *listener,
                      const struct ph_address *address, int backlog, unsigned flags,
                      void (*on_connection)(void *data, int fd), void *data);
void ph_listener_ref(struct ph_listener *listener, bool referenced);

/* Closes it at once, and removes the path of a Unix socket. */
void ph_listener_stop(struct ph_listener *listener);

/* Each `error` is 0 or a negative errno. Any may be NULL, but ph_tcp_resume() needs on_data. */
struct ph_tcp_callbacks {
    void (*on_connect)(void *data, int error);                   /* poll or pending phase */
    void (*on_data)(void *data, const char *bytes, size_t size); /* poll phase; not kept */
    void (*on_end)(void *data, int error);      /* poll phase; nothing more will arrive */
    void (*on_shutdown)(void *data, int error); /* pending phase; in node10, maybe poll */
    void (*on_close)(void *data);               /* close phase; always last */
};

/* A byte stream: a TCP connection, a Unix socket or one end of a pipe. */
struct ph_tcp {
    PH_PRIVATE(tcp, 21);
    size_t queued; /* bytes that the kernel has yet to take */
    PH_PRIVATE(tcp_tasks, 16);
};

struct ph_write {
    PH_PRIVATE(write, 12);
};

/*
 * Takes over a connected, non-blocking socket; or pass -1 and call ph_tcp_connect().
 * It starts paused. The loop borrows `tcp` and `callbacks` until on_close or ph_tcp_drop().
 */
void ph_tcp_open(struct ph_loop *loop, struct ph_tcp *tcp, int fd,
                 const struct ph_tcp_callbacks *callbacks, void *data);

/*
 * The same for one end of a non-blocking pipe. Shutting it down closes its
 * descriptor, so that the reader sees the end. It has no addresses or options.
 */
void ph_pipe_open(struct ph_loop *loop, struct ph_tcp *pipe, int fd,
                  const struct ph_tcp_callbacks *callbacks, void *data);

/*
 * `from` may be NULL. Returns 0 and calls on_connect later, or returns an error
 * of this machine's, such as -EINVAL or -EMFILE. Writes may follow at once.
 */
int ph_tcp_connect(struct ph_tcp *tcp, const struct ph_address *to, const struct ph_address *from);

/* Starts and stops on_data. Returns 0, or -ENOTCONN without a socket or after on_end. */
int ph_tcp_resume(struct ph_tcp *tcp);
void ph_tcp_pause(struct ph_tcp *tcp);

/*
 * Sends what the kernel takes now, with no callback. Returns how much, which is
 * 0 while earlier writes wait, or a negative errno. Never raises SIGPIPE.
 */
ptrdiff_t ph_tcp_try_write(struct ph_tcp *tcp, const void *bytes, size_t size);

/*
 * Sends all of it, in order, then calls back in a pending phase. The loop borrows
 * `request` and `bytes` until then. Returns 0, -EBADF, or -EPIPE after a shutdown.
 */
int ph_tcp_write(struct ph_tcp *tcp, struct ph_write *request, const void *bytes, size_t size,
                 void (*callback)(void *data, int error), void *data);

/* Ends our half once all writes are out, then calls on_shutdown. Returns 0 or -ENOTCONN. */
int ph_tcp_shutdown(struct ph_tcp *tcp);

/*
 * Closes the socket now. The close phase makes every callback that is still
 * owed, with -ECANCELED for what was not done, and then on_close.
 */
void ph_tcp_close(struct ph_tcp *tcp);

/* Closes it with no callback at all, as before ph_loop_free(). */
void ph_tcp_drop(struct ph_tcp *tcp);

/* Whether reading keeps the loop alive. A connect, write or shutdown always does. */
void ph_tcp_ref(struct ph_tcp *tcp, bool referenced);

enum ph_end { PH_LOCAL, PH_PEER };
int ph_tcp_address(const struct ph_tcp *tcp, enum ph_end end, struct ph_address *address);

enum ph_tcp_option {
    PH_TCP_NO_DELAY,
    PH_TCP_KEEP_ALIVE, /* idle seconds before the first probe; 0 for the system's, -1 for none */
    PH_TCP_RESET_ON_CLOSE,
};
int ph_tcp_set(struct ph_tcp *tcp, enum ph_tcp_option option, int value);

enum { PH_LOOKUP_MAX = 32, PH_LOOKUP_MOST = PH_LOOKUP_MAX /* its name in 0.1.0 */ };

struct ph_lookup {
    struct ph_work work; /* for ph_work_cancel() */
    /* In the callback: how many, or -ENOENT for no such name, or -EAGAIN for no answer. */
    int count;
    struct ph_address addresses[PH_LOOKUP_MAX]; /* in the resolver's order */
    PH_PRIVATE(lookup, 36);
};

/* Resolves a name on the work pool. Returns 0, -EINVAL for too long a name, -ENOMEM or -EAGAIN. */
int ph_lookup_start(struct ph_loop *loop, struct ph_lookup *lookup, const char *name,
                    enum ph_family family, ph_callback callback, void *data);

#ifdef __cplusplus
}
#endif

#endif
