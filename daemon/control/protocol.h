/*
 * The control socket's protocol. A client sends one line of JSON,
 *
 *     {"command": WORD, "job": NAME, "args": [OPTION...], "run": ID, "onward": BOOLEAN}
 *
 * The words are those of ctl's actions that change something, and these:
 *
 *     status, table   the status as JSON, and for people
 *     open            the link that signs in to the dashboard
 *     run             `args` adds options to a script's `phased run`
 *     flush           writes the history, of one job or of all, for the client to read
 *     follow          the output of that run, else of the current or next one; `onward` adds a
 *                     service's later runs. The status is PH_CONTROL_RUN_OVER if that run is.
 *
 * Each line of the answer begins with a tag, and the last has PH_CONTROL_EXIT.
 */
#ifndef PH_DAEMON_CONTROL_PROTOCOL_H
#define PH_DAEMON_CONTROL_PROTOCOL_H

enum ph_control_tag { PH_CONTROL_STDOUT = '1', PH_CONTROL_STDERR = '2', PH_CONTROL_EXIT = '=' };

enum { PH_CONTROL_RUN_OVER = 3 };

#endif
