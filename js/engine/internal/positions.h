/*
 * Where in the source a call, a property read or an `await` is said to be. The engine by itself
 * gives the place of the last variable that it read, which for a call is inside its arguments.
 */

static void emit_source_loc_at(JSParseState *s, int line_num, int col_num);

static struct ph_position ph_token_position(const JSParseState *s)
{
    const JSToken *token = &s->token;
    bool on_line = token->ptr && token->ptr >= token->line_start;
    return (struct ph_position){token->line_num, on_line ? (int)(token->ptr - token->line_start) + 1
                                                         : token->col_num};
}

/* The code that is emitted next is at `position`. */
static void ph_emit_position(JSParseState *s, struct ph_position position)
{
    emit_source_loc_at(s, position.line, position.column);
}

/*
 * At a call's opening bracket. As in V8, the call is at the name before the bracket if there is
 * one, and `new` is at that word; `name` is the last of those.
 */
static struct ph_position ph_call_position(JSParseState *s, struct ph_position name, bool is_new)
{
    const uint8_t *end = s->last_ptr - 1;
    bool after_name = *end != ')' && *end != ']' && *end != '}' && *end != '.' && *end != '`';
    return is_new || after_name ? name : ph_token_position(s);
}
