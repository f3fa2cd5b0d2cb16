/* The playground: the trace page with an editor, and the server that runs what is typed there. */
#ifndef PH_INSPECT_PLAY_PLAY_H
#define PH_INSPECT_PLAY_PLAY_H

/* Runs until a signal ends the process. `file` may be empty. Returns only if it cannot start. */
void ph_play(char *port, char *file);

#endif
