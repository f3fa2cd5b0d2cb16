/* UTF-8 by the WHATWG Encoding standard. */
#ifndef PH_BASE_UTF8_H
#define PH_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

#define PH_UTF8_REPLACEMENT "\xef\xbf\xbd" /* U+FFFD */
enum { PH_UTF8_REPLACEMENT_SIZE = 3 };

/* The length of the character that a byte past ASCII begins, or 0 if it begins none. */
static inline size_t ph_utf8_length(uint8_t lead)
{
    return lead < 0xc2 || lead > 0xf4 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/* How much of that character is there and valid. The first byte always counts. */
static inline size_t ph_utf8_prefix(const uint8_t *bytes, size_t size)
{
    uint8_t lead = bytes[0];
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    size_t count = 1, wanted = ph_utf8_length(lead);
    for (; count < wanted && count < size; count++, low = 0x80, high = 0xbf)
        if (bytes[count] < low || bytes[count] > high)
            break;
    return count;
}

/* Its length if it is whole and valid, else 0. */
static inline size_t ph_utf8_whole(const uint8_t *bytes, size_t size)
{
    size_t count = ph_utf8_prefix(bytes, size);
    return count == ph_utf8_length(bytes[0]) ? count : 0;
}

/* What a byte of valid UTF-8 adds to the text's length in UTF-16. */
static inline size_t ph_utf8_units(uint8_t byte)
{
    return (size_t)((byte & 0xc0) != 0x80) + (byte >= 0xf0);
}

/* How many bytes at the start are ASCII, and how many are whole, valid characters. */
size_t ph_ascii_span(const uint8_t *bytes, size_t size);
size_t ph_utf8_span(const uint8_t *bytes, size_t size);

/* How many bytes at the end begin a character that more bytes could finish. */
size_t ph_utf8_unfinished(const uint8_t *bytes, size_t size);

/* Turns the lone surrogates in otherwise valid UTF-8 into U+FFFD, which is as long. */
void ph_utf8_mend_surrogates(uint8_t *bytes, size_t size);

#endif
