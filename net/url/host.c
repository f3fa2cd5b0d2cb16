/* Hosts: domains, addresses, and the plain text that a scheme has if it is not special. */
#include <arpa/inet.h>
#include <errno.h>

#include "base/utf8.h"
#include "net/url/url.h"

static bool has_forbidden(struct ph_span text, bool is_domain)
{
    for (const char *at = text.at; at < ph_span_end(text); at++) {
        if (ph_is_letter(*at))
            continue;
        /* The search finds a NUL too. */
        if (strchr("\t\n\r #/:<>?@[\\]^|", *at) ||
            (is_domain && ((uint8_t)*at < ' ' || *at == '%' || *at == 0x7f)))
            return true;
    }
    return false;
}

/* inet_ntop() would write some with a dotted end, which the standard never does. */
static void format_ipv6(struct ph_buffer *out, const uint16_t pieces[8])
{
    int gap = -1, gap_size = 1;
    for (int i = 0, zeros = 0; i < 8; i++) {
        zeros = pieces[i] ? 0 : zeros + 1;
        if (zeros > gap_size) {
            gap_size = zeros;
            gap = i + 1 - zeros;
        }
    }
    ph_buffer_text(out, "[");
    for (int i = 0; i < 8; i += i == gap ? gap_size : 1) {
        if (i == gap)
            ph_buffer_text(out, i ? ":" : "::");
        else
            ph_buffer_format(out, i < 7 ? "%x:" : "%x", ntohs(pieces[i]));
    }
    ph_buffer_text(out, "]");
}

static int parse_ipv6(struct ph_buffer *out, struct ph_span text)
{
    char inner[INET6_ADDRSTRLEN] = "";
    uint16_t pieces[8];
    if (text.size < 2 || text.size > sizeof(inner) + 1 || text.at[text.size - 1] != ']')
        return -EINVAL;
    memcpy(inner, text.at + 1, text.size - 2);
    if (strlen(inner) != text.size - 2 || inet_pton(AF_INET6, inner, pieces) != 1)
        return -EINVAL;
    format_ipv6(out, pieces);
    return 0;
}

/* `name` is in lower case. A final dot does not count. */
static bool ends_in_number(const char *name, size_t size)
{
    size -= name[size - 1] == '.';
    const char *dot = memrchr(name, '.', size), *label = dot ? dot + 1 : name;
    if (!ph_is_digit(*label))
        return false;
    size_t digits = strncmp(label, "0x", 2) == 0 ? 2 + strspn(label + 2, "0123456789abcdef")
                                                 : strspn(label, "0123456789");
    return label + digits == name + size;
}

/* inet_aton() reads the standard's forms, but for a final dot and a bare "0x". */
static int parse_ipv4(struct ph_buffer *out, char *name, size_t size)
{
    name[size - (name[size - 1] == '.')] = '\0';
    for (char *at = name; (at = strstr(at, "0x")); at += 2)
        if ((at == name || at[-1] == '.') && (!at[2] || at[2] == '.'))
            at[1] = '0';
    struct in_addr address;
    char text[INET_ADDRSTRLEN];
    if (!inet_aton(name, &address))
        return -EINVAL;
    ph_buffer_text(out, inet_ntop(AF_INET, &address, text, sizeof(text)));
    return 0;
}

/* `name` is decoded and in lower case. */
static int parse_domain(struct ph_buffer *out, struct ph_buffer *name)
{
    if (name->failed) {
        out->failed = true;
        return 0;
    }
    if (!name->size || has_forbidden((struct ph_span){name->bytes, name->size}, true))
        return -EINVAL;
    if (ends_in_number(name->bytes, name->size))
        return parse_ipv4(out, name->bytes, name->size);
    ph_buffer_add(out, name->bytes, name->size);
    return 0;
}

static int parse_special(struct ph_buffer *out, struct ph_span text)
{
    struct ph_buffer name = {0}, ascii = {0};
    if (ph_buffer_extend(&name, text.size))
        ph_buffer_truncate(&name, ph_url_unescape(name.bytes, text));
    for (size_t i = 0; i < name.size; i++)
        name.bytes[i] |= ph_is_letter(name.bytes[i]) ? 0x20 : 0;

    int error;
    if (ph_ascii_span((uint8_t *)name.bytes, name.size) == name.size)
        error = parse_domain(out, &name);
    else if (strlen(name.bytes) < name.size)
        error = -EINVAL;
    else if (!(error = ph_url_to_ascii(&ascii, name.bytes)))
        error = parse_domain(out, &ascii);
    ph_buffer_free(&name);
    ph_buffer_free(&ascii);
    return error;
}

int ph_url_host(struct ph_buffer *out, struct ph_span text, bool special)
{
    if (text.at[0] == '[')
        return parse_ipv6(out, text);
    if (special)
        return parse_special(out, text);
    if (has_forbidden(text, false))
        return -EINVAL;
    ph_url_escape(out, text, PH_ESCAPE_CONTROL);
    return 0;
}
