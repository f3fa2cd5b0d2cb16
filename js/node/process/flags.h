#ifndef PH_JS_NODE_PROCESS_FLAGS_H
#define PH_JS_NODE_PROCESS_FLAGS_H

/* The options of Node's that this process was given, for `process.execArgv`. NULL-terminated, or
 * NULL. */
extern char **ph_node_flags;

#endif
