/* libyaml's emitter cannot write comments. */
#include "cli/yaml_text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/escape.h"
#include "base/utf8.h"

/* Reads one character of valid UTF-8, and steps past it. */
static uint32_t take(const char **text)
{
    uint8_t lead = (uint8_t) * (*text)++;
    size_t length = ph_utf8_length(lead);
    uint32_t code = length ? lead & 0xffu >> (length + 1) : lead;
    for (; length > 1; length--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return code;
}

/* YAML refuses the others, or takes them for line breaks. */
static bool is_printable(uint32_t code)
{
    return code == '\t' || (code >= ' ' && !(code >= 0x7f && code < 0xa0) && code != 0x2028 &&
                            code != 0x2029 && code != 0xfeff && (code | 1) != 0xffff);
}

static bool all_printable(const char *text, bool lines)
{
    for (uint32_t code; (code = take(&text));)
        if (!is_printable(code) && !(lines && code == '\n'))
            return false;
    return true;
}

/* Also for other programs, which read words such as `on` and `010` as no text. */
static bool may_be_plain(const char *text)
{
    static const char *const words[] = {"null", "true", "false", "yes", "no",
                                        "on",   "off",  "y",     "n",   NULL};
    for (const char *const *word = words; *word; word++)
        if (strcasecmp(text, *word) == 0)
            return false;
    return (isalpha((unsigned char)*text) || *text == '/') && !strchr(text, '\t') &&
           !strchr(" :", strchr(text, '\0')[-1]) && !strstr(text, ": ") && !strstr(text, " #");
}

static void add_escaped(struct ph_buffer *out, const char *text, bool quoted)
{
    for (const char *start = text; *text; start = text) {
        uint32_t code = take(&text);
        if (!is_printable(code))
            ph_buffer_format(out, "\\u%04x", code);
        else if (quoted && (code == '"' || code == '\\'))
            ph_buffer_format(out, "\\%c", *start);
        else
            ph_buffer_add(out, start, (size_t)(text - start));
    }
}

void ph_yaml_scalar(struct ph_buffer *out, const char *text)
{
    if (!all_printable(text, false)) {
        ph_buffer_text(out, "\"");
        add_escaped(out, text, true);
        ph_buffer_text(out, "\"");
    } else if (may_be_plain(text)) {
        ph_buffer_text(out, text);
    } else {
        ph_buffer_text(out, "'");
        for (; *text; text++)
            ph_buffer_add(out, *text == '\'' ? "''" : text, *text == '\'' ? 2 : 1);
        ph_buffer_text(out, "'");
    }
}

void ph_yaml_unexpanded(struct ph_buffer *out, const char *text)
{
    struct ph_buffer kept = {0};
    ph_buffer_text(&kept, "");
    for (; *text; text++)
        ph_buffer_format(&kept, "%s%c", strncmp(text, "${", 2) == 0 ? "$" : "", *text);
    ph_yaml_scalar(out, kept.bytes);
    ph_buffer_free(&kept);
}

void ph_yaml_block(struct ph_buffer *out, const char *text, int indent)
{
    if (!strpbrk(text, "\n'") || (!strchr(text, '\n') && may_be_plain(text)) ||
        !all_printable(text, true) || isspace((unsigned char)*text) ||
        strchr(text, '\0')[-1] == '\n') {
        ph_yaml_scalar(out, text);
        return;
    }
    ph_buffer_text(out, "|-");
    for (int length; *text; text += length + (text[length] == '\n')) {
        length = (int)strcspn(text, "\n");
        ph_buffer_format(out, "\n%*s%.*s", length ? indent : 0, "", length, text);
    }
}

void ph_yaml_comment(struct ph_buffer *out, const char *text, int indent)
{
    struct ph_buffer valid = {0};
    ph_buffer_text(&valid, "");
    ph_buffer_escape(&valid, text, strlen(text), PH_ESCAPE_NOTHING);
    ph_buffer_format(out, "%*s%s", indent, "", *text == '#' ? "" : "# ");
    add_escaped(out, valid.bytes, false);
    ph_buffer_text(out, "\n");
    ph_buffer_free(&valid);
}
