/*
 * The esbuild program. It is our tool and not the script's child, so it is found among the real
 * files and started in the real world, even from a simulated run.
 */
#ifndef PH_JS_MODULES_TYPESCRIPT_ESBUILD_H
#define PH_JS_MODULES_TYPESCRIPT_ESBUILD_H

#include "base/buffer.h"

#define PH_ESBUILD_MISSING                                                                         \
    "TypeScript and JSX need esbuild, and there is none in node_modules or on the PATH. Run "      \
    "'npm install --save-dev esbuild' or 'apt install esbuild'"

/* Whether the name of this file says that esbuild must transform it. */
bool ph_esbuild_is_needed(const char *file);

/* The path, for free(), of the project's own or else the system's. NULL if there is neither. */
char *ph_esbuild_find(const char *file);

/* Runs `argv[0]` to its end, and adds all that it prints. Returns 0 or a negative errno. */
int ph_esbuild_run(char *const *argv, struct ph_buffer *output);

/*
 * Sends one packet to the process's one `esbuild --service`, which starts now if need be, and ends
 * when it has been idle for a second. Any thread may call this. Both packets are without their
 * lengths. Returns 0 or a negative errno.
 */
int ph_esbuild_ask(const char *program, const char *version, const void *request, size_t size,
                   struct ph_buffer *answer);

#endif
