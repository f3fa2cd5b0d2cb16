/*
 * Reports each use of the heap to the observer of js/engine/touches.h. Most uses are reported as
 * PH_TOUCH_COMPARE, so that the engine need not tell its reads from its writes.
 *
 * A run that nobody observes pays nothing in the interpreter or at a call: observing replaces
 * entries of the table of instructions, and the classes' functions for calling.
 */

const struct ph_touch_observer *ph_touch_observer;
bool ph_touching;

static void ph_report(void *thing, uint32_t key, enum ph_touch how)
{
    ph_touch_observer->touch(thing, key, how);
}

/* ---- Objects ---- */

static bool ph_is_collection(const JSObject *object)
{
    return object->class_id >= JS_CLASS_MAP && object->class_id <= JS_CLASS_WEAKSET;
}

static bool ph_has_elements(const JSObject *object)
{
    return object->class_id == JS_CLASS_ARRAY || object->class_id == JS_CLASS_ARGUMENTS ||
           object->class_id == JS_CLASS_MAPPED_ARGUMENTS;
}

static void ph_touch_contents(JSObject *object)
{
    switch (object->class_id) {
    case JS_CLASS_REGEXP:
        ph_report(object, JS_ATOM_lastIndex, PH_TOUCH_COMPARE);
        /* fall through */
    case JS_CLASS_ARRAY:
    case JS_CLASS_ARGUMENTS:
    case JS_CLASS_DATE:
    case JS_CLASS_ARRAY_BUFFER:
        return ph_report(object, PH_KEY_CONTENTS, PH_TOUCH_COMPARE);
    case JS_CLASS_MAPPED_ARGUMENTS:
        for (uint32_t i = 0; object->fast_array && i < object->u.array.count; i++)
            ph_report(object->u.array.u.var_refs[i]->pvalue, PH_KEY_VARIABLE, PH_TOUCH_COMPARE);
        return ph_report(object, PH_KEY_CONTENTS, PH_TOUCH_COMPARE);
    case JS_CLASS_UINT8C_ARRAY ... JS_CLASS_DATAVIEW:
        return object->u.typed_array ? ph_touch_contents(object->u.typed_array->buffer) : (void)0;
    case JS_CLASS_MAP ... JS_CLASS_WEAKSET:
        ph_report(object, PH_KEY_STRUCTURE, PH_TOUCH_READ);
        return ph_report(object, PH_KEY_KEYS, PH_TOUCH_READ);
    case JS_CLASS_PROMISE:
        return ph_report(object, PH_KEY_CONTENTS, PH_TOUCH_READ);
    case JS_CLASS_MAP_ITERATOR:
    case JS_CLASS_SET_ITERATOR:
        if (object->u.map_iterator_data && JS_IsObject(object->u.map_iterator_data->obj))
            ph_touch_contents(JS_VALUE_GET_OBJ(object->u.map_iterator_data->obj));
        return ph_report(object, PH_KEY_CONTENTS, PH_TOUCH_WRITE);
    case JS_CLASS_ARRAY_ITERATOR:
        if (object->u.array_iterator_data && JS_IsObject(object->u.array_iterator_data->obj))
            ph_touch_contents(JS_VALUE_GET_OBJ(object->u.array_iterator_data->obj));
        return ph_report(object, PH_KEY_CONTENTS, PH_TOUCH_WRITE);
    /* These have nothing inside that changes. */
    case JS_CLASS_OBJECT:
    case JS_CLASS_ERROR ... JS_CLASS_SYMBOL:
    case JS_CLASS_MODULE_NS ... JS_CLASS_GENERATOR_FUNCTION:
    case JS_CLASS_BIG_INT:
    case JS_CLASS_PROXY:
    case JS_CLASS_PROMISE_RESOLVE_FUNCTION ... JS_CLASS_ASYNC_FUNCTION:
    case JS_CLASS_ASYNC_GENERATOR_FUNCTION:
    case JS_CLASS_WEAK_REF:
    case JS_CLASS_FINALIZATION_REGISTRY:
        return;
    default:
        return ph_report(object, PH_KEY_CONTENTS, PH_TOUCH_WRITE);
    }
}

static void ph_touch_property(JSObject *object, JSAtom atom)
{
    JSProperty *property;
    bool is_element = __JS_AtomIsTaggedInt(atom);
    ph_report(object, PH_KEY_STRUCTURE, PH_TOUCH_READ);
    if ((ph_has_elements(object) && (is_element || atom == JS_ATOM_length)) ||
        (is_element && is_typed_array(object->class_id)))
        return ph_touch_contents(object);
    ph_report(object, atom, PH_TOUCH_COMPARE);
    const JSShapeProperty *entry = ph_find_own_property(&property, object, atom);
    if (entry && (entry->flags & JS_PROP_TMASK) == JS_PROP_VARREF)
        ph_report(property->u.var_ref->pvalue, PH_KEY_VARIABLE, PH_TOUCH_COMPARE);
}

/* To wait for a promise that has settled changes it only if that handles a rejection. */
static void ph_touch_subscription(JSValueConst promise)
{
    const JSPromiseData *data = ph_promise_data(promise);
    bool changes = data->promise_state == JS_PROMISE_PENDING ||
                   (data->promise_state == JS_PROMISE_REJECTED && !data->is_handled);
    ph_report(JS_VALUE_GET_OBJ(promise), PH_KEY_CONTENTS, changes ? PH_TOUCH_WRITE : PH_TOUCH_READ);
}

/* A function that is suspended keeps its variables in its frame, where closures reach them. */
static void ph_touch_frame(JSStackFrame *frame, bool ends)
{
    /* The collector may have freed its function, so the frame alone says what it has. */
    for (JSValue *slot = frame->arg_buf; ends && slot < frame->cur_sp; slot++)
        ph_touch_observer->gone(slot);
    const JSFunctionBytecode *code =
        ends ? NULL : JS_VALUE_GET_OBJ(frame->cur_func)->u.func.function_bytecode;
    for (int i = 0; code && code->vardefs && i < code->arg_count + code->var_count; i++)
        if (code->vardefs[i].is_captured)
            ph_report(i < code->arg_count ? &frame->arg_buf[i]
                                          : &frame->var_buf[i - code->arg_count],
                      PH_KEY_VARIABLE, PH_TOUCH_COMPARE);
}

/* ---- Instructions ---- */

/* The closure variable that the instruction gets or puts, or -1. */
static int ph_variable_of(const uint8_t *pc)
{
    switch (*pc) {
    case OP_get_var_ref ... OP_set_var_ref:
    case OP_get_var_ref_check ... OP_put_var_ref_check_init:
        return get_u16(pc + 1);
    case OP_get_var_ref0 ... OP_set_var_ref3:
        return (*pc - OP_get_var_ref0) % 4;
    default:
        return -1;
    }
}

static bool ph_instruction_touches(int opcode)
{
    return ph_variable_of((const uint8_t[]){opcode, 0, 0}) >= 0 || opcode == OP_get_length ||
           opcode == OP_get_field || opcode == OP_get_field2 || opcode == OP_put_field ||
           opcode == OP_get_array_el || opcode == OP_get_array_el2 || opcode == OP_put_array_el;
}

static bool ph_puts_variable(int opcode)
{
    return opcode == OP_put_var_ref || opcode == OP_put_var_ref_check ||
           (opcode >= OP_put_var_ref0 && opcode <= OP_put_var_ref3);
}

/* If this begins a statement such as `n++` or `this.n -= 1`, returns where that stores the result.
 */
static const uint8_t *ph_end_of_count(const uint8_t *get)
{
    const uint8_t *put = get + short_opcode_info(*get).size;
    bool leaves_value = *put == OP_post_inc || *put == OP_post_dec;
    if (*put == OP_push_1 && (put[1] == OP_add || put[1] == OP_sub))
        put++;
    else if (!leaves_value && *put != OP_inc && *put != OP_dec)
        return NULL;
    if (*++put == OP_dup && !leaves_value) {
        leaves_value = true;
        put++;
    }
    bool same = *get == OP_get_field2
                    ? *put == OP_put_field && get_u32(put + 1) == get_u32(get + 1)
                    : ph_puts_variable(*put) && ph_variable_of(put) == ph_variable_of(get);
    return same && (!leaves_value || put[short_opcode_info(*put).size] == OP_drop) ? put : NULL;
}

static bool ph_holds_integer(JSObject *object, JSAtom atom)
{
    JSProperty *property;
    const JSShapeProperty *entry = ph_find_own_property(&property, object, atom);
    return entry && !object->is_exotic &&
           (entry->flags & (JS_PROP_TMASK | JS_PROP_WRITABLE)) == JS_PROP_WRITABLE &&
           JS_VALUE_GET_TAG(property->u.value) == JS_TAG_INT;
}

static void ph_touch_instruction(JSStackFrame *frame, const uint8_t *pc, JSValue *sp)
{
    static const uint8_t *counted;
    JSProperty *property;
    int opcode = *pc, variable = ph_variable_of(pc);
    if (pc == counted) {
        counted = NULL;
        return;
    }
    if (variable >= 0) {
        JSValue *value = JS_VALUE_GET_OBJ(frame->cur_func)->u.func.var_refs[variable]->pvalue;
        bool gets = opcode == OP_get_var_ref || opcode == OP_get_var_ref_check ||
                    (opcode >= OP_get_var_ref0 && opcode <= OP_get_var_ref3);
        counted = gets && JS_VALUE_GET_TAG(*value) == JS_TAG_INT ? ph_end_of_count(pc) : NULL;
        return ph_report(value, PH_KEY_VARIABLE, counted ? PH_TOUCH_COUNT : PH_TOUCH_COMPARE);
    }
    bool by_value =
        opcode == OP_get_array_el || opcode == OP_get_array_el2 || opcode == OP_put_array_el;
    bool puts = opcode == OP_put_field || opcode == OP_put_array_el;
    JSObject *object = object_or_null(sp[-1 - by_value - puts]);
    if (!object)
        return;
    /* With any other key or object, the instruction takes a path that reports for itself. */
    if (by_value)
        return object->fast_array && JS_IsNumber(sp[-1 - puts])
                   ? ph_touch_property(object, __JS_AtomFromUInt32(0))
                   : (void)0;
    JSAtom atom = opcode == OP_get_length ? JS_ATOM_length : get_u32(pc + 1);
    if (opcode == OP_get_field2 && ph_holds_integer(object, atom) &&
        (counted = ph_end_of_count(pc)))
        return ph_report(object, atom, PH_TOUCH_COUNT);
    for (; object; object = object->shape->proto) {
        ph_touch_property(object, atom);
        if (ph_find_own_property(&property, object, atom))
            break;
    }
}

/* ---- Calls of functions that are written in C ---- */

/* Returns false for a method that is about more than one entry. */
static bool ph_touch_entry(JSCFunctionMagic *method, JSObject *collection, JSValueConst key)
{
    bool changes = method == js_map_set || method == js_map_delete || method == js_map_getOrInsert;
    if (!changes && method != js_map_get && method != js_map_has)
        return false;
    bool is_zero = JS_VALUE_GET_NORM_TAG(key) == JS_TAG_FLOAT64 && JS_VALUE_GET_FLOAT64(key) == 0;
    uint32_t hash = ph_stir_value(0, is_zero ? js_int32(0) : key) >> 35;
    ph_report(collection, PH_KEY_STRUCTURE, PH_TOUCH_READ);
    ph_report(collection, PH_KEY_FIRST_ENTRY | hash, changes ? PH_TOUCH_WRITE : PH_TOUCH_READ);
    if (changes)
        ph_report(collection, PH_KEY_KEYS,
                  method == js_map_delete ? PH_TOUCH_COUNT : PH_TOUCH_APPEND);
    return true;
}

static void ph_touch_call(JSObject *function, JSValueConst self, int argc, JSValueConst *argv)
{
    JSCFunctionMagic *method = function->class_id == JS_CLASS_C_FUNCTION
                                   ? function->u.cfunc.c_function.generic_magic
                                   : NULL;
    JSObject *object = object_or_null(self);
    if (object && ph_is_collection(object)) {
        if (ph_touch_entry(method, object, argc ? argv[0] : JS_UNDEFINED))
            return;
        if (method == js_map_clear)
            ph_report(object, PH_KEY_STRUCTURE, PH_TOUCH_WRITE);
    }
    /* RegExp.$1 may tell of a match in any earlier callback. */
    if (method && function->u.cfunc.c_function.getter_magic == get_match_part)
        ph_touch_observer->unknown();
    /* Each realm has its own function, and its own sequence. */
    if (method && function->u.cfunc.c_function.generic == js_math_random)
        ph_report(function, PH_KEY_CONTENTS, PH_TOUCH_WRITE);
    if (object)
        ph_touch_contents(object);
    for (int i = 0; i < argc; i++)
        if (JS_IsObject(argv[i]))
            ph_touch_contents(JS_VALUE_GET_OBJ(argv[i]));
}

static JSValue ph_call_observed(JSContext *ctx, JSValueConst function, JSValueConst self, int argc,
                                JSValueConst *argv, int flags)
{
    if (!ph_touching)
        return js_call_c_function(ctx, function, self, argc, argv, flags);
    ph_touch_call(JS_VALUE_GET_OBJ(function), self, argc, argv);
    JSObject *object = object_or_null(self);
    void *outer = ph_touch_observer->enter_host(
        object && object->class_id >= JS_CLASS_INIT_COUNT ? object : NULL);
    JSValue result = js_call_c_function(ctx, function, self, argc, argv, flags);
    ph_touch_observer->enter_host(outer);
    return result;
}

/* Whether the call only counts off in Promise.all(), and others are still to come. */
static bool ph_joins_early(JSRuntime *rt, const JSCFunctionDataRecord *record)
{
    enum { ALREADY_CALLED = 0, COUNTER = 4 };
    if (record->func != js_promise_all_resolve_element || rt->current_stack_frame ||
        !list_empty(&rt->job_list) || JS_VALUE_GET_BOOL(record->data[ALREADY_CALLED]))
        return false;
    JSObject *counter = JS_VALUE_GET_OBJ(record->data[COUNTER]);
    bool last = JS_VALUE_GET_INT(counter->u.array.u.values[0]) == 1;
    return ph_touch_observer->join(counter, last) && !last;
}

static JSValue ph_call_data_observed(JSContext *ctx, JSValueConst function, JSValueConst self,
                                     int argc, JSValueConst *argv, int flags)
{
    if (!ph_touching)
        return js_call_c_function_data(ctx, function, self, argc, argv, flags);
    JSObject *callee = JS_VALUE_GET_OBJ(function);
    const JSCFunctionDataRecord *record = callee->u.c_function_data_record;
    if (record->func == js_proxy_revoke)
        ph_touch_observer->unknown();
    if (record->func == js_async_generator_resolve_function)
        ph_touch_contents(JS_VALUE_GET_OBJ(record->data[0]));
    if (!ph_joins_early(ctx->rt, record)) {
        ph_touch_call(callee, self, argc, argv);
        return js_call_c_function_data(ctx, function, self, argc, argv, flags);
    }
    ph_touching = false;
    JSValue result = js_call_c_function_data(ctx, function, self, argc, argv, flags);
    ph_touching = true;
    return result;
}

static JSValue ph_resolve_observed(JSContext *ctx, JSValueConst function, JSValueConst self,
                                   int argc, JSValueConst *argv, int flags)
{
    const JSPromiseFunctionData *data = JS_VALUE_GET_OBJ(function)->u.promise_function_data;
    if (data)
        PH_TOUCH(JS_VALUE_GET_OBJ(data->promise), PH_KEY_CONTENTS,
                 data->presolved->already_resolved ? PH_TOUCH_READ : PH_TOUCH_WRITE);
    return js_promise_resolve_function_call(ctx, function, self, argc, argv, flags);
}

void ph_engine_observe_touches(JSContext *ctx, const struct ph_touch_observer *observer)
{
    JSClass *classes = ctx->rt->class_array;
    ph_touch_observer = observer;
    classes[JS_CLASS_C_FUNCTION].call = ph_call_observed;
    classes[JS_CLASS_C_FUNCTION_DATA].call = ph_call_data_observed;
    classes[JS_CLASS_PROMISE_RESOLVE_FUNCTION].call = ph_resolve_observed;
    classes[JS_CLASS_PROMISE_REJECT_FUNCTION].call = ph_resolve_observed;
    JS_CallInternal(ctx, JS_UNDEFINED, JS_UNDEFINED, JS_UNDEFINED, 0, NULL, PH_CALL_FLAG_OBSERVE);
}
