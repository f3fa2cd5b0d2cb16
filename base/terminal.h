/* Raw mode of the terminal on standard input. */
#ifndef PH_BASE_TERMINAL_H
#define PH_BASE_TERMINAL_H

/*
 * Keys then come one by one, with no echo and no signals. SIGINT and SIGTERM undo that before they
 * kill the process. Returns 0 or a negative errno.
 */
int ph_terminal_make_raw(void);

/* Does nothing unless it is raw. A signal handler may call this. */
void ph_terminal_restore(void);

#endif
