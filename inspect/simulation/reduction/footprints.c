#include "inspect/simulation/reduction/footprints.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number_map.h"

/* Each step that uses a large buffer, array or text hashes all of it, twice. */
enum { MAX_FINGERPRINT_WORK = 1 << 27 };

/* An object or a variable of the engine's. Number 0 stands for none. */
struct thing {
    void *address;          /* NULL once it is gone */
    uint32_t last_compared; /* of its locations that this step has yet to compare */
};

struct location {
    uint32_t thing, key;
    uint32_t turn; /* of the step that used it last */
    uint8_t hows;  /* a bit for each kind of use by that step */
    bool shared;   /* an earlier step used it too */
    uint32_t next_compared, form;
    uint64_t fingerprint;
    uint64_t version; /* a hash of the steps that made it what it is */
    bool is_file;
};

static struct ph_js *js;
static bool (*on_join)(uint32_t location, bool last);
static struct ph_buffer things, locations;
static struct ph_number_map thing_numbers, location_numbers;
static struct ph_buffer touched; /* the numbers of the locations that this step has used */
static void *host_object;
static uint32_t turn = 1; /* counts the flushes */

static struct thing *thing_at(uint32_t number)
{
    return &PH_ITEMS(things, struct thing)[number];
}

static struct location *location_at(uint32_t number)
{
    return &PH_ITEMS(locations, struct location)[number];
}

static void *need(void *memory)
{
    if (!memory)
        ph_refuse("out of memory");
    return memory;
}

/* ---- Numbering ---- */

static uint32_t identity(void *address)
{
    struct ph_number_entry *entry = need(ph_number_map_add(&thing_numbers, (uintptr_t)address, 0));
    if (!entry->number) {
        entry->number = PH_ITEM_COUNT(things, struct thing);
        *(struct thing *)need(ph_buffer_extend(&things, sizeof(struct thing))) =
            (struct thing){address, 0};
    }
    return entry->number;
}

/* Returns the number that it had, or 0. */
static uint32_t take_identity(void *address)
{
    struct ph_number_entry *entry =
        (struct ph_number_entry *)ph_number_map_find(&thing_numbers, (uintptr_t)address);
    uint32_t number = entry ? entry->number : 0;
    if (entry)
        entry->number = 0;
    return number;
}

uint32_t ph_location_new(void)
{
    *(struct location *)need(ph_buffer_extend(&locations, sizeof(struct location))) =
        (struct location){0};
    return ph_history.location_count++;
}

uint32_t ph_location_of_file(void)
{
    uint32_t number = ph_location_new();
    location_at(number)->is_file = true;
    ph_history_add(&ph_history.file_locations, &number, sizeof(number));
    return number;
}

static uint32_t location_of(uint32_t thing, uint32_t key)
{
    uint32_t fresh = ph_history.location_count;
    struct ph_number_entry *entry =
        need(ph_number_map_add(&location_numbers, (uintptr_t)thing << 32 | key, fresh));
    if (entry->number != fresh)
        return entry->number;
    struct location *location = location_at(ph_location_new());
    location->thing = thing;
    location->key = key;
    /* Its number must not go to another name. */
    if (key < PH_KEY_VARIABLE)
        JS_DupAtom(js->ctx, key);
    return fresh;
}

uint32_t ph_location_of_contents(void *object)
{
    return location_of(identity(object), PH_KEY_CONTENTS);
}

uint32_t ph_location_of_host(void)
{
    return host_object ? ph_location_of_contents(host_object) : PH_NONE;
}

/* ---- Uses ---- */

/* Everything follows from the main script, so what that does makes no difference. */
static bool is_of_interest(void)
{
    return ph_history.open && ph_history.step_count > 1;
}

void ph_use(uint32_t number, enum ph_touch how)
{
    if (!is_of_interest())
        return;
    struct location *location = location_at(number);
    if (location->turn != turn) {
        location->shared = location->turn;
        location->turn = turn;
        location->hows = 0;
        ph_history_add(&touched, &number, sizeof(number));
    }
    location->hows |= 1 << how;
}

static void take_fingerprint(uint32_t number)
{
    struct location *location = location_at(number);
    location->fingerprint =
        ph_engine_fingerprint(thing_at(location->thing)->address, location->key, &location->form);
}

static bool is_compared(const struct location *location)
{
    return location->turn == turn && location->hows & 1 << PH_TOUCH_COMPARE;
}

static void touch(void *address, uint32_t key, enum ph_touch how)
{
    if (!is_of_interest())
        return;
    uint32_t thing = identity(address), number = location_of(thing, key);
    if (how == PH_TOUCH_COMPARE && !is_compared(location_at(number))) {
        take_fingerprint(number);
        location_at(number)->next_compared = thing_at(thing)->last_compared;
        thing_at(thing)->last_compared = number;
    }
    ph_use(number, how);
    if (ph_history.location_count > PH_MAX_USES || ph_fingerprint_work > MAX_FINGERPRINT_WORK)
        ph_steps_give_up();
}

static void compare(uint32_t thing, bool is_gone)
{
    for (uint32_t number; (number = thing_at(thing)->last_compared);) {
        struct location before = *location_at(number);
        thing_at(thing)->last_compared = before.next_compared;
        if (is_gone && !before.shared)
            continue;
        take_fingerprint(number);
        if (location_at(number)->fingerprint != before.fingerprint)
            ph_use(number, PH_TOUCH_WRITE);
        /* Keys that are numbers are listed in their own order. */
        if (location_at(number)->form != before.form)
            ph_use(location_of(thing, PH_KEY_KEYS),
                   before.key > INT32_MAX ? PH_TOUCH_COUNT : PH_TOUCH_APPEND);
    }
}

static void filled(void *address, uint32_t key)
{
    uint32_t number = ph_touching && is_of_interest() ? location_of(identity(address), key) : 0;
    if (number && is_compared(location_at(number)))
        take_fingerprint(number);
}

static void gone(void *address)
{
    const struct ph_number_entry *entry =
        ph_history.open ? ph_number_map_find(&thing_numbers, (uintptr_t)address) : NULL;
    if (!entry || !entry->number)
        return;
    compare(entry->number, true);
    thing_at(take_identity(address))->address = NULL;
}

static void moved(void *from, void *to)
{
    uint32_t thing = ph_history.open ? take_identity(from) : 0;
    if (!thing)
        return;
    thing_at(thing)->address = to;
    ((struct ph_number_entry *)need(ph_number_map_add(&thing_numbers, (uintptr_t)to, 0)))->number =
        thing;
}

static void unknown(void)
{
    ph_use(PH_AT_EVERYTHING, PH_TOUCH_WRITE);
}

static void *enter_host(void *object)
{
    void *outer = host_object;
    host_object = object;
    return outer;
}

static bool join(void *counter, bool last)
{
    return on_join(ph_location_of_contents(counter), last);
}

/* ---- What changes without the engine's knowledge ---- */

static uint64_t hash_text(uint64_t hash, const char *text)
{
    while (*text)
        hash = hash * 31 + (uint8_t)*text++;
    return ph_mix(hash);
}

/* No step says when it reads these, so one that changes them conflicts with all. */
static uint64_t settings_of_process(void)
{
    char folder[PATH_MAX];
    mode_t mask = umask(0);
    umask(mask);
    uint64_t hash = ph_mix((uint64_t)js->last_id << 32 | mask);
    hash = ph_mix(hash ^ (uint64_t)getpriority(PRIO_PROCESS, 0));
    hash =
        ph_mix(hash ^ (uintptr_t)(JS_IsObject(js->binder) ? JS_VALUE_GET_PTR(js->binder) : NULL));
    for (char **variable = environ; variable && *variable; variable++)
        hash = hash_text(hash, *variable);
    return hash_text(hash, getcwd(folder, sizeof(folder)) ? folder : "");
}

static void note_changes(void)
{
    static uint64_t former[PH_FIXED_LOCATIONS];
    const uint64_t now[PH_FIXED_LOCATIONS] = {
        [PH_AT_EVERYTHING] = settings_of_process(),
        [PH_AT_OUTPUT] = (uint64_t)lseek(STDOUT_FILENO, 0, SEEK_END),
    };
    for (uint32_t i = 0; i < PH_FIXED_LOCATIONS; i++)
        if (now[i] != former[i])
            ph_use(i, PH_TOUCH_WRITE);
    memcpy(former, now, sizeof(former));
}

static void log_uses(uint32_t number, unsigned hows)
{
    hows |= hows & 1 << PH_TOUCH_COMPARE ? 1 << PH_TOUCH_READ : 0;
    hows = hows & 1 << PH_TOUCH_WRITE ? 1 << PH_TOUCH_WRITE : hows;
    for (enum ph_touch how = PH_TOUCH_READ; how < PH_TOUCH_COMPARE; how++)
        if (hows & 1 << how)
            ph_history_add(&ph_history.uses, &(struct ph_use){number, how}, sizeof(struct ph_use));
}

static uint64_t hash_reads(uint64_t hash)
{
    const unsigned reading = 1 << PH_TOUCH_READ | 1 << PH_TOUCH_WRITE | 1 << PH_TOUCH_COMPARE;
    for (uint32_t i = 0; i < PH_ITEM_COUNT(touched, uint32_t); i++) {
        uint32_t number = PH_ITEMS(touched, uint32_t)[i];
        const struct location *location = location_at(number);
        if (location->hows & reading && !location->is_file && number != PH_AT_LIVENESS)
            hash = ph_stir_in(hash, location->version);
    }
    return hash;
}

static void renew_version(struct location *location, uint64_t hash)
{
    if (location->hows & 1 << PH_TOUCH_WRITE) {
        location->version = hash;
    } else if (location->hows & 1 << PH_TOUCH_APPEND) {
        location->version = ph_stir_in(location->version, hash);
        ph_history.hash += location->version;
    } else if (location->hows & 1 << PH_TOUCH_COUNT) {
        location->version += ph_mix(hash);
    }
}

uint64_t ph_footprints_flush(uint64_t hash)
{
    note_changes();
    for (uint32_t i = 0; i < PH_ITEM_COUNT(touched, uint32_t); i++)
        compare(location_at(PH_ITEMS(touched, uint32_t)[i])->thing, false);
    hash = hash_reads(hash);
    for (uint32_t i = 0; i < PH_ITEM_COUNT(touched, uint32_t); i++) {
        uint32_t number = PH_ITEMS(touched, uint32_t)[i];
        struct location *location = location_at(number);
        renew_version(location, hash);
        if (location->shared || !location->thing || thing_at(location->thing)->address ||
            location->key == PH_KEY_CONTENTS)
            log_uses(number, location->hows);
    }
    ph_buffer_truncate(&touched, 0);
    turn++;
    if (PH_ITEM_COUNT(ph_history.uses, struct ph_use) > PH_MAX_USES)
        ph_steps_give_up();
    return hash;
}

void ph_footprints_begin(struct ph_js *main_js, bool (*join_at)(uint32_t location, bool last))
{
    static const struct ph_touch_observer observer = {touch,    filled,  gone,       moved,
                                                      identity, unknown, enter_host, join};
    js = main_js;
    on_join = join_at;
    *(struct thing *)need(ph_buffer_extend(&things, sizeof(struct thing))) = (struct thing){0};
    while (ph_history.location_count < PH_FIXED_LOCATIONS)
        ph_location_new();
    location_at(PH_AT_FILE_CLOCK)->is_file = true;
    ph_engine_observe_touches(js->ctx, &observer);
    ph_touching = true;
}
