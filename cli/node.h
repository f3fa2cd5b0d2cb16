/* Node's own command line, with which programs start `process.execPath`. */
#ifndef PH_CLI_NODE_H
#define PH_CLI_NODE_H

#include <stdbool.h>

/*
 * Whether all of the command line is Node's: this program was started by the name `node`, or by a
 * script that took it for Node. All that follows the file is then the script's.
 */
bool ph_cli_is_node(void);

/* Whether the word is one of Node's options that we take. */
bool ph_cli_is_node_option(const char *word);

/*
 * Returns the words of `run` that mean the same as these, in a list that is never freed, or NULL if
 * memory ran out. Node's options before the file are kept for the script (js/node/process/flags.h).
 */
char **ph_cli_from_node(int *count, char **words);

#endif
