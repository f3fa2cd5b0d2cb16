/* Puts the viewer's files into the program, each as a C string. */
#include "base/embed.h"

PH_EMBED(ph_viewer_markup, "viewer.html");
PH_EMBED(ph_viewer_style, "viewer.css");
PH_EMBED(ph_viewer_model, "model.js");
PH_EMBED(ph_viewer_script, "viewer.js");
