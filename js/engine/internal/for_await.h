/*
 * Exceptions in `for await`. The interpreter closes an iterator while it unwinds, where it cannot
 * await. So this loop has a real handler in the place of the iterator's marker on the stack:
 *
 *     iterator next handler
 */

struct for_await {
    int handler;
    int in_body; /* a variable: false while the iterator itself runs, whose errors do not close it
                  */
};

/* Follows OP_for_await_of_start. */
static int begin_for_await(JSParseState *s, struct for_await *loop)
{
    loop->in_body = add_var(s->ctx, s->cur_func, JS_ATOM__ret_);
    if (loop->in_body < 0)
        return -1;
    emit_op(s, OP_drop);
    loop->handler = emit_goto(s, OP_catch, -1);
    return 0;
}

static void set_in_body(JSParseState *s, const struct for_await *loop, bool in_body)
{
    emit_op(s, in_body ? OP_push_true : OP_push_false);
    emit_op(s, OP_put_loc);
    emit_u16(s, loop->in_body);
}

/* Follows the loop. The first exception wins over any from return(). */
static void end_for_await(JSParseState *s, const struct for_await *loop)
{
    int end = emit_goto(s, OP_goto, -1);

    emit_label(s, loop->handler); /* iterator next error */
    emit_op(s, OP_get_loc);
    emit_u16(s, loop->in_body);
    int rethrow = emit_goto(s, OP_if_false, -1);

    emit_op(s, OP_rot3r);
    int closed = emit_goto(s, OP_catch, -1); /* error iterator next handler */
    emit_op(s, OP_dup3);
    emit_iterator_close(s, true, false);
    emit_op(s, OP_drop);
    emit_op(s, OP_undefined);
    emit_label(s, closed); /* error iterator next ignored */
    emit_op(s, OP_drop);
    emit_op(s, OP_rot3l);

    emit_label(s, rethrow);
    emit_op(s, OP_throw);
    emit_label(s, end);
}
