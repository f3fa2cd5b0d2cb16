/* Values stay the text that JavaScript wrote. jansson would refuse some, such as "\ud800". */
#include "daemon/jobs/job_state.h"

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "daemon/util/memory.h"
#include "daemon/util/table.h"

/* An object that lies deeper is one value. */
enum { MAX_DEPTH = 16 };

#define SPACE " \t\r\n"

/* An object's keys, still in their quotes, and its values. All point into `text`. */
struct members {
    char *text;
    struct ph_buffer keys; /* of pointers, in order */
    struct ph_table values;
};

/* The comma, colon or bracket that ends the key or value at `at`, or the text's end. */
static char *end_of(char *at)
{
    for (size_t depth = 0; *at && (depth || !strchr(",:]}", *at)); at += *at != '\0') {
        if (*at == '"') {
            for (at++; *at && *at != '"'; at++)
                at += *at == '\\' && at[1];
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if (*at == '}' || *at == ']') {
            depth--;
        }
    }
    return at;
}

/* Cuts off the key or value at `*at`, and steps past what ends it. */
static const char *take(char **at)
{
    char *start = *at + strspn(*at, SPACE), *end = end_of(start);
    *at = end + (*end != '\0');
    while (end > start && strchr(SPACE, end[-1]))
        end--;
    *end = '\0';
    return start;
}

static bool is_object(const char *text)
{
    return text && text[strspn(text, SPACE)] == '{';
}

static struct members split(const char *object)
{
    struct members members = {.text = ph_format("%s", object)};
    char *at = strchr(members.text, '{') + 1;
    for (const char *key; *(key = take(&at)) == '"';) {
        if (!ph_table_get(&members.values, key))
            ph_buffer_add(&members.keys, (const void *)&key, sizeof(key));
        ph_table_set(&members.values, key, take(&at));
    }
    return members;
}

static void free_members(struct members *members)
{
    ph_table_free(&members->values);
    ph_buffer_free(&members->keys);
    free(members->text);
}

static bool same(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool merge(const char *base, const char *ours, const char *theirs, int depth,
                  struct ph_buffer *out);

static void merge_objects(const char *base, const char *ours, const char *theirs, int depth,
                          struct ph_buffer *out)
{
    enum { THEIRS, OURS, BASE, SIDES };
    struct members sides[SIDES] = {split(theirs), split(ours), split(base)};
    ph_buffer_text(out, "{");
    size_t empty = out->size;
    for (int side = THEIRS; side <= OURS; side++) {
        const char *const *keys = (const void *)sides[side].keys.bytes;
        for (size_t i = 0; i < sides[side].keys.size / sizeof(*keys); i++) {
            const char *their_value = ph_table_get(&sides[THEIRS].values, keys[i]);
            if (side == OURS && their_value)
                continue;
            size_t before = out->size;
            PH_BUFFER_TEXTS(out, before == empty ? "" : ",", keys[i], ":");
            if (!merge(ph_table_get(&sides[BASE].values, keys[i]),
                       ph_table_get(&sides[OURS].values, keys[i]), their_value, depth + 1, out))
                ph_buffer_truncate(out, before);
        }
    }
    ph_buffer_text(out, "}");
    for (int side = 0; side < SIDES; side++)
        free_members(&sides[side]);
}

/* NULL is a key that is absent. Returns whether there is a value. */
static bool merge(const char *base, const char *ours, const char *theirs, int depth,
                  struct ph_buffer *out)
{
    bool both_changed = !same(base, ours) && !same(base, theirs);
    if (both_changed && depth < MAX_DEPTH && is_object(ours) && is_object(theirs)) {
        merge_objects(is_object(base) ? base : "{}", ours, theirs, depth, out);
        return true;
    }
    const char *value = same(base, ours) ? theirs : ours;
    if (value)
        ph_buffer_text(out, value);
    return value != NULL;
}

static const char *text_of(const json_t *state)
{
    return state ? json_string_value(state) : "{}";
}

json_t *ph_job_state_merge(json_t *base, json_t *ours, json_t *theirs)
{
    if (same(text_of(base), text_of(ours)) || same(text_of(ours), text_of(theirs)))
        return json_incref(theirs);
    if (ours && same(text_of(base), text_of(theirs)))
        return json_incref(ours);
    struct ph_buffer text = {0};
    merge(text_of(base), text_of(ours), text_of(theirs), 0, &text);
    json_t *merged = same(text.bytes, text_of(theirs)) ? json_incref(theirs)
                                                       : ph_must(json_string_nocheck(text.bytes));
    ph_buffer_free(&text);
    return merged;
}
