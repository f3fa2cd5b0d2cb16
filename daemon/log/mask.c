#include "daemon/log/mask.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/escape.h"
#include "daemon/util/memory.h"

enum { SHORTEST = PH_SHORTEST_SECRET, LONGEST = 4096 };

struct piece {
    char *text;
    bool spared;
};

struct piece_set {
    struct ph_buffer list; /* of pieces */
    size_t count, longest;
    bool unsorted; /* sorting waits for the first use, since a config adds them all at once */
    uint8_t openings[(1 << 16) / 8]; /* a bit for each secret's first two bytes */
};

/* A piece is fresh, and can be spared, until anything is next masked. */
static struct piece_set secrets, fresh;

static struct piece *pieces(const struct piece_set *set)
{
    return (void *)set->list.bytes;
}

static unsigned opening(const char *bytes)
{
    return (unsigned)(uint8_t)bytes[0] << 8 | (uint8_t)bytes[1];
}

static int compare(const void *a, const void *b)
{
    return strcmp(((const struct piece *)a)->text, ((const struct piece *)b)->text);
}

/* Leaves each piece there once. */
static void sort(struct piece_set *set)
{
    if (!set->unsorted)
        return;
    struct piece *all = pieces(set);
    qsort(all, set->count, sizeof(*all), compare);
    size_t kept = 1;
    for (size_t i = 1; i < set->count; i++) {
        if (compare(&all[i], &all[kept - 1]) == 0)
            free(all[i].text);
        else
            all[kept++] = all[i];
    }
    set->count = kept;
    ph_buffer_truncate(&set->list, kept * sizeof(*all));
    set->unsorted = false;
}

/* Takes the text. */
static void add_piece(struct piece_set *set, char *text)
{
    ph_buffer_add(&set->list, &(struct piece){text, false}, sizeof(struct piece));
    set->count++;
    set->unsorted = true;
    set->longest = MAX(set->longest, strlen(text));
    set->openings[opening(text) / 8] |= 1u << opening(text) % 8;
}

static void adopt_fresh(void)
{
    if (!fresh.count)
        return;
    for (struct piece *piece = pieces(&fresh); piece < pieces(&fresh) + fresh.count; piece++) {
        if (piece->spared)
            free(piece->text);
        else
            add_piece(&secrets, piece->text);
    }
    ph_buffer_free(&fresh.list);
    fresh = (struct piece_set){0};
    sort(&secrets);
}

static void add_lines(const char *text)
{
    while (*(text += strspn(text, " \t\r\n"))) {
        size_t size = strcspn(text, "\r\n");
        for (size_t at = 0; size >= SHORTEST && at < size; at += LONGEST)
            add_piece(&fresh, ph_must(strndup(text + MIN(at, size - SHORTEST),
                                              MAX(MIN(size - at, LONGEST), SHORTEST))));
        text += size;
    }
}

static void add_percent_encoded(struct ph_buffer *forms, const char *value, const char *kept,
                                const char *space)
{
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        if (isalnum(*at) || strchr(kept, *at))
            ph_buffer_add(forms, at, 1);
        else if (*at == ' ')
            ph_buffer_text(forms, space);
        else
            ph_buffer_format(forms, "%%%02X", *at);
    }
    ph_buffer_text(forms, "\n");
}

static void add_backslashed(struct ph_buffer *forms, const char *value, const char *escaped)
{
    for (; *value; value++) {
        if (strchr(escaped, *value))
            ph_buffer_text(forms, "\\");
        ph_buffer_add(forms, value, 1);
    }
    ph_buffer_text(forms, "\n");
}

void ph_mask_add(const char *value)
{
    if (strlen(value) < SHORTEST)
        return;
    struct ph_buffer forms = {0};
    PH_BUFFER_TEXTS(&forms, value, "\n");
    ph_buffer_escape(&forms, value, strlen(value), PH_ESCAPE_JSON);
    ph_buffer_text(&forms, "\n");
    add_percent_encoded(&forms, value, "-_.!~*'()", "%20"); /* encodeURIComponent */
    add_percent_encoded(&forms, value, "-_.*", "+");        /* URLSearchParams */
    add_percent_encoded(&forms, value, "-_.~", "%20");      /* RFC 3986 */
    add_percent_encoded(&forms, value, "-_.~", "+");        /* the forms of curl, Go and Python */
    /* util.inspect escapes a quote only if the text has all three kinds. */
    add_backslashed(&forms, value, "\\");
    add_backslashed(&forms, value, "\\'");
    add_lines(forms.bytes);
    ph_buffer_free(&forms);
}

const char *ph_mask_secret(size_t index)
{
    adopt_fresh();
    return index < secrets.count ? pieces(&secrets)[index].text : NULL;
}

/* The last piece that does not sort after these bytes, or NULL. */
static struct piece *piece_before(const struct piece_set *set, const char *bytes, size_t size)
{
    size_t low = 0, high = set->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const char *piece = pieces(set)[middle].text;
        int order = strncmp(piece, bytes, size);
        if (order < 0 || (order == 0 && strlen(piece) <= size))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &pieces(set)[low - 1] : NULL;
}

/*
 * The longest piece that these bytes begin with, or NULL. That is the piece before them, or else
 * it lies within what the two have in common.
 */
static struct piece *piece_at(const struct piece_set *set, const char *bytes, size_t size)
{
    if (size < SHORTEST || !(set->openings[opening(bytes) / 8] >> opening(bytes) % 8 & 1))
        return NULL;
    for (struct piece *piece; size >= SHORTEST && (piece = piece_before(set, bytes, size));) {
        size_t common = 0;
        while (common < size && piece->text[common] && piece->text[common] == bytes[common])
            common++;
        if (!piece->text[common])
            return piece;
        size = common;
    }
    return NULL;
}

void ph_mask_spare(const char *text)
{
    sort(&fresh);
    for (size_t left = strlen(text); left; text++, left--)
        for (struct piece *piece = piece_at(&fresh, text, left); piece && !piece->spared;
             piece = piece_at(&fresh, text, strlen(piece->text) - 1))
            piece->spared = true;
}

static size_t secret_length(const char *bytes, size_t size)
{
    const struct piece *piece = piece_at(&secrets, bytes, size);
    return piece ? strlen(piece->text) : 0;
}

/* Coloured text as a terminal shows it, in which a secret may be whole that its bytes split. */
struct plain_view {
    struct ph_buffer text;
    size_t at;        /* in `text` */
    const char *next; /* the same place in the bytes */
};

/* How many bytes from `at` on show as a secret. It must be asked of each byte in turn. */
static size_t shown_secret_length(struct plain_view *view, const char *at, const char *end)
{
    if (at != view->next)
        return 0;
    size_t skipped = ph_control_sequence_length(at, end);
    view->next += MAX(skipped, 1);
    if (skipped)
        return 0;
    size_t left = secret_length(view->text.bytes + view->at, view->text.size - view->at);
    view->at++;
    const char *stop = at;
    for (; left; stop += MAX(skipped, 1), left -= !skipped)
        skipped = ph_control_sequence_length(stop, end);
    return (size_t)(stop - at);
}

size_t ph_mask(struct ph_buffer *out, const char *bytes, size_t size, bool more)
{
    adopt_fresh();
    struct plain_view view = {0};
    size_t held = secrets.longest;
    if (secrets.count && size && memchr(bytes, '\x1b', size)) {
        ph_buffer_add_plain(&view.text, bytes, size);
        ph_must(view.text.failed ? NULL : view.text.bytes);
        view.next = bytes;
        held = MAX(held, size / 2);
    }
    size_t end = more ? size - MIN(size, held) : size;
    size_t done = 0; /* added, or hidden */
    for (size_t i = 0; secrets.count && i < MAX(end, done); i++) {
        size_t shown = shown_secret_length(&view, bytes + i, bytes + size);
        size_t length = secret_length(bytes + i, size - i);
        length = MAX(length, shown);
        if (length && i >= done) {
            ph_buffer_add(out, bytes + done, i - done);
            ph_buffer_text(out, "***");
        }
        if (length)
            done = MAX(done, i + length);
    }
    end = MAX(end, done);
    ph_buffer_add(out, bytes + done, end - done);
    ph_buffer_free(&view.text);
    return end;
}

char *ph_masked_line(const char *text)
{
    struct ph_buffer masked = {0}, line = {0};
    ph_mask(&masked, text, strlen(text), false);
    ph_buffer_escape(&line, masked.bytes, masked.size, PH_ESCAPE_CONTROLS);
    ph_buffer_free(&masked);
    return ph_must(realloc(line.bytes, line.size + 1));
}
