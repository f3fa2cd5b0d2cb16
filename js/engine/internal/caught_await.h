/* An `await` whose rejection the surrounding instructions handle themselves. */

/* Awaits the top of the stack. A rejection goes to `rejected`, with the reason in that place. */
static void emit_await_or_goto(JSParseState *s, int rejected)
{
    int caught = emit_goto(s, OP_catch, -1);
    /* The handler's mark must stay where it is, so a copy of the value goes above it. */
    emit_op(s, OP_dup1);
    emit_op(s, OP_swap);
    emit_op(s, OP_await);
    emit_op(s, OP_nip_catch);
    int fulfilled = emit_goto(s, OP_goto, -1);
    emit_label(s, caught);
    emit_op(s, OP_nip);
    emit_goto(s, OP_goto, rejected);
    emit_label(s, fulfilled);
    emit_op(s, OP_nip);
}
