#include "inspect/viewer/embed.h"

#include <stddef.h>

#include "base/embed.h"

PH_EMBED(ph_viewer_markup, "viewer.html");
PH_EMBED(ph_viewer_style, "viewer.css");
PH_EMBED(ph_viewer_terminal, "terminal.js");
PH_EMBED(ph_viewer_model, "model.js");
PH_EMBED(ph_viewer_questions, "questions.js");
PH_EMBED(ph_viewer_words, "words.js");
PH_EMBED(ph_viewer_widgets, "widgets.js");
PH_EMBED(ph_viewer_timeline, "timeline.js");
PH_EMBED(ph_viewer_console, "console.js");
PH_EMBED(ph_viewer_panel, "panel.js");
PH_EMBED(ph_viewer_viewer, "viewer.js");

const char *const ph_viewer_scripts[] = {
    ph_viewer_terminal, ph_viewer_model,   ph_viewer_questions, ph_viewer_words,  ph_viewer_widgets,
    ph_viewer_timeline, ph_viewer_console, ph_viewer_panel,     ph_viewer_viewer, NULL};
