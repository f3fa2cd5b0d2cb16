/* What a script, such as a test runner, tells `phased explore` and asks of it. */
#ifndef PH_JS_HOST_EXPLORER_H
#define PH_JS_HOST_EXPLORER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PH_EXPLORER_MAX_OPTIONS = 255 };

/* explorer.d.ts says what each means. They are called on the thread whose turn it is. */
struct ph_js_explorer {
    const char *grep; /* may be NULL */
    void (*test_began)(const char *title, bool alone, bool is_subtest);
    void (*test_ended)(const char *state, const char *title, const char *message);
    unsigned (*departures)(void);
    unsigned (*choose)(unsigned count);
    void (*explain)(const char *sentence);
    bool (*pause)(const char *path);
    void (*lacks)(const char *feature);
    size_t (*split)(const uint8_t *bytes, size_t size);
    void (*refuse)(const char *reason);
    bool async_mocks;
};

/* Set before the first runtime is made, in a search and in its replays. Otherwise NULL. */
extern const struct ph_js_explorer *ph_js_explorer;

#endif
