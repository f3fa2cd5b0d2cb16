/*
 * Names what a script called when that is no function, as V8 does: "fs.watch is not a function".
 * The name is read from the bytecode, in which a call has the position of its callee's last name.
 */

enum { PH_MAX_NAME_PARTS = 6, PH_MAX_CALLEE_DISTANCE = 256 }; /* the latter in instructions */

/* The name of the variable that this instruction reads, or JS_ATOM_NULL. */
static JSAtom ph_variable_read(const JSFunctionBytecode *code, const uint8_t *pc)
{
    int op = *pc, local = -1, argument = -1, captured = -1;
    if (op == OP_get_var)
        return get_u32(pc + 1);
    /* An assignment and a read that follows it have become one OP_set_loc. */
    if (op == OP_get_loc || op == OP_get_loc_check || op == OP_set_loc)
        local = get_u16(pc + 1);
    else if (op == OP_get_loc8 || op == OP_set_loc8)
        local = pc[1];
    else if (op >= OP_set_loc0 && op <= OP_set_loc3)
        local = op - OP_set_loc0;
    else if (op >= OP_get_loc0 && op <= OP_get_loc3)
        local = op - OP_get_loc0;
    else if (op == OP_get_arg)
        argument = get_u16(pc + 1);
    else if (op >= OP_get_arg0 && op <= OP_get_arg3)
        argument = op - OP_get_arg0;
    else if (op == OP_get_var_ref || op == OP_get_var_ref_check)
        captured = get_u16(pc + 1);
    else if (op >= OP_get_var_ref0 && op <= OP_get_var_ref3)
        captured = op - OP_get_var_ref0;

    if (captured >= 0)
        return code->closure_var[captured].var_name;
    int index = local >= 0 ? code->arg_count + local : argument;
    return index >= 0 && code->vardefs ? code->vardefs[index].var_name : JS_ATOM_NULL;
}

static JSAtom ph_property_read(const uint8_t *pc)
{
    return *pc == OP_get_field || *pc == OP_get_field2 ? get_u32(pc + 1) : JS_ATOM_NULL;
}

static bool ph_same_position(JSContext *ctx, JSFunctionBytecode *code, const uint8_t *a,
                             const uint8_t *b)
{
    int columns[2];
    return find_line_num(ctx, code, a - code->byte_code_buf, &columns[0]) ==
               find_line_num(ctx, code, b - code->byte_code_buf, &columns[1]) &&
           columns[0] == columns[1];
}

/* Fills in the names from the last to the first, and returns how many. JS_ATOM_NULL is unknown. */
static int ph_callee_names(JSContext *ctx, const JSStackFrame *frame, JSAtom *names)
{
    JSFunctionBytecode *code = frame ? JS_GetFunctionBytecode(frame->cur_func) : NULL;
    const uint8_t *recent[PH_MAX_CALLEE_DISTANCE];
    int end = 0;
    for (const uint8_t *pc = code ? code->byte_code_buf : NULL; code && pc < frame->cur_pc;
         pc += short_opcode_info(*pc).size)
        recent[end++ % PH_MAX_CALLEE_DISTANCE] = pc;
    const uint8_t *call = end ? recent[(end - 1) % PH_MAX_CALLEE_DISTANCE] : NULL;
    if (!call || (*call != OP_apply && short_opcode_info(*call).fmt != OP_FMT_npop &&
                  short_opcode_info(*call).fmt != OP_FMT_npopx))
        return 0;

    int count = 0;
    for (int at = end - 2; at >= max_int(0, end - PH_MAX_CALLEE_DISTANCE); at--) {
        const uint8_t *pc = recent[at % PH_MAX_CALLEE_DISTANCE];
        JSAtom property = ph_property_read(pc);
        JSAtom name = property ? property : ph_variable_read(code, pc);
        /* `this` has no position of its own, so as an argument it shares the callee's. */
        if (!count && !(name && name != JS_ATOM_this && ph_same_position(ctx, code, pc, call)))
            continue;
        bool last = count == PH_MAX_NAME_PARTS - 1;
        names[count++] = last && property ? JS_ATOM_NULL : name;
        if (!property || last)
            break;
    }
    return count;
}

static JSValue ph_throw_not_callable(JSContext *ctx)
{
    JSAtom names[PH_MAX_NAME_PARTS];
    int count = ph_callee_names(ctx, ctx->rt->current_stack_frame, names);
    if (!count)
        return JS_ThrowTypeErrorNotAFunction(ctx);
    char text[PH_MAX_NAME_PARTS * (ATOM_GET_STR_BUF_SIZE + 1)], *end = text;
    while (count--) {
        char name[ATOM_GET_STR_BUF_SIZE];
        end = stpcpy(end, names[count] ? JS_AtomGetStr(ctx, name, sizeof(name), names[count])
                                       : "(intermediate value)");
        end = stpcpy(end, count ? "." : "");
    }
    return JS_ThrowTypeError(ctx, "%s is not a function", text);
}
