#include "daemon/log/mask.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/escape.h"
#include "daemon/util/memory.h"

enum { SHORTEST = 6, LONGEST = 4096 };

static struct {
    struct ph_buffer list; /* of pointers to the pieces */
    size_t count, longest;
    bool unsorted; /* sorting waits for the first use, since a config adds them all at once */
    uint8_t openings[(1 << 16) / 8]; /* a bit for each secret's first two bytes */
} secrets;

static char **pieces(void)
{
    return (void *)secrets.list.bytes;
}

static unsigned opening(const char *bytes)
{
    return (unsigned)(uint8_t)bytes[0] << 8 | (uint8_t)bytes[1];
}

static int compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Leaves each piece there once. */
static void sort(void)
{
    if (!secrets.unsorted)
        return;
    qsort(pieces(), secrets.count, sizeof(char *), compare);
    size_t kept = 1;
    for (size_t i = 1; i < secrets.count; i++) {
        if (strcmp(pieces()[i], pieces()[kept - 1]) == 0)
            free(pieces()[i]);
        else
            pieces()[kept++] = pieces()[i];
    }
    secrets.count = kept;
    ph_buffer_truncate(&secrets.list, kept * sizeof(char *));
    secrets.unsorted = false;
}

static void add_piece(const char *bytes, size_t size)
{
    ph_buffer_add(&secrets.list, &(char *){ph_must(strndup(bytes, size))}, sizeof(char *));
    secrets.count++;
    secrets.unsorted = true;
    secrets.longest = MAX(secrets.longest, size);
    secrets.openings[opening(bytes) / 8] |= 1u << opening(bytes) % 8;
}

static void add_lines(const char *text)
{
    while (*(text += strspn(text, " \t\r\n"))) {
        size_t size = strcspn(text, "\r\n");
        for (size_t at = 0; size >= SHORTEST && at < size; at += LONGEST)
            add_piece(text + MIN(at, size - SHORTEST), MAX(MIN(size - at, LONGEST), SHORTEST));
        text += size;
    }
}

void ph_mask_add(const char *value)
{
    if (strlen(value) < SHORTEST)
        return;
    struct ph_buffer forms = {0};
    PH_BUFFER_TEXTS(&forms, value, "\n");
    ph_buffer_escape(&forms, value, strlen(value), PH_ESCAPE_JSON);
    ph_buffer_text(&forms, "\n");
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        if (isalnum(*at) || strchr("-_.!~*'()", *at))
            ph_buffer_add(&forms, at, 1);
        else
            ph_buffer_format(&forms, "%%%02X", *at);
    }
    add_lines(forms.bytes);
    ph_buffer_free(&forms);
}

const char *const *ph_mask_secrets(size_t *count)
{
    sort();
    *count = secrets.count;
    return (const char *const *)pieces();
}

/* The last piece that does not sort after these bytes, or NULL. */
static const char *piece_before(const char *bytes, size_t size)
{
    size_t low = 0, high = secrets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const char *piece = pieces()[middle];
        int order = strncmp(piece, bytes, size);
        if (order < 0 || (order == 0 && strlen(piece) <= size))
            low = middle + 1;
        else
            high = middle;
    }
    return low ? pieces()[low - 1] : NULL;
}

/*
 * The length of the longest secret that these bytes begin with, or 0. That is the piece before
 * them, or else it lies within what the two have in common.
 */
static size_t secret_at(const char *bytes, size_t size)
{
    if (size < SHORTEST || !(secrets.openings[opening(bytes) / 8] >> opening(bytes) % 8 & 1))
        return 0;
    for (const char *piece; size >= SHORTEST && (piece = piece_before(bytes, size));) {
        size_t common = 0;
        while (common < size && piece[common] && piece[common] == bytes[common])
            common++;
        if (!piece[common])
            return common;
        size = common;
    }
    return 0;
}

size_t ph_mask(struct ph_buffer *out, const char *bytes, size_t size, bool more)
{
    sort();
    size_t end = more ? size - MIN(size, secrets.longest) : size;
    size_t done = 0; /* added, or hidden */
    for (size_t i = 0; secrets.count && i < MAX(end, done); i++) {
        size_t length = secret_at(bytes + i, size - i);
        if (length && i >= done) {
            ph_buffer_add(out, bytes + done, i - done);
            ph_buffer_text(out, "***");
        }
        if (length)
            done = MAX(done, i + length);
    }
    end = MAX(end, done);
    ph_buffer_add(out, bytes + done, end - done);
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
