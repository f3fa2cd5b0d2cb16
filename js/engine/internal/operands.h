/* What fast_paths.h asks about an instruction's operands. None of this runs a script's code. */

static JSValue js_typed_array_get_length(JSContext *ctx, JSValueConst this_val);

/* Where an object keeps its own data property, or NULL. `flags` are those that it must have. */
static PH_ALWAYS_INLINE JSValue *ph_own_value(JSValueConst object, JSAtom key, int flags)
{
    JSProperty *property;
    const JSShapeProperty *entry =
        JS_IsObject(object) ? ph_find_own_property(&property, JS_VALUE_GET_OBJ(object), key) : NULL;
    return entry && (entry->flags & (JS_PROP_TMASK | flags)) == flags ? &property->u.value : NULL;
}

/*
 * The slot in which the instruction whose key is at `pc` last found its property. Instructions may
 * share a hint, and nothing ever clears one, because each use checks it against the shape.
 */
static PH_ALWAYS_INLINE uint8_t *ph_slot_hint(JSRuntime *rt, const uint8_t *pc)
{
    return &rt->slot_hints[(uintptr_t)pc / 4 % PH_SLOT_HINTS];
}

/* Like ph_own_value() for the key at `pc`, but NULL unless the hint is right. */
static PH_ALWAYS_INLINE JSValue *ph_hinted_value(JSRuntime *rt, JSValueConst value,
                                                 const uint8_t *pc, int flags)
{
    if (unlikely(!JS_IsObject(value)))
        return NULL;
    const JSObject *object = JS_VALUE_GET_OBJ(value);
    size_t slot = *ph_slot_hint(rt, pc);
    const JSShapeProperty *entry = get_shape_prop(object->shape) + slot;
    if (slot >= (uint32_t)object->shape->prop_count || entry->atom != get_u32(pc) ||
        (entry->flags & (JS_PROP_TMASK | JS_PROP_LENGTH | flags)) != flags)
        return NULL;
    JSValue *found = &object->prop[slot].u.value;
    if (!found)
        __builtin_unreachable(); /* which spares the caller a test */
    return found;
}

/* Like ph_own_value() for the key at `pc`. It tries the hint first, and mends a wrong one. */
static PH_ALWAYS_INLINE JSValue *ph_recalled_value(JSRuntime *rt, JSValueConst object,
                                                   const uint8_t *pc)
{
    JSValue *value = ph_hinted_value(rt, object, pc, 0);
    if (!value && (value = ph_own_value(object, get_u32(pc), 0)))
        *ph_slot_hint(rt, pc) = (JSProperty *)value - JS_VALUE_GET_OBJ(object)->prop;
    return value;
}

/* The prototype of a string or a bare array, whose only named key is `length`. Else undefined. */
static PH_ALWAYS_INLINE JSValueConst ph_methods_of(JSContext *ctx, JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_STRING)
        return ctx->class_proto[JS_CLASS_STRING];
    bool is_bare_array = JS_IsObject(value) && JS_VALUE_GET_OBJ(value)->shape == ctx->array_shape;
    return is_bare_array ? ctx->class_proto[JS_CLASS_ARRAY] : JS_UNDEFINED;
}

/* Whether its `length` leads to the built-in getter. */
static inline bool ph_has_plain_length(JSObject *array)
{
    JSProperty *property;
    const JSShapeProperty *entry;
    for (JSObject *at = array; !(entry = ph_find_own_property(&property, at, JS_ATOM_length));)
        if (!(at = at->shape->proto) || at->is_exotic)
            return false;
    const JSObject *getter =
        (entry->flags & JS_PROP_TMASK) == JS_PROP_GETSET ? property->u.getset.getter : NULL;
    return getter && getter->class_id == JS_CLASS_C_FUNCTION &&
           getter->u.cfunc.c_function.getter == js_typed_array_get_length;
}

/* Of a string, an array or a typed array. Negative where the property has to be read. */
static PH_ALWAYS_INLINE int32_t ph_known_length(JSValueConst value)
{
    if (JS_VALUE_GET_TAG(value) == JS_TAG_STRING)
        return JS_VALUE_GET_STRING(value)->len;
    JSObject *object = JS_IsObject(value) ? JS_VALUE_GET_OBJ(value) : NULL;
    if (object && object->class_id == JS_CLASS_ARRAY) {
        JSValueConst length = object->prop[0].u.value;
        return JS_VALUE_GET_TAG(length) == JS_TAG_INT ? JS_VALUE_GET_INT(length) : -1;
    }
    return object && is_typed_array(object->class_id) && ph_has_plain_length(object)
               ? (int32_t)object->u.array.count
               : -1;
}

static PH_ALWAYS_INLINE bool ph_is_identical(JSContext *ctx, JSValueConst a, JSValueConst b)
{
    int tag = JS_VALUE_GET_TAG(a);
    if (tag != JS_VALUE_GET_TAG(b))
        return (JS_IsNumber(a) || JS_IsString(a) || JS_IsBigInt(a)) && js_strict_eq(ctx, a, b);
    if (tag == JS_TAG_INT || tag == JS_TAG_BOOL)
        return JS_VALUE_GET_INT(a) == JS_VALUE_GET_INT(b);
    if (tag == JS_TAG_UNDEFINED || tag == JS_TAG_NULL)
        return true;
    if (tag == JS_TAG_OBJECT)
        return JS_VALUE_GET_PTR(a) == JS_VALUE_GET_PTR(b);
    if (tag != JS_TAG_STRING)
        return js_strict_eq(ctx, a, b);
    JSString *x = JS_VALUE_GET_STRING(a), *y = JS_VALUE_GET_STRING(b);
    bool interned = x->atom_type == JS_ATOM_TYPE_STRING && y->atom_type == JS_ATOM_TYPE_STRING;
    return x == y || (!interned && js_string_eq(x, y));
}

/* What the instruction at `pc` will store the value at sp[-1] in, or NULL. */
static inline JSValue *ph_assigned(const uint8_t *pc, JSValue *sp, JSValue *locals,
                                   JSVarRef **captured)
{
    switch (*pc) {
    case OP_put_loc0 ... OP_put_loc3:
        return &locals[*pc - OP_put_loc0];
    case OP_put_loc8:
        return &locals[pc[1]];
    case OP_put_loc_check:
        return &locals[get_u16(pc + 1)];
    case OP_put_var_ref0 ... OP_put_var_ref3:
        return captured[*pc - OP_put_var_ref0]->pvalue;
    case OP_put_var_ref:
    case OP_put_var_ref_check:
        return captured[get_u16(pc + 1)]->pvalue;
    case OP_put_field:
        return ph_own_value(sp[-2], get_u32(pc + 1), JS_PROP_WRITABLE);
    default:
        return NULL;
    }
}

/*
 * For `text += tail`, where only the variable and the operand hold the string. Leaves both with
 * the longer string, which has room for more. Returns false if it did nothing.
 */
static bool ph_append_in_place(JSRuntime *rt, JSValue *variable, JSValue *operand, JSString *tail)
{
    JSString *text = JS_VALUE_GET_STRING(*operand);
    uint32_t length = text->len + tail->len;
    if (JS_VALUE_GET_TAG(*variable) != JS_TAG_STRING || JS_VALUE_GET_STRING(*variable) != text ||
        JS_REF_COUNT(text) != 2 || text->atom_type || text->kind != JS_STRING_KIND_NORMAL ||
        tail->is_wide_char > text->is_wide_char || tail->len > JS_STRING_ROPE_SHORT_LEN ||
        length > JS_STRING_LEN_MAX / 2)
        return false;
    int wide = text->is_wide_char;
    if (js_malloc_usable_size_rt(rt, text) <= sizeof(*text) + ((size_t)length << wide)) {
        JSString *roomier = js_alloc_string_rt(rt, length + length / 4, wide);
        if (!roomier)
            return false;
        memcpy(strv(roomier), strv(text), (size_t)text->len << wide);
        roomier->len = text->len;
        JS_FreeValueRT(rt, *variable);
        JS_FreeValueRT(rt, *operand);
        *variable = JS_MKPTR(JS_TAG_STRING, text = roomier);
        *operand = js_dup(*variable);
    }
    if (wide) {
        copy_str16(str16(text) + text->len, tail, 0, tail->len);
    } else {
        memcpy(str8(text) + text->len, str8(tail), tail->len);
        str8(text)[length] = '\0';
    }
    text->len = length;
    return true;
}

/* The instructions that fast_paths.h has a label for. */
// clang-format off
#define PH_FAST_PATHS(X) \
    X(get_loc0) X(get_loc1) X(get_loc2) X(get_loc3) X(get_loc8) \
    X(get_arg0) X(get_arg1) X(get_arg2) X(get_arg3) \
    X(get_var_ref0) X(get_var_ref1) X(get_var_ref2) X(get_var_ref3) \
    X(get_var_ref) X(get_var_ref_check) X(for_of_next) \
    X(get_field) X(get_field2) X(put_field) X(get_var) \
    X(push_this) X(push_atom_value) X(dup) X(get_length) X(get_array_el) \
    X(add) X(add_loc) X(lt) X(lte) X(gt) X(gte) X(eq) X(neq) X(strict_eq) X(strict_neq) \
    X(lnot) X(is_undefined) X(is_null) X(is_undefined_or_null) X(typeof)
#define PH_FAST_ENTRY(name) [OP_##name] = &&fast_##name,
#define PH_LEAVE_FAST_PATH(name) dispatch_table[OP_##name] = &&case_OP_##name;
// clang-format on
