#include "daemon/mask.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"

enum { SHORTEST = 6, LONGEST = 4096 };

static struct {
    char **sorted;
    size_t count, longest;
    uint8_t openings[(1 << 16) / 8]; /* a bit for each secret's first two bytes */
} secrets;

static unsigned opening(const char *bytes)
{
    return (unsigned)(uint8_t)bytes[0] << 8 | (uint8_t)bytes[1];
}

/* The first secret that does not sort before these bytes. */
static size_t place_of(const char *bytes, size_t size)
{
    size_t low = 0, high = secrets.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strncmp(secrets.sorted[middle], bytes, size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_piece(const char *bytes, size_t size)
{
    char *piece = ph_must(strndup(bytes, size));
    size_t place = place_of(piece, size + 1);
    if (place < secrets.count && strcmp(secrets.sorted[place], piece) == 0) {
        free(piece);
        return;
    }
    secrets.sorted = ph_must(reallocarray(secrets.sorted, secrets.count + 1, sizeof(char *)));
    memmove(secrets.sorted + place + 1, secrets.sorted + place,
            (secrets.count++ - place) * sizeof(char *));
    secrets.sorted[place] = piece;
    secrets.longest = MAX(secrets.longest, size);
    secrets.openings[opening(piece) / 8] |= 1u << opening(piece) % 8;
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
    ph_buffer_format(&forms, "%s\n", value);
    ph_buffer_escape(&forms, value, strlen(value), PH_ESCAPE_JSON);
    ph_buffer_text(&forms, "\n");
    for (const unsigned char *at = (const unsigned char *)value; *at; at++)
        ph_buffer_format(&forms, isalnum(*at) || strchr("-_.!~*'()", *at) ? "%c" : "%%%02X", *at);
    add_lines(forms.bytes);
    ph_buffer_free(&forms);
}

const char *const *ph_mask_secrets(size_t *count)
{
    *count = secrets.count;
    return (const char *const *)secrets.sorted;
}

/* The length of the longest secret that these bytes begin with, or 0. */
static size_t secret_at(const char *bytes, size_t size)
{
    if (size < SHORTEST || !(secrets.openings[opening(bytes) / 8] >> opening(bytes) % 8 & 1))
        return 0;
    size_t longest = 0;
    for (size_t i = place_of(bytes, SHORTEST);
         i < secrets.count && memcmp(secrets.sorted[i], bytes, SHORTEST) == 0; i++) {
        size_t length = strlen(secrets.sorted[i]);
        if (length <= size && memcmp(secrets.sorted[i], bytes, length) == 0)
            longest = length;
    }
    return longest;
}

size_t ph_mask(struct ph_buffer *out, const char *bytes, size_t size, bool more)
{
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
