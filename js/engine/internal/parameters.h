/*
 * Parameters that default values change or capture. The engine keeps each parameter of such a
 * function twice, once for the list and once for the body. That shows only when the list assigns
 * to one or holds a closure, so other functions stay as they are.
 */

static bool list_is_observed(JSFunctionDef *fd)
{
    if (fd->has_eval_call || !list_empty(&fd->child_list))
        return true;
    const uint8_t *code = fd->byte_code.buf;
    for (size_t at = 0; at < fd->byte_code.size; at += opcode_info[code[at]].size)
        if (code[at] == OP_scope_put_var || code[at] == OP_scope_make_ref)
            return true;
    return false;
}

/* At the end of the list: the body starts with the values that the list has left. */
static void hand_over_parameters(JSParseState *s)
{
    JSFunctionDef *fd = s->cur_func;
    if (dbuf_error(&fd->byte_code) || !list_is_observed(fd))
        return;
    fd->shares_parameters = true;
    for (int i = 0; i < fd->arg_count; i++) {
        if (fd->args[i].var_name == JS_ATOM_NULL)
            continue;
        emit_op(s, OP_scope_get_var);
        emit_atom(s, fd->args[i].var_name);
        emit_u16(s, ARG_SCOPE_INDEX);
        emit_op(s, OP_put_arg);
        emit_u16(s, i);
    }
}

static bool contains_eval(JSFunctionDef *fd)
{
    struct list_head *item;
    if (fd->has_eval_call)
        return true;
    list_for_each(item, &fd->child_list)
    {
        if (contains_eval(list_entry(item, JSFunctionDef, link)))
            return true;
    }
    return false;
}

/*
 * At the end of the function: takes away the body's copy of each parameter that the body does not
 * declare again. The code of an eval() would look for the copy, so with one about they all stay.
 */
static void settle_parameters(JSFunctionDef *fd)
{
    if (!fd->shares_parameters || contains_eval(fd))
        return;
    for (int i = 0; i < fd->var_count; i++) {
        if (fd->vars[i].scope_level != ARG_SCOPE_INDEX)
            continue;
        int at = find_var(fd->ctx, fd, fd->vars[i].var_name);
        if (at < 0)
            continue;
        JSVarDef *copy =
            at & ARGUMENT_VAR_OFFSET ? &fd->args[at - ARGUMENT_VAR_OFFSET] : &fd->vars[at];
        if (!copy->is_redeclared) {
            JS_FreeAtom(fd->ctx, copy->var_name);
            copy->var_name = JS_ATOM_NULL;
        }
    }
}

static int find_body_var(JSContext *ctx, JSFunctionDef *fd, JSAtom name)
{
    int at = find_var(ctx, fd, name);
    return at < 0 && fd->shares_parameters ? find_var_in_scope(ctx, fd, name, ARG_SCOPE_INDEX) : at;
}
