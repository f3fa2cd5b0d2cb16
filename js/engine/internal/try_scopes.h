/*
 * The scopes of a `try` statement. A closure shares a variable's slot in the frame until the scope
 * is left. An exception or a `return` skips that step, so `catch` and `finally` make up for it.
 */

/* Scopes are numbered in the order of the source. Leaving one that is not open does nothing. */
static void leave_scopes_since(JSParseState *s, int first)
{
    for (int scope = first; scope < s->cur_func->scope_count; scope++) {
        emit_op(s, OP_leave_scope);
        emit_u16(s, scope);
    }
}

/* Sets a handler beneath the value on top of the stack, which waits in a variable meanwhile. */
static int emit_catch_under_value(JSParseState *s, int handler)
{
    int slot = add_var(s->ctx, s->cur_func, JS_ATOM__ret_);
    if (slot < 0)
        return -1;
    emit_op(s, OP_put_loc);
    emit_u16(s, slot);
    emit_goto(s, OP_catch, handler);
    emit_op(s, OP_get_loc);
    emit_u16(s, slot);
    return 0;
}
