/* The running functions, and the async functions that wait for them. */

/* A chain of promises may be very long, or a circle, and need hold no frame at all. */
enum { PH_MAX_PROMISE_LINKS = 200, PH_MAX_AWAITERS = 10000 }; /* between two frames, and frames */

/* ---- One frame ---- */

/* A new reference, or JS_ATOM_NULL for a function with no name. */
static JSAtom ph_function_name(JSContext *ctx, JSValueConst function)
{
    JSValueConst name = ph_engine_peek(function, JS_ATOM_name);
    if (JS_VALUE_GET_TAG(name) != JS_TAG_STRING || !JS_VALUE_GET_STRING(name)->len)
        return JS_ATOM_NULL;
    JSAtom atom = JS_NewAtomStr(ctx, JS_VALUE_GET_STRING(js_dup(name)));
    return atom == JS_ATOM__eval_ ? JS_ATOM_NULL : atom;
}

/* The name of the class that `this` belongs to, or is. A new reference, or JS_ATOM_NULL. */
static JSAtom ph_type_name(JSContext *ctx, JSValueConst self)
{
    JSObject *object =
        object_or_null(JS_IsObject(self) ? self : JS_GetPrototypePrimitive(ctx, self));
    if (!object || object == JS_VALUE_GET_OBJ(ctx->global_obj))
        return JS_ATOM_NULL;
    JSAtom name = object->is_constructor ? ph_function_name(ctx, self) : JS_ATOM_NULL;
    for (; object && name == JS_ATOM_NULL; object = object->shape->proto) {
        JSValueConst holder = JS_MKPTR(JS_TAG_OBJECT, object);
        JSValueConst tag = ph_engine_peek(holder, JS_ATOM_Symbol_toStringTag);
        name = JS_VALUE_GET_TAG(tag) == JS_TAG_STRING
                   ? JS_NewAtomStr(ctx, JS_VALUE_GET_STRING(js_dup(tag)))
                   : ph_function_name(ctx, ph_engine_peek(holder, JS_ATOM_constructor));
    }
    return name == JS_ATOM_NULL ? JS_ATOM_Object : name;
}

static JSValueConst ph_receiver(JSStackFrame *frame, const JSFunctionBytecode *code)
{
    bool known = code || JS_VALUE_GET_OBJ(frame->cur_func)->class_id == JS_CLASS_C_FUNCTION;
    return known && !frame->is_constructor ? frame->receiver : JS_UNDEFINED;
}

static struct ph_position ph_original_position(JSContext *ctx, JSAtom file, int line, int column)
{
    struct ph_position_mapper *mapper = ctx->rt->engine.mapper;
    struct ph_position place = {line, column};
    return mapper && file != JS_ATOM_NULL ? mapper->locate(mapper, file, place) : place;
}

static struct ph_frame ph_frame_of_function(JSContext *ctx, JSValueConst function)
{
    const JSFunctionBytecode *code = JS_GetFunctionBytecode(function);
    struct ph_frame frame = {.name = ph_function_name(ctx, function), .index = -1};
    if (code) {
        JSString *file = ctx->rt->atom_array[code->filename];
        frame.file = code->filename;
        frame.line = code->line_num;
        frame.is_top_level = code->func_name == JS_ATOM__eval_ || code->line_num <= 0;
        frame.column = code->col_num;
        frame.is_eval = !__JS_AtomIsTaggedInt(code->filename) &&
                        file->len == strlen(PH_ENGINE_EVAL_FILE) &&
                        memcmp(str8(file), PH_ENGINE_EVAL_FILE, file->len) == 0;
    }
    return frame;
}

/* Frees the frame's name and type. */
static bool ph_visit(JSContext *ctx, struct ph_frame frame, ph_frame_visitor *visit, void *data)
{
    struct ph_position place = ph_original_position(ctx, frame.file, frame.line, frame.column);
    frame.line = place.line;
    frame.column = place.column;
    bool more = visit(ctx, &frame, data);
    JS_FreeAtom(ctx, frame.name);
    JS_FreeAtom(ctx, frame.type);
    return more;
}

static struct ph_frame ph_describe(JSContext *ctx, JSStackFrame *running, bool is_async)
{
    JSFunctionBytecode *code = JS_GetFunctionBytecode(running->cur_func);
    struct ph_frame frame = ph_frame_of_function(ctx, running->cur_func);
    frame.type = ph_type_name(code ? code->realm : ctx, ph_receiver(running, code));
    frame.is_async = is_async;
    frame.is_constructor = running->is_constructor;
    if (code && running->cur_pc > code->byte_code_buf)
        frame.line =
            find_line_num(ctx, code, running->cur_pc - code->byte_code_buf - 1, &frame.column);
    return frame;
}

void ph_engine_visit_function(JSContext *ctx, JSValueConst function, ph_frame_visitor *visit,
                              void *data)
{
    if (JS_IsObject(function))
        ph_visit(ctx, ph_frame_of_function(ctx, function), visit, data);
}

/* ---- The stack ---- */

/* V8 has no frame for a built-in that only passes a call on. */
static bool ph_is_hidden(JSValueConst function)
{
    JSCFunctionType apply = {.generic_magic = js_function_apply};
    return ph_is_builtin(function, js_function_call) || ph_is_builtin(function, apply.generic) ||
           ph_is_builtin(function, js_reflect_apply) ||
           ph_is_builtin(function, js_reflect_construct);
}

bool ph_engine_walk_stack(JSContext *ctx, JSValueConst above, ph_frame_visitor *visit, void *data)
{
    bool skipping = JS_IsObject(above);
    for (JSStackFrame *frame = ctx->rt->current_stack_frame; frame; frame = frame->prev_frame) {
        if (skipping)
            skipping = JS_VALUE_GET_OBJ(frame->cur_func) != JS_VALUE_GET_OBJ(above);
        else if (!ph_is_hidden(frame->cur_func) &&
                 !ph_visit(ctx, ph_describe(ctx, frame, false), visit, data))
            return false;
    }
    return !skipping;
}

/* The engine offers every value that is thrown, at each frame that it leaves. */
static void ph_capture_stack(JSContext *ctx, JSValueConst error, JSValueConst above,
                             const char *file, int line, int column)
{
    if (!can_store_error_stack(error))
        return;
    JS_VALUE_GET_OBJ(error)->u.object_data = JS_TRUE; /* so that it is taken only once */
    ctx->rt->engine.capture_stack(ctx, error, above, file, line, column);
}

/* ---- Who waits ---- */

/* A promise, from itself or from one of its resolving functions. NULL for anything else. */
static JSPromiseData *ph_promise_behind(JSValueConst value)
{
    const JSObject *object = object_or_null(value);
    if (object && (object->class_id == JS_CLASS_PROMISE_RESOLVE_FUNCTION ||
                   object->class_id == JS_CLASS_PROMISE_REJECT_FUNCTION))
        value = object->u.promise_function_data->promise;
    return ph_promise_data(value);
}

static JSAsyncGeneratorData *ph_generator_of(struct ph_job *job)
{
    return JS_GetOpaque(((struct ph_generator_await *)job)->generator, JS_CLASS_ASYNC_GENERATOR);
}

/* The promise that a job's outcome goes to, or NULL. */
static JSPromiseData *ph_promise_after(struct ph_job *job)
{
    if (job->kind == PH_JOB_AWAIT)
        return ph_promise_data(ph_function_of(job)->resolving_funcs[0]);
    if (job->kind == PH_JOB_REACTION) {
        struct ph_reaction *reaction = (struct ph_reaction *)job;
        JSPromiseData *resolved = ph_promise_behind(reaction->handlers[0]);
        return resolved ? resolved : ph_promise_behind(reaction->targets[0]);
    }
    if (job->kind == PH_JOB_GENERATOR_AWAIT) {
        struct list_head *requests = &ph_generator_of(job)->queue;
        return list_empty(requests)
                   ? NULL
                   : ph_promise_data(
                         list_entry(requests->next, JSAsyncGeneratorRequest, link)->promise);
    }
    struct ph_native_job *native = (struct ph_native_job *)job;
    return job->kind == PH_JOB_NATIVE && native->function == ph_adopt_thenable
               ? ph_promise_data(native->argv[0])
               : NULL;
}

/* What Promise.all(), allSettled() or any() knows of the promise that this job waits on, or NULL.
 */
static const JSCFunctionDataRecord *ph_combinator_of(struct ph_job *job)
{
    for (int i = 0; i < 2 && job->kind == PH_JOB_REACTION; i++) {
        const JSCFunctionDataRecord *element =
            JS_GetOpaque(((struct ph_reaction *)job)->handlers[i], JS_CLASS_C_FUNCTION_DATA);
        if (element && element->func == js_promise_all_resolve_element)
            return element;
    }
    return NULL;
}

static struct ph_frame ph_describe_combinator(JSContext *ctx, const JSCFunctionDataRecord *element)
{
    static const char *const names[] = {[PROMISE_MAGIC_all] = "all",
                                        [PROMISE_MAGIC_allSettled] = "allSettled",
                                        [PROMISE_MAGIC_any] = "any"};
    return (struct ph_frame){.name = JS_NewAtom(ctx, names[element->magic & 3]),
                             .type = JS_ATOM_Promise,
                             .index = JS_VALUE_GET_INT(element->data[1]),
                             .is_async = true};
}

/* As in V8, the chain is followed for as long as each promise has just one reaction. */
void ph_engine_walk_awaiters(JSContext *ctx, ph_frame_visitor *visit, void *data)
{
    struct ph_job *job = ctx->rt->engine.running;
    JSPromiseData *promise = job ? ph_promise_after(job) : NULL;
    for (int links = 0, frames = 0;
         promise && links < PH_MAX_PROMISE_LINKS && frames < PH_MAX_AWAITERS; links++) {
        struct list_head *reactions = ph_reactions(promise);
        if (list_empty(reactions) || reactions->next != reactions->prev)
            return;
        job = list_entry(reactions->next, struct ph_job, link);
        const JSCFunctionDataRecord *element = ph_combinator_of(job);
        JSAsyncFunctionState *waiting = job->kind == PH_JOB_AWAIT ? &ph_function_of(job)->func_state
                                        : job->kind == PH_JOB_GENERATOR_AWAIT
                                            ? &ph_generator_of(job)->func_state
                                            : NULL;
        promise = element ? ph_promise_behind(element->data[3]) : ph_promise_after(job);
        if (!element && !waiting)
            continue;
        if (!ph_visit(ctx,
                      element ? ph_describe_combinator(ctx, element)
                              : ph_describe(ctx, &waiting->frame, true),
                      visit, data))
            return;
        links = 0;
        frames++;
    }
}
