/*
 * The control socket's protocol. A client sends one line of JSON,
 *
 *     {"command": "status" | "table" | "reload" | "stop" | "run", "job": NAME, "args": [OPTION...]}
 *
 * where "table" is the status for people, `job` is for "run", and `args` adds
 * options to a script's `phased run`.
 * Each line of the answer begins with a tag, and the last has PH_CONTROL_EXIT.
 */
#ifndef PH_DAEMON_CONTROL_PROTOCOL_H
#define PH_DAEMON_CONTROL_PROTOCOL_H

enum ph_control_tag { PH_CONTROL_STDOUT = '1', PH_CONTROL_STDERR = '2', PH_CONTROL_EXIT = '=' };

#endif
