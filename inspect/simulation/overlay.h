/*
 * The layer is a folder that mirrors absolute paths. A real file is copied into
 * it before its first change, and the operation is then done there, so that the
 * kernel gives every result and error. What was removed is remembered by path.
 */
#ifndef PH_INSPECT_SIMULATION_OVERLAY_H
#define PH_INSPECT_SIMULATION_OVERLAY_H

#include <limits.h>

#include "loop/files.h"

/* A path without links or dots, behind the layer's own: `text` is the copy and `real` the original.
 */
struct ph_layer_path {
    char text[2 * PATH_MAX];
    char *real;
    bool slash; /* it was given with one at its end */
};

/* ---- layer.c. A number that is returned may be a negative errno. ---- */

/* It is made at the first write. */
bool ph_layer_exists(void);
void ph_layer_make(void);

/* For a name from the kernel: whether it is a copy's, and making it what the program knows. */
bool ph_layer_holds(const char *name);
void ph_layer_strip(char *name);

/* Resolves links through the layer; the last part's only if `follows`. */
int ph_layer_resolve(struct ph_layer_path *path, const char *name, bool follows);

/* Where the path is now. For one that is nowhere, a place where it is not. */
const char *ph_layer_locate(struct ph_layer_path *path);

/* The layer's entries, and the real ones that show through, as PH_FILE_LIST gives them. */
int64_t ph_layer_list(struct ph_layer_path *path, char **entries);

/* Gives the layer the path's folders, the path itself if it exists, and with `tree` all below it.
 */
int ph_layer_copy_up(struct ph_layer_path *path, bool tree);

/* So that the kernel sees that a folder is not empty. */
int ph_layer_copy_an_entry(struct ph_layer_path *path);

/* The original no longer shows through. */
void ph_layer_hide(const struct ph_layer_path *path);

/* A descriptor that must follow its file if that is copied. */
void ph_layer_note_open(int fd);

/* ---- stamps.c ---- */

void ph_stamps_begin(const struct stat *layer);

/* Gives a file the run's time. With no path, the descriptor's file. */
void ph_stamp(int fd, const char *path);

/* The same for a copy and its folder, if the kernel has just given them the real time. */
void ph_stamp_change(struct ph_layer_path *path);

/* In the result of a PH_FILE_STAT. */
void ph_hide_real_times(struct ph_file_op *op);

#endif
