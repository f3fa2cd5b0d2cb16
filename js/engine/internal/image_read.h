/* Reads the images that image_write.h describes. */

/* Each of its functions holds it. */
struct ph_image {
    size_t holders;
    const uint8_t *bytes, *places; /* of the names */
    void *block;
    char *source;
    JSModuleDef *module;
    uint32_t name_count;
    JSAtom names[]; /* each is looked up on first use */
};

static BCReaderState image_reader(JSContext *ctx, struct ph_image *image, const uint8_t *at)
{
    return (BCReaderState){.ctx = ctx,
                           .buf_start = image->bytes,
                           .ptr = at,
                           .buf_end = image->places,
                           .first_atom = JS_ATOM_END,
                           .idx_to_atom = image->names,
                           .idx_to_atom_count = image->name_count,
                           .image = image};
}

static void release_image(JSRuntime *rt, struct ph_image *image)
{
    if (--image->holders)
        return;
    for (uint32_t i = 0; i < image->name_count; i++)
        JS_FreeAtomRT(rt, image->names[i]);
    (free)(image->block);
    js_free_rt(rt, image->source);
    js_free_rt(rt, image);
}

/* When a function is freed. */
static void ph_leave_image(JSRuntime *rt, JSFunctionBytecode *code)
{
    code->source = NULL;
    js_free_rt(rt, code->body);
    release_image(rt, code->image);
}

static int ph_read_name(BCReaderState *s, uint32_t number)
{
    struct ph_image *image = s->image;
    uint32_t place = get_u32(image->places + number * sizeof(place));
    BCReaderState reader = image_reader(s->ctx, image, image->bytes + place);
    JSString *text = JS_ReadString(&reader);
    if (!text)
        return -1;
    if ((image->names[number] = __JS_NewAtom(s->ctx->rt, text, JS_ATOM_TYPE_STRING)))
        return 0;
    JS_ThrowOutOfMemory(s->ctx);
    return -1;
}

static JSValue read_head(BCReaderState *s)
{
    JSValue value = JS_ReadFunctionTag(s);
    if (JS_IsException(value))
        return value;
    JSFunctionBytecode *code = JS_VALUE_GET_PTR(value);
    uint32_t start, length, body_size;
    if (bc_get_leb128(s, &start) || bc_get_leb128(s, &length) || bc_get_u32(s, &body_size)) {
        JS_FreeValue(s->ctx, value);
        return JS_EXCEPTION;
    }
    if (s->image->source && length) {
        code->source = s->image->source + start;
        code->source_len = length;
    }
    code->image = s->image;
    code->image->holders++;
    code->unread = s->ptr + 1; /* past its tag */
    s->ptr += body_size;
    return value;
}

/* Closures point to the head, so it takes over the body's fields. Returns -1 if it threw. */
static no_inline int ph_read_body(JSFunctionBytecode *code)
{
    BCReaderState reader = image_reader(code->realm, code->image, code->unread);
    JSValue value = JS_ReadFunctionTag(&reader);
    if (JS_IsException(value))
        return -1;
    JSFunctionBytecode *body = JS_VALUE_GET_PTR(value);
    remove_gc_object(&body->header);
    JS_FreeContext(body->realm);

    JSFunctionBytecode head = *code;
    *code = *body;
    code->header = head.header;
    code->func_name = head.func_name;
    code->filename = head.filename;
    code->closure_var = head.closure_var;
    code->closure_var_count = head.closure_var_count;
    code->source = head.source;
    code->source_len = head.source_len;
    code->image = head.image;
    code->body = body;
    return 0;
}

/* What ph_write_constant() wrote. */
static JSValue ph_read_constant(BCReaderState *s, int tag)
{
    if (tag == BC_TAG_FUNCTION_BYTECODE)
        return read_head(s);
    if (tag == BC_TAG_OBJECT)
        return js_dup(s->image->module->meta_obj);
    JSValue strings = JS_ReadArray(s, tag);
    if (!JS_IsException(strings) && seal_template_obj(s->ctx, strings))
        set_value(s->ctx, &strings, JS_EXCEPTION);
    return strings;
}

static int read_attributes(BCReaderState *s, JSValue *attributes)
{
    uint8_t tag;
    if (bc_get_u8(s, &tag))
        return -1;
    if (tag == BC_TAG_UNDEFINED)
        return 0;
    *attributes = JS_ReadObjectTag(s);
    return JS_IsException(*attributes) || JS_SetPrototype(s->ctx, *attributes, JS_NULL) < 0 ? -1
                                                                                            : 0;
}

static int finish_module(BCReaderState *s, JSModuleDef *module)
{
    s->image->module = module;
    module->resolved = true;
    uint8_t has_meta;
    if (bc_get_u8(s, &has_meta))
        return -1;
    JSValue meta = has_meta ? JS_GetImportMeta(s->ctx, module) : JS_UNDEFINED;
    JS_FreeValue(s->ctx, meta);
    if (JS_IsException(meta))
        return -1;
    for (int i = 0; i < module->export_entries_count; i++)
        if (module->export_entries[i].export_type == JS_EXPORT_TYPE_LOCAL &&
            bc_get_atom(s, &module->export_entries[i].local_name))
            return -1;
    for (int i = 0; i < module->req_module_entries_count; i++)
        if (read_attributes(s, &module->req_module_entries[i].attributes))
            return -1;
    return make_module_function(s->ctx, module);
}

JSValue ph_image_read(JSContext *ctx, const uint8_t *bytes, size_t size, void *block, char *source)
{
    uint32_t count = get_u32(bytes + size - sizeof(count));
    struct ph_image *image = js_mallocz(ctx, sizeof(*image) + count * sizeof(*image->names));
    if (!image) {
        (free)(block);
        js_free(ctx, source);
        return JS_EXCEPTION;
    }
    *image = (struct ph_image){.holders = 1,
                               .bytes = bytes,
                               .places = bytes + size - (count + 1) * sizeof(count),
                               .block = block,
                               .source = source,
                               .name_count = count};
    BCReaderState reader = image_reader(ctx, image, bytes + 1);
    JSValue code = *bytes == BC_TAG_MODULE ? JS_ReadModule(&reader) : read_head(&reader);
    if (JS_IsModule(code) && finish_module(&reader, JS_VALUE_GET_PTR(code)))
        set_value(ctx, &code, JS_EXCEPTION);
    release_image(ctx->rt, image);
    return code;
}
