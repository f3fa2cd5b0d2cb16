/* Finding out that text is ASCII, which most text is, a word at a time. */

static inline bool ph_is_ascii(const void *text, size_t size)
{
    const uint8_t *bytes = text;
    uint64_t bits = 0;
    size_t at = 0;
    for (; at + sizeof(bits) <= size && !(bits & UINT64_C(0x8080808080808080)); at += sizeof(bits))
        bits |= get_u64(bytes + at);
    for (; at < size && size - at < sizeof(bits); at++)
        bits |= bytes[at];
    return !(bits & UINT64_C(0x8080808080808080));
}
