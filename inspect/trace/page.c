#include "inspect/trace/page.h"

#include <errno.h>
#include <string.h>

#include "base/escape.h"
#include "base/io.h"
#include "inspect/viewer/embed.h"

void ph_page_add_head(struct ph_buffer *out)
{
    PH_BUFFER_TEXTS(out, ph_viewer_markup, "<style>\n", ph_viewer_style,
                    "</style>\n<script id=\"data\" type=\"application/json\">{\"logs\":[");
}

static void add_string(struct ph_buffer *out, const char *before, const char *text)
{
    PH_BUFFER_TEXTS(out, before, "\"");
    if (text)
        ph_buffer_escape(out, text, strlen(text), PH_ESCAPE_JSON_IN_HTML);
    ph_buffer_text(out, "\"");
}

void ph_page_add_tail(struct ph_buffer *out, const struct ph_page_notes *notes)
{
    ph_buffer_format(out, "],\"replay\":%s,\"difference\":%zu", notes->replay ? "true" : "false",
                     notes->difference);
    add_string(out, ",\"verdict\":", notes->verdict);
    add_string(out, ",\"reasons\":", notes->reasons);
    ph_buffer_text(out, "}</script>\n<script>\n");
    for (const char *const *script = ph_viewer_scripts; *script; script++)
        ph_buffer_text(out, *script);
    ph_buffer_text(out, "</script>\n");
}

/* A run that was killed leaves its log open, often in the middle of a row. */
static bool add_log(struct ph_buffer *out, const char *log)
{
    const char *end = strrchr(log, '\n');
    if (!end)
        return false;
    bool is_closed = end - log >= 2 && memcmp(end - 2, "\n]", 2) == 0;
    ph_buffer_add(out, log, (size_t)(end - log));
    ph_buffer_text(out, is_closed ? "" : "]");
    return true;
}

int ph_page_write(int fd, const char *const *logs, size_t count, const struct ph_page_notes *notes)
{
    struct ph_buffer page = {0};
    ph_page_add_head(&page);
    bool has_logs = true;
    for (size_t i = 0; i < count; i++) {
        ph_buffer_text(&page, i ? ",\n" : "");
        has_logs &= add_log(&page, logs[i]);
    }
    ph_page_add_tail(&page, notes);
    int error = page.failed ? -ENOMEM
                : !has_logs ? -ENODATA
                            : ph_write_all(fd, page.bytes, page.size);
    ph_buffer_free(&page);
    return error;
}
