/* A script or page as this process's one program. */
#ifndef PH_JS_PROGRAM_H
#define PH_JS_PROGRAM_H

#include "js/host/host.h"

/*
 * On the main thread: chooses the entry for the loop's mode, makes room on the
 * stack, and runs the program. Returns its exit code.
 */
int ph_program_run(struct ph_loop *loop, struct ph_js_options *options);

#endif
