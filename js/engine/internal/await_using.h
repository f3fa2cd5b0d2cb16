/*
 * When leaving a scope awaits for an `await using` that has nothing to dispose of. Each resource
 * is two variables in a row, its value and its method, in the order of the declarations.
 */

/*
 * A null resource costs one job, which it shares with the async resources around it: any that
 * was disposed of before it, or the one whose turn comes next.
 */
static bool empty_resource_awaits(const JSFunctionBytecode *b, const JSValue *values, int resource)
{
    if (JS_IsUninitialized(values[resource]))
        return false;
    const JSVarDef *vars = b->vardefs + b->arg_count;
    int scope = vars[resource].scope_level;
    for (int i = resource + 2; i < b->var_count; i++)
        if (vars[i].scope_level == scope && vars[i].var_kind == JS_VAR_AWAIT_USING_METHOD &&
            JS_IsObject(values[i]))
            return false;
    for (int i = resource - 1; i >= 0; i--) {
        if (vars[i].scope_level != scope)
            continue;
        if (vars[i].var_kind == JS_VAR_AWAIT_USING_METHOD)
            return false;
        if (vars[i].var_kind == JS_VAR_USING_METHOD && JS_IsObject(values[i]))
            break;
    }
    return true;
}
