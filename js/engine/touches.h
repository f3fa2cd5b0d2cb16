/*
 * Tells a tool which parts of the heap JavaScript uses, so that it can see whether two callbacks
 * could affect each other. Like engine.h, this header is also compiled into the engine.
 *
 * A part is a thing and a key. A thing is the address of an object or of a captured variable.
 */
#ifndef PH_JS_ENGINE_TOUCHES_H
#define PH_JS_ENGINE_TOUCHES_H

#include <quickjs.h>

/* Any other key is the atom of a property. */
enum {
    PH_KEY_VARIABLE = 0x40000000,
    PH_KEY_STRUCTURE, /* its prototype, whether it can grow, or all entries of a collection */
    PH_KEY_KEYS,      /* which properties or entries it has, and their order */
    PH_KEY_CONTENTS,  /* elements, bytes, or whatever its class keeps inside */
    PH_KEY_FIRST_ENTRY = 0x60000000, /* with a hash of a collection's key in the bits below */
};

enum ph_touch {
    PH_TOUCH_READ,
    PH_TOUCH_WRITE,
    PH_TOUCH_COUNT,   /* a change that gives the same in any order with others of its kind */
    PH_TOUCH_APPEND,  /* the same, but a later reader can see their order */
    PH_TOUCH_COMPARE, /* a read, and a write too if ph_engine_fingerprint() changes afterwards */
};

/* None of these may run JavaScript. */
struct ph_touch_observer {
    /* Before the use. */
    void (*touch)(void *thing, uint32_t key, enum ph_touch how);
    /* The part was made only now, which no script can tell. */
    void (*filled)(void *thing, uint32_t key);
    /* Before it is freed. */
    void (*gone)(void *thing);
    void (*moved)(void *from, void *to);
    /* A number that no other thing has had, although its address may have been in use. */
    uint32_t (*identity)(void *thing);
    /* A use that could affect anything. */
    void (*unknown)(void);
    /* A method of one of the host's own classes is called, or with NULL has returned. */
    void *(*enter_host)(void *object);
    /*
     * With no other job left, a promise is about to count off in Promise.all() or its kin. Returns
     * true if nothing else runs after that either, and then takes it as PH_TOUCH_COUNT of the
     * counter's contents. What the `last` one leads to follows from all the others.
     */
    bool (*join)(void *counter, bool last);
};

/* These are for the whole process, so only one runtime may run while `ph_touching` is true. */
extern const struct ph_touch_observer *ph_touch_observer;
extern bool ph_touching;

/* For good. The observer hears of uses while `ph_touching` is true, and of the rest always. */
void ph_engine_observe_touches(JSContext *ctx, const struct ph_touch_observer *observer);

/* Changes whenever a part that can be compared does. `*form` is all of a property but its value. */
uint64_t ph_engine_fingerprint(void *thing, uint32_t key, uint32_t *form);

/* How many words all fingerprints have taken in. That of a buffer or a text costs its length. */
extern uint64_t ph_fingerprint_work;

#endif
