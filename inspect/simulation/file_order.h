/*
 * A pool request acts on its files at some time between the call and the callback.
 * That is as late as can be, unless the schedule puts it before another operation
 * on the same file: only such an operation could tell the difference.
 */
#ifndef PH_INSPECT_SIMULATION_FILE_ORDER_H
#define PH_INSPECT_SIMULATION_FILE_ORDER_H

#include "inspect/simulation/whole_files.h"

struct ph_effect {
    struct ph_link link; /* until it has been done */
    struct ph_loop *loop;
    struct ph_work *work;
    uint32_t serial, passed;
    char *names[2];   /* of its files, once they were needed */
    bool indexed;     /* in path_index.h */
    uint64_t results; /* a hash of what it has found */
    struct ph_whole_file whole;
};

void ph_effect_add(struct ph_effect *effect, struct ph_loop *loop, struct ph_work *work);

/* Does the work, unless that has happened already. */
void ph_effect_finish(struct ph_effect *effect);

/* Tells how far it has got, and what it has found. */
uint64_t ph_effect_hash(const struct ph_effect *effect);

/* Forgets it. It may be zeroed, or done. */
void ph_effect_drop(struct ph_effect *effect);

/* Offers to do now each request whose order this operation could tell. */
void ph_file_order_observe(const struct ph_file_op *op);

/* A world's `file`. */
int64_t ph_file_order_perform(const struct ph_world *world, struct ph_file_op *op);

#endif
