#include "base/utf8.h"

#include <string.h>

size_t ph_ascii_span(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    for (uint64_t word; at + sizeof(word) <= size; at += sizeof(word)) {
        memcpy(&word, bytes + at, sizeof(word));
        if (word & 0x8080808080808080)
            break;
    }
    while (at < size && bytes[at] < 0x80)
        at++;
    return at;
}

size_t ph_utf8_span(const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    while (at < size) {
        if (bytes[at] < 0x80) {
            at += ph_ascii_span(bytes + at, size - at);
            continue;
        }
        size_t count = ph_utf8_whole(bytes + at, size - at);
        if (!count)
            break;
        at += count;
    }
    return at;
}

size_t ph_utf8_unfinished(const uint8_t *bytes, size_t size)
{
    for (size_t count = 1; count <= 3 && count <= size; count++) {
        const uint8_t *lead = bytes + size - count;
        if (ph_utf8_length(*lead) > count && ph_utf8_prefix(lead, count) == count)
            return count;
    }
    return 0;
}

void ph_utf8_mend_surrogates(uint8_t *bytes, size_t size)
{
    const uint8_t *end = bytes + size;
    for (uint8_t *at = bytes; at < end && (at = memchr(at, 0xed, (size_t)(end - at))); at += 3)
        if (at[1] >= 0xa0)
            memcpy(at, PH_UTF8_REPLACEMENT, PH_UTF8_REPLACEMENT_SIZE);
}
