#include "inspect/play/play.h"

#include <stdio.h>

#include "base/embed.h"
#include "inspect/trace/page.h"
#include "inspect/trace/session.h"

PH_EMBED(ph_play_server, "inspect/play/server.js");
PH_EMBED(ph_play_markup, "inspect/play/page/editor.html");
PH_EMBED(ph_play_style, "inspect/play/page/editor.css");
PH_EMBED(ph_play_preview, "inspect/play/page/preview.js");
PH_EMBED(ph_play_editor, "inspect/play/page/editor.js");

/* In the order of docs/guide.md. */
/* clang-format off */
#define EXAMPLES(X) \
    X(stack, "guide/stack.js") X(drain, "guide/drain.js") X(phases, "guide/phases.js") \
    X(order, "order.js") X(zero, "guide/zero.js") X(click, "guide/click.html") \
    X(frame, "guide/frame.html") X(race, "race.js") X(stuck, "guide/stuck.js")
/* clang-format on */

#define EMBED(name, file) PH_EMBED(ph_example_##name, "examples/" file);
EXAMPLES(EMBED)

void ph_play(char *port, char *file)
{
    static struct ph_buffer page;
    ph_page_add_head(&page);
    ph_page_add_tail(&page, &(struct ph_page_notes){0});
    PH_BUFFER_TEXTS(&page, ph_play_markup, "<style>\n", ph_play_style, "</style>\n<script>\n",
                    ph_play_preview, ph_play_editor, "</script>\n");
    if (page.failed) {
        fputs("phased: out of memory\n", stderr);
        return;
    }

#define ARGUMENTS(name, file) (char *)(file), (char *)ph_example_##name,
    char *args[] = {page.bytes, port, file, EXAMPLES(ARGUMENTS) NULL};
    struct ph_js_options server = {.file = "[play]", .source = ph_play_server, .args = args};
    struct ph_session session = {.mode = &ph_mode_node, .program = &server, .world = ph_world_real};
    if (ph_session_open(&session))
        ph_session_run();
}
