/*
 * Drops the check on a `let` or `const` wherever it is certain to have its value. The engine's
 * peephole rules then apply to it as they do to a `var`, so that `i++` is one instruction.
 *
 * This works on the code between resolve_variables() and resolve_labels(). It follows the set of
 * locals that may be uninitialized along every jump. A handler begins with the set that its
 * OP_catch had, because the scopes that a `try` block enters are out of the handler's sight.
 */

enum { PH_TRACKED_LOCALS = 256, PH_MAX_FLOW_PASSES = 6 };

struct ph_locals {
    uint64_t bits[PH_TRACKED_LOCALS / 64];
};

struct ph_flow {
    JSFunctionDef *function;
    struct ph_locals *at_labels;
    struct ph_locals used_early; /* those that some instruction may find uninitialized */
    bool rewrites;               /* set once `at_labels` is complete */
};

static bool ph_has_local(const struct ph_locals *set, int index)
{
    return index >= PH_TRACKED_LOCALS || (set->bits[index / 64] >> index % 64 & 1);
}

static void ph_put_local(struct ph_locals *set, int index, bool member)
{
    uint64_t bit = UINT64_C(1) << index % 64;
    if (index < PH_TRACKED_LOCALS)
        set->bits[index / 64] = (set->bits[index / 64] & ~bit) | (member ? bit : 0);
}

/* Returns whether `set` grew. */
static bool ph_add_locals(struct ph_locals *set, const struct ph_locals *more)
{
    uint64_t added = 0;
    for (size_t i = 0; i < countof(set->bits); i++) {
        added |= more->bits[i] & ~set->bits[i];
        set->bits[i] |= more->bits[i];
    }
    return added;
}

/* For an instruction whose operand is a local. */
static void ph_follow_local(struct ph_flow *flow, uint8_t *pc, struct ph_locals *unset)
{
    int index = get_u16(pc + 1);
    bool writes = *pc == OP_put_loc || *pc == OP_set_loc;
    bool checks = *pc == OP_get_loc_check || *pc == OP_put_loc_check;
    if (*pc == OP_set_loc_uninitialized)
        return ph_put_local(unset, index, true);
    if (!writes && ph_has_local(unset, index))
        ph_put_local(&flow->used_early, index, true);
    else if (flow->rewrites && checks)
        *pc = *pc == OP_get_loc_check ? OP_get_loc : OP_put_loc;
    if (writes || checks || *pc == OP_put_loc_check_init)
        ph_put_local(unset, index, false);
}

static bool ph_ends_block(int op)
{
    return op == OP_goto || op == OP_return || op == OP_return_undef || op == OP_return_async ||
           op == OP_throw || op == OP_throw_error || op == OP_ret;
}

/* Returns whether a jump has added to a label that was already passed. */
static bool ph_follow_code(struct ph_flow *flow)
{
    JSFunctionDef *function = flow->function;
    uint8_t *start = function->byte_code.buf, *end = start + function->byte_code.size;
    struct ph_locals unset = {0};
    bool unsettled = false;
    if (function->is_derived_class_constructor && function->this_var_idx >= 0)
        ph_put_local(&unset, function->this_var_idx, true);
    for (uint8_t *pc = start; pc < end; pc += opcode_info[*pc].size) {
        int format = opcode_info[*pc].fmt;
        if (format == OP_FMT_loc) {
            ph_follow_local(flow, pc, &unset);
        } else if (format == OP_FMT_label || format == OP_FMT_atom_label_u8) {
            uint32_t label = get_u32(pc + (format == OP_FMT_label ? 1 : 5));
            bool grew = ph_add_locals(&flow->at_labels[label], &unset);
            if (*pc == OP_label)
                unset = flow->at_labels[label];
            else if (grew && function->label_slots[label].pos2 <= pc - start)
                unsettled = true;
        }
        if (ph_ends_block(*pc))
            unset = (struct ph_locals){0};
    }
    return unsettled;
}

/* An assignment that keeps its check need not copy a value that the statement then drops. */
static void ph_shorten_assignment(uint8_t *copy, const uint8_t *put, uint8_t *drop)
{
    bool counts = *copy == OP_post_inc || *copy == OP_post_dec;
    if ((*put != OP_put_loc_check && *put != OP_put_var_ref_check) || (*copy != OP_dup && !counts))
        return;
    *copy = !counts ? OP_nop : *copy == OP_post_inc ? OP_inc : OP_dec;
    *drop = OP_nop;
}

static void ph_erase_needless(const struct ph_flow *flow)
{
    const JSFunctionDef *function = flow->function;
    uint8_t *start = function->byte_code.buf, *end = start + function->byte_code.size;
    uint8_t *last = NULL, *before_last = NULL;
    for (uint8_t *pc = start; pc < end; pc += opcode_info[*pc].size) {
        if (*pc == OP_source_loc)
            continue;
        if (*pc == OP_drop && before_last)
            ph_shorten_assignment(before_last, last, pc);
        if (*pc == OP_set_loc_uninitialized && flow->rewrites && !function->has_eval_call) {
            int index = get_u16(pc + 1);
            const JSVarDef *local = &function->vars[index];
            if (local->var_kind == JS_VAR_NORMAL && !local->is_captured &&
                !ph_has_local(&flow->used_early, index))
                memset(pc, OP_nop, opcode_info[*pc].size);
        }
        before_last = last;
        last = pc;
    }
}

/* Returns -1 if it threw. */
static int ph_drop_needless_checks(JSContext *ctx, JSFunctionDef *function)
{
    struct ph_flow flow = {.function = function};
    bool has_lexicals = false;
    for (int i = 0; i < function->var_count; i++)
        has_lexicals |= function->vars[i].is_lexical;
    if (has_lexicals &&
        !(flow.at_labels = js_calloc(ctx, function->label_count + 1, sizeof(*flow.at_labels))))
        return -1;
    for (int pass = 0; has_lexicals && pass < PH_MAX_FLOW_PASSES && !flow.rewrites; pass++)
        flow.rewrites = !ph_follow_code(&flow);
    if (flow.rewrites)
        ph_follow_code(&flow);
    js_free(ctx, flow.at_labels);
    ph_erase_needless(&flow);
    return 0;
}
