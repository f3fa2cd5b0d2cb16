/*
 * The fields behind each PH_PRIVATE of phased.h. Every file of this project sees this header first
 * (Makefile.am passes -include); a program that embeds the library sees only room of the same size.
 * A block's size is part of the shared library's binary interface.
 */
#ifndef PH_LOOP_PRIVATE_H
#define PH_LOOP_PRIVATE_H

#define PH_PRIVATE(name, words)                                                                    \
    union {                                                                                        \
        uint64_t private_##name[words];                                                            \
        struct {                                                                                   \
            PH_FIELDS_##name                                                                       \
        };                                                                                         \
    };                                                                                             \
    _Static_assert(sizeof(struct {PH_FIELDS_##name}) <= sizeof(uint64_t[words]),                   \
                   "the private fields of " #name " fit")

/* A place in a list of loop/list.h. */
struct ph_link {
    struct ph_link *next, *prev;
};

#define PH_FIELDS_task                                                                             \
    struct ph_link link;                                                                           \
    ph_callback callback;                                                                          \
    void *data;                                                                                    \
    uint32_t order;                                                                                \
    uint8_t kind, flags, source, level;

#define PH_FIELDS_timer                                                                            \
    uint64_t deadline;                                                                             \
    union {                                                                                        \
        struct ph_timer_list *list;                                                                \
        uint64_t delay;                                                                            \
    } at;

#define PH_FIELDS_watch uint64_t backend[6];

#define PH_FIELDS_wake                                                                             \
    struct ph_link started;                                                                        \
    struct ph_loop *loop;                                                                          \
    int sent;

#define PH_FIELDS_signal int number;

#define PH_FIELDS_work                                                                             \
    struct ph_link place;                                                                          \
    void (*run)(void *data);

#define PH_FIELDS_work_status                                                                      \
    const struct ph_file_op *file; /* what it does to files, for a world that reorders them */     \
    bool taken;

#define PH_FIELDS_listener                                                                         \
    struct ph_watch watch;                                                                         \
    struct ph_timer backoff;                                                                       \
    struct ph_loop *loop;                                                                          \
    void (*on_connection)(void *data, int fd);                                                     \
    void *data;                                                                                    \
    int fd;

#define PH_FIELDS_tcp                                                                              \
    struct ph_watch watch;                                                                         \
    struct ph_transport *transport;                                                                \
    const struct ph_tcp_callbacks *callbacks;                                                      \
    void *data;                                                                                    \
    int fd, error;                                                                                 \
    unsigned sent_before;                                                                          \
    uint16_t state, reads;                                                                         \
    struct ph_link waiting, written;

#define PH_FIELDS_tcp_tasks                                                                        \
    struct ph_loop *loop;                                                                          \
    struct ph_task deferred; /* a connect that failed, or input that the transport holds */        \
    struct ph_task shutdown, close;

#define PH_FIELDS_write                                                                            \
    struct ph_task task;                                                                           \
    struct ph_link place;                                                                          \
    const char *bytes;                                                                             \
    size_t size;                                                                                   \
    void (*callback)(void *data, int error);                                                       \
    void *data;                                                                                    \
    int error;

#define PH_FIELDS_lookup                                                                           \
    const struct ph_world *world;                                                                  \
    ph_callback callback;                                                                          \
    void *data;                                                                                    \
    enum ph_family family;                                                                         \
    char name[256];

#endif
