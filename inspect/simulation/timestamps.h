/* The times of the overlay's files follow the run's clock, so that they repeat. */
#ifndef PH_INSPECT_SIMULATION_TIMESTAMPS_H
#define PH_INSPECT_SIMULATION_TIMESTAMPS_H

#include "inspect/simulation/overlay.h"

void ph_timestamps_begin(const struct stat *overlay);

/* Gives a file the run's time. With no path, the descriptor's file. */
void ph_timestamps_touch(int fd, const char *path);

/* The same for a copy and its folder, if the kernel has just given them the real time. */
void ph_timestamps_note_change(struct ph_overlay_path *path);

/* In the result of a PH_FILE_STAT. */
void ph_timestamps_hide_real(struct ph_file_op *op);

#endif
