/* The target of a WeakRef that a script makes or reads stays alive until the microtasks are done.
 */

static int keep_target(JSContext *ctx, JSValueConst target)
{
    struct ph_engine *engine = ph_engine_of(ctx->rt);
    JSObject *object = object_or_null(target);
    if (object ? object->is_kept
               : engine->kept_count &&
                     js_same_value(ctx, engine->kept[engine->kept_count - 1], target))
        return 0;
    if (js_resize_array(ctx, (void **)&engine->kept, sizeof(*engine->kept), &engine->kept_capacity,
                        engine->kept_count + 1))
        return -1;
    engine->kept[engine->kept_count++] = js_dup(target);
    if (object)
        object->is_kept = true;
    return 0;
}

void ph_engine_release_kept(JSRuntime *rt)
{
    struct ph_engine *engine = ph_engine_of(rt);
    for (int i = 0; i < engine->kept_count; i++) {
        JSObject *object = object_or_null(engine->kept[i]);
        if (object)
            object->is_kept = false;
        JS_FreeValueRT(rt, engine->kept[i]);
    }
    js_free_rt(rt, engine->kept);
    engine->kept = NULL;
    engine->kept_count = engine->kept_capacity = 0;
}
