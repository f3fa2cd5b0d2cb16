/*
 * The overlay is a folder that mirrors absolute paths. A real file is copied into
 * it before its first change, and the operation is then done there, so that the
 * kernel gives every result and error. What was removed is remembered by path.
 */
#ifndef PH_INSPECT_SIMULATION_OVERLAY_H
#define PH_INSPECT_SIMULATION_OVERLAY_H

#include <limits.h>

#include "loop/files.h"

/* A path without links or dots, behind the overlay's own: `text` is the copy and `real` the
 * original.
 */
struct ph_overlay_path {
    char text[2 * PATH_MAX];
    char *real;
    bool slash; /* it was given with one at its end */
};

/* A number that these functions return may be a negative errno. */

/* It is made at the first write, which learns the status of its folder. */
bool ph_overlay_exists(void);
void ph_overlay_make(struct stat *status);

/* For a name from the kernel: whether it is a copy's, and making it what the program knows. */
bool ph_overlay_holds(const char *name);
void ph_overlay_strip(char *name);

/* Resolves links through the overlay; the last part's only if `follows`. */
int ph_overlay_resolve(struct ph_overlay_path *path, const char *name, bool follows);

/* Where the path is now. For one that is nowhere, a place where it is not. */
const char *ph_overlay_locate(struct ph_overlay_path *path);

/* The overlay's entries, and the real ones that show through, as PH_FILE_LIST gives them. */
int64_t ph_overlay_list(struct ph_overlay_path *path, char **entries);

/* Gives the overlay the path's folders, the path itself if it exists, and with `tree` all below it.
 */
int ph_overlay_copy_up(struct ph_overlay_path *path, bool tree);

/* So that the kernel sees that a folder is not empty. */
int ph_overlay_copy_an_entry(struct ph_overlay_path *path);

/* The original no longer shows through. */
void ph_overlay_hide(const struct ph_overlay_path *path);

/* A descriptor that must follow its file if that is copied. */
void ph_overlay_note_open(int fd);

/* Removes the overlay of the run that had this process id, if it made one. */
void ph_overlay_remove(const char *folder, pid_t run);
void ph_remove_tree(const char *path);

#endif
