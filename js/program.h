/* A script or page as this process's one program. */
#ifndef PH_JS_PROGRAM_H
#define PH_JS_PROGRAM_H

#include "js/host/host.h"

/*
 * On the main thread: chooses the entry for the loop's mode, makes room on the
 * stack, and makes the runtime. Returns NULL if memory ran out.
 */
struct ph_js *ph_program_new(struct ph_loop *loop, struct ph_js_options *options);

#endif
