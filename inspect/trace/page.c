/* The viewer, which the build puts into the program from inspect/viewer. */
#include "inspect/trace/trace.h"

extern const char ph_viewer_markup[], ph_viewer_style[], ph_viewer_model[], ph_viewer_script[];

void ph_page_head(struct ph_writer *out)
{
    ph_put(out, ph_viewer_markup);
    ph_put(out, "<style>\n");
    ph_put(out, ph_viewer_style);
    ph_put(out, "</style>\n<script id=\"data\" type=\"application/json\">{\"logs\":[");
}

void ph_page_tail(struct ph_writer *out, const char *const *captions, size_t count)
{
    ph_put(out, "],\"captions\":[");
    for (size_t i = 0; i < count; i++) {
        ph_put(out, i ? "," : "");
        ph_put_quoted(out, captions[i]);
    }
    ph_put(out, "]}</script>\n<script>\n");
    ph_put(out, ph_viewer_model);
    ph_put(out, ph_viewer_script);
    ph_put(out, "</script>\n");
}
