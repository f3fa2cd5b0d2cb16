/*
 * Part of the interpreter's body: the usual cases of the commonest instructions. Each either does
 * all of its work, or changes nothing and goes to the engine's own case. Some also do the work of
 * the instruction that follows, which saves a dispatch and a trip through the stack.
 *
 * None of them reports a use of the heap, so an observer of those turns them all off.
 */
// clang-format off

/* Pushes the result of a test, or takes the jump that follows. A backward jump polls for interrupts,
 * so it is left to the engine. */
#define PH_END_TEST(condition) {                                                                   \
    bool holds = (condition);                                                                      \
    if (*pc == OP_if_false8 && get_i8(pc + 1) > 0) {                                               \
        if (holds) { pc += 2; BREAK; }                                                             \
        pc += 1 + pc[1];                                                                           \
        BREAK;                                                                                     \
    }                                                                                              \
    if (*pc == OP_if_true8 && get_i8(pc + 1) > 0) {                                                \
        if (!holds) { pc += 2; BREAK; }                                                            \
        pc += 1 + pc[1];                                                                           \
        BREAK;                                                                                     \
    }                                                                                              \
    if (*pc == OP_if_false && holds) { pc += 5; BREAK; }                                           \
    *sp++ = js_bool(holds);                                                                        \
    BREAK;                                                                                         \
}

/* Pushes a variable, or the property of it that is read next. */
#define PH_PUSH_VARIABLE(variable) {                                                               \
    const JSValue *value = &(variable), *member;                                                   \
    if (*pc == OP_get_field && (member = ph_hinted_value(rt, *value, pc + 1, 0))) {                \
        *sp++ = js_dup(*member);                                                                   \
        pc += 5;                                                                                   \
        BREAK;                                                                                     \
    }                                                                                              \
    *sp++ = js_dup(*value);                                                                        \
    BREAK;                                                                                         \
}

#define PH_COMPARE(name, operator) {                                                               \
    double left, right;                                                                            \
    if (likely(JS_VALUE_IS_BOTH_INT(sp[-2], sp[-1]))) {                                            \
        sp -= 2;                                                                                   \
        PH_END_TEST(JS_VALUE_GET_INT(sp[0]) operator JS_VALUE_GET_INT(sp[1]));                     \
    }                                                                                              \
    if (!js_arith_to_float64(sp[-2], &left) || !js_arith_to_float64(sp[-1], &right))               \
        goto case_OP_##name;                                                                       \
    sp--;                                                                                          \
    sp[-1] = js_bool(left operator right);                                                         \
    BREAK;                                                                                         \
}

/* Tests the operands from sp[0] on, and frees them. */
#define PH_TEST_OPERANDS(count, condition) {                                                       \
    sp -= (count);                                                                                 \
    bool result = (condition);                                                                     \
    JS_FreeValueRT(rt, sp[0]);                                                                     \
    if ((count) == 2)                                                                              \
        JS_FreeValueRT(rt, sp[1]);                                                                 \
    PH_END_TEST(result);                                                                           \
}

fast_get_loc0: PH_PUSH_VARIABLE(var_buf[0]);
fast_get_loc1: PH_PUSH_VARIABLE(var_buf[1]);
fast_get_loc2: PH_PUSH_VARIABLE(var_buf[2]);
fast_get_loc3: PH_PUSH_VARIABLE(var_buf[3]);
fast_get_loc8: PH_PUSH_VARIABLE(var_buf[*pc++]);
fast_get_arg0: PH_PUSH_VARIABLE(arg_buf[0]);
fast_get_arg1: PH_PUSH_VARIABLE(arg_buf[1]);
fast_get_arg2: PH_PUSH_VARIABLE(arg_buf[2]);
fast_get_arg3: PH_PUSH_VARIABLE(arg_buf[3]);
fast_get_var_ref0: PH_PUSH_VARIABLE(*var_refs[0]->pvalue);
fast_get_var_ref1: PH_PUSH_VARIABLE(*var_refs[1]->pvalue);
fast_get_var_ref2: PH_PUSH_VARIABLE(*var_refs[2]->pvalue);
fast_get_var_ref3: PH_PUSH_VARIABLE(*var_refs[3]->pvalue);

fast_get_var_ref_check:
    if (unlikely(JS_IsUninitialized(*var_refs[get_u16(pc)]->pvalue)))
        goto case_OP_get_var_ref_check;
fast_get_var_ref:
    pc += 2;
    PH_PUSH_VARIABLE(*var_refs[get_u16(pc - 2)]->pvalue);

fast_lt: PH_COMPARE(lt, <);
fast_lte: PH_COMPARE(lte, <=);
fast_gt: PH_COMPARE(gt, >);
fast_gte: PH_COMPARE(gte, >=);
fast_eq: PH_COMPARE(eq, ==);
fast_neq: PH_COMPARE(neq, !=);

fast_strict_eq: PH_TEST_OPERANDS(2, ph_is_identical(ctx, sp[0], sp[1]));
fast_strict_neq: PH_TEST_OPERANDS(2, !ph_is_identical(ctx, sp[0], sp[1]));
fast_is_undefined: PH_TEST_OPERANDS(1, JS_IsUndefined(sp[0]));
fast_is_null: PH_TEST_OPERANDS(1, JS_IsNull(sp[0]));
fast_is_undefined_or_null: PH_TEST_OPERANDS(1, JS_IsUndefined(sp[0]) || JS_IsNull(sp[0]));

fast_get_field: {
    const JSValue *member = ph_hinted_value(rt, sp[-1], pc, 0);
    if (!member)
        goto case_OP_get_field;
    set_value(ctx, &sp[-1], js_dup(*member));
    pc += 4;
    BREAK;
}

fast_get_field2: {
    const JSValue *member = ph_hinted_value(rt, sp[-1], pc, 0);
    if (!member && get_u32(pc) != JS_ATOM_length)
        member = ph_recalled_value(rt, ph_methods_of(ctx, sp[-1]), pc);
    if (!member)
        goto case_OP_get_field2;
    *sp++ = js_dup(*member);
    pc += 4;
    BREAK;
}

fast_put_field: {
    JSValue *member = ph_hinted_value(rt, sp[-2], pc, JS_PROP_WRITABLE);
    if (!member)
        goto case_OP_put_field;
    sp -= 2;
    set_value(ctx, member, sp[1]);
    JS_FreeValueRT(rt, sp[0]);
    pc += 4;
    BREAK;
}

/* A script's top-level `let` would hide a property of the global object. A module has none. */
fast_get_var: {
    if (JS_VALUE_GET_OBJ(ctx->global_var_obj)->shape->prop_count)
        goto case_OP_get_var;
    const JSValue *member = ph_recalled_value(rt, ctx->global_obj, pc);
    if (!member)
        goto case_OP_get_var;
    *sp++ = js_dup(*member);
    pc += 4;
    BREAK;
}

fast_lnot:
    sp--;
    PH_END_TEST((uint32_t)JS_VALUE_GET_TAG(*sp) <= JS_TAG_UNDEFINED ? !JS_VALUE_GET_INT(*sp)
                                                                    : !JS_ToBoolFree(ctx, *sp));

/* typeof x === 'string' */
fast_typeof:
    if (*pc != OP_push_atom_value || (pc[5] != OP_strict_eq && pc[5] != OP_strict_neq))
        goto case_OP_typeof;
    pc += 6;
    PH_TEST_OPERANDS(1, (js_operator_typeof(ctx, sp[0]) == get_u32(pc - 5)) ==
                            (pc[-1] == OP_strict_eq));

/* `a && b` and `a || b` are: dup, a jump, drop. */
fast_dup:
    if ((*pc == OP_if_false8 || *pc == OP_if_true8) && pc[2] == OP_drop && get_i8(pc + 1) > 0 &&
        (uint32_t)JS_VALUE_GET_TAG(sp[-1]) <= JS_TAG_UNDEFINED) {
        if (!JS_VALUE_GET_INT(sp[-1]) == (*pc == OP_if_false8)) {
            pc += 1 + pc[1];
            BREAK;
        }
        pc += 3;
        sp--;
        BREAK;
    }
    sp[0] = js_dup(sp[-1]);
    sp++;
    BREAK;

/* A method begins by storing `this` in a local. */
fast_push_this:
    if (!JS_IsObject(this_obj) || *pc < OP_put_loc0 || *pc > OP_put_loc3)
        goto case_OP_push_this;
    set_value(ctx, &var_buf[*pc++ - OP_put_loc0], js_dup(this_obj));
    BREAK;

fast_push_atom_value: {
    JSAtom atom = get_u32(pc);
    if (__JS_AtomIsTaggedInt(atom) || rt->atom_array[atom]->atom_type != JS_ATOM_TYPE_STRING)
        goto case_OP_push_atom_value;
    *sp++ = js_dup(JS_MKPTR(JS_TAG_STRING, rt->atom_array[atom]));
    pc += 4;
    BREAK;
}

fast_get_length: {
    int32_t length = ph_known_length(sp[-1]);
    if (length < 0)
        goto case_OP_get_length;
    set_value(ctx, &sp[-1], js_int32(length));
    BREAK;
}

fast_get_array_el: {
    if (likely(JS_VALUE_GET_TAG(sp[-2]) != JS_TAG_STRING) || JS_VALUE_GET_TAG(sp[-1]) != JS_TAG_INT)
        goto case_OP_get_array_el;
    JSString *text = JS_VALUE_GET_STRING(sp[-2]);
    uint32_t index = JS_VALUE_GET_INT(sp[-1]);
    if (index >= text->len)
        goto case_OP_get_array_el;
    sp--;
    set_value(ctx, &sp[-1], js_new_string_char(ctx, string_get(text, index)));
    if (unlikely(JS_IsException(sp[-1])))
        goto exception;
    BREAK;
}

fast_for_of_next: {
    const JSValue *element = ph_next_element(sp[-3 - *pc], sp[-2 - *pc]);
    if (!element)
        goto case_OP_for_of_next;
    pc++;
    *sp++ = js_dup(*element);
    *sp++ = JS_FALSE;
    BREAK;
}

/* text += tail. The assignment that follows then stores what is there already. */
fast_add: {
    if (JS_VALUE_GET_TAG(sp[-1]) != JS_TAG_STRING || JS_VALUE_GET_TAG(sp[-2]) != JS_TAG_STRING)
        goto case_OP_add;
    JSValue *variable = ph_assigned(pc, sp - 1, var_buf, var_refs);
    if (!variable || !ph_append_in_place(rt, variable, &sp[-2], JS_VALUE_GET_STRING(sp[-1])))
        goto case_OP_add;
    JS_FreeValueRT(rt, *--sp);
    BREAK;
}

fast_add_loc: {
    JSValue *variable = &var_buf[*pc];
    if (JS_VALUE_GET_TAG(sp[-1]) != JS_TAG_STRING || JS_VALUE_GET_TAG(*variable) != JS_TAG_STRING)
        goto case_OP_add_loc;
    JSValue operand = js_dup(*variable);
    bool appended = ph_append_in_place(rt, variable, &operand, JS_VALUE_GET_STRING(sp[-1]));
    JS_FreeValueRT(rt, operand);
    if (!appended)
        goto case_OP_add_loc;
    JS_FreeValueRT(rt, *--sp);
    pc++;
    BREAK;
}
// clang-format on
