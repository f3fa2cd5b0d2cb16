/*
 * The tokens of a source, as the parser reads them. Only a parser can tell a division from a
 * regular expression, so the source is parsed, and no function is made of it.
 */

struct ph_token_log {
    struct ph_token *tokens;
    int count, room;
    bool complete;
};

/* The parser looks ahead and goes back. What it reads last at any place is right. */
static int ph_log_token(JSParseState *s)
{
    struct ph_token_log *log = s->ctx->rt->engine.token_log;
    uint32_t start = (uint32_t)(s->token.ptr - s->buf_start);
    while (log->count && log->tokens[log->count - 1].start >= start)
        log->count--;
    if (js_resize_array(s->ctx, (void **)&log->tokens, sizeof(*log->tokens), &log->room,
                        log->count + 1) < 0)
        return -1;
    log->tokens[log->count++] = (struct ph_token){start, (uint32_t)(s->buf_ptr - s->token.ptr)};
    return 0;
}

struct ph_token *ph_engine_tokenize(JSContext *ctx, const char *source, size_t size, int first_line,
                                    int type, size_t *count)
{
    struct ph_token_log log = {0};
    ctx->rt->engine.token_log = &log;
    ph_engine_eval(ctx, source, size, "", first_line, type);
    ctx->rt->engine.token_log = NULL;
    *count = (size_t)log.count;
    if (log.complete)
        return log.tokens;
    js_free(ctx, log.tokens);
    return NULL;
}

/* The parser has ended. Returns whether that is all that was wanted. */
static bool ph_end_token_log(JSRuntime *rt, bool failed)
{
    struct ph_token_log *log = rt->engine.token_log;
    if (log)
        log->complete = !failed;
    return log != NULL;
}
