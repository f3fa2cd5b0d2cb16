/* The compiler's searches among a module's own names, of which a large module has thousands. */

static int first_closure_var(JSContext *ctx, JSFunctionDef *fd, JSAtom name)
{
    return FIRST_NAMED(ctx, &fd->closure_var_index, JSClosureVar, fd->closure_var,
                       fd->closure_var_count, var_name, name);
}

/* Where a search can begin that must also notice `with` and `eval`, which no module lies inside. */
static int first_closure_var_to_try(JSContext *ctx, JSFunctionDef *fd, JSAtom name)
{
    return fd->module ? first_closure_var(ctx, fd, name) : 0;
}
