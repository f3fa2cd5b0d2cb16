/* ArrayBuffers over blocks from malloc(), which can pass between threads without a copy. */

static size_t ph_block_size(JSRuntime *rt, const void *block)
{
    return block ? rt->mf.js_malloc_usable_size(block) : 0;
}

/* The engine collects cycles by how much it holds, so a script must own no uncounted memory. */
static void *ph_resize_block(JSRuntime *rt, void *unused, void *block, size_t size)
{
    size_t former = ph_block_size(rt, block);
    void *resized = size ? rt->mf.js_realloc(rt->malloc_state.opaque, block, size) : NULL;
    if (!size)
        rt->mf.js_free(rt->malloc_state.opaque, block);
    if (resized || !size)
        rt->malloc_state.malloc_size += ph_block_size(rt, resized) - former;
    return resized;
}

JSValue ph_engine_adopt_buffer(JSContext *ctx, void *block, size_t size)
{
    ctx->rt->malloc_state.malloc_size += ph_block_size(ctx->rt, block);
    JSValue buffer = JS_NewArrayBuffer(ctx, block, size, 0, ph_resize_block, NULL, false);
    if (JS_IsException(buffer))
        ph_resize_block(ctx->rt, NULL, block, 0);
    return buffer;
}

void *ph_engine_take_buffer(JSContext *ctx, JSValueConst buffer, size_t *size)
{
    JSRuntime *rt = ctx->rt;
    void *block = JS_GetArrayBuffer(ctx, size, buffer);
    if (!block)
        return NULL;
    JSArrayBuffer *data = JS_VALUE_GET_OBJ(buffer)->u.array_buffer;
    if (data->realloc_func == ph_resize_block) {
        rt->malloc_state.malloc_size -= ph_block_size(rt, block);
        data->realloc_func = NULL;
    } else if ((block = rt->mf.js_malloc(rt->malloc_state.opaque, *size + 1))) {
        memcpy(block, data->data, *size);
    } else {
        JS_ThrowOutOfMemory(ctx);
        return NULL;
    }
    JS_DetachArrayBuffer(ctx, buffer);
    return block;
}
