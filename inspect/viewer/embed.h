/* The viewer's files, which the build puts into the program. */
#ifndef PH_INSPECT_VIEWER_EMBED_H
#define PH_INSPECT_VIEWER_EMBED_H

extern const char ph_viewer_markup[], ph_viewer_style[];

/* In the order in which they must run, and then NULL. */
extern const char *const ph_viewer_scripts[];

#endif
