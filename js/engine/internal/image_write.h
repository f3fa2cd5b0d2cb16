/*
 * Writes the images of js/engine/image.h. One has, in this order:
 *
 *     the script or module, in the engine's own form but for its functions' constants
 *     the text of each name
 *     where each name is, and then how many there are, in 32 bits each
 *
 * A function is there twice. Its head has what is needed to make a closure, and its body the rest.
 */
#include "js/engine/image.h"

struct ph_image_writer {
    BCWriterState state;
    struct name_index index; /* of the state's names */
    const JSModuleDef *module;
};

struct numbered_name {
    JSAtom name;
};

/* The engine's own table has a slot for each name in the runtime, which is slow to clear. */
static int ph_number_name(BCWriterState *s, uint32_t *number, JSAtom name)
{
    int at = FIRST_NAMED(s->ctx, &s->image->index, struct numbered_name, s->idx_to_atom,
                         s->idx_to_atom_count, name, name);
    *number = at + s->first_atom;
    if (at < s->idx_to_atom_count)
        return 0;
    if (js_resize_array(s->ctx, (void **)&s->idx_to_atom, sizeof(name), &s->idx_to_atom_size,
                        at + 1))
        return -1;
    s->idx_to_atom[s->idx_to_atom_count++] = name;
    return 0;
}

static int write_head_and_body(BCWriterState *s, const JSFunctionBytecode *code)
{
    JSFunctionBytecode head = *code, body = *code;
    head.arg_count = head.var_count = head.cpool_count = head.pc2line_len = 0;
    head.byte_code_buf = (uint8_t[]){OP_invalid};
    head.byte_code_len = 1;
    body.closure_var_count = 0;
    body.func_name = body.filename = JS_ATOM_NULL;

    if (JS_WriteFunctionTag(s, JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, &head)))
        return -1;
    bc_put_leb128(s, code->source_start);
    bc_put_leb128(s, code->source_len);
    bc_put_u32(s, 0);
    size_t start = s->dbuf.size;
    if (JS_WriteFunctionTag(s, JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, &body)))
        return -1;
    if (!dbuf_error(&s->dbuf))
        put_u32(s->dbuf.buf + start - sizeof(uint32_t), s->dbuf.size - start);
    return 0;
}

static int write_template(BCWriterState *s, JSValueConst strings)
{
    uint32_t length;
    if (js_get_length32(s->ctx, &length, strings))
        return -1;
    bc_put_u8(s, BC_TAG_TEMPLATE_OBJECT);
    bc_put_leb128(s, length);
    for (uint32_t i = 0; i < length; i++) {
        JSValue text = JS_GetPropertyUint32(s->ctx, strings, i);
        int status = JS_WriteObjectRec(s, text);
        JS_FreeValue(s->ctx, text);
        if (status)
            return -1;
    }
    return JS_WriteObjectRec(s, ph_engine_peek(strings, JS_ATOM_raw));
}

/* A function or an object, among the constants of a function. */
static int ph_write_constant(BCWriterState *s, JSValueConst value)
{
    if (!JS_IsObject(value))
        return write_head_and_body(s, JS_VALUE_GET_PTR(value));
    if (JS_IsArray(value))
        return write_template(s, value);
    if (!s->image->module || !js_same_value(s->ctx, value, s->image->module->meta_obj)) {
        JS_ThrowInternalError(s->ctx, "an image cannot hold this constant");
        return -1;
    }
    bc_put_u8(s, BC_TAG_OBJECT);
    return 0;
}

/* After the engine's own form comes what that leaves out. */
static int write_module(BCWriterState *s, const JSModuleDef *module)
{
    JSModuleDef copy = *module;
    copy.func_obj = JS_MKPTR(JS_TAG_FUNCTION_BYTECODE, JS_GetFunctionBytecode(module->func_obj));
    if (JS_WriteModule(s, JS_MKPTR(JS_TAG_MODULE, &copy)))
        return -1;
    bc_put_u8(s, JS_IsObject(module->meta_obj));
    for (int i = 0; i < module->export_entries_count; i++)
        if (module->export_entries[i].export_type == JS_EXPORT_TYPE_LOCAL &&
            bc_put_atom(s, module->export_entries[i].local_name))
            return -1;
    for (int i = 0; i < module->req_module_entries_count; i++) {
        JSValueConst attributes = module->req_module_entries[i].attributes;
        if (!JS_IsObject(attributes))
            bc_put_u8(s, BC_TAG_UNDEFINED);
        else if (JS_WriteObjectTag(s, attributes))
            return -1;
    }
    return 0;
}

static int write_names(BCWriterState *s)
{
    for (int i = 0; i < s->idx_to_atom_count; i++) {
        JSAtomStruct *name = s->ctx->rt->atom_array[s->idx_to_atom[i]];
        assert(name->atom_type == JS_ATOM_TYPE_STRING);
        s->idx_to_atom[i] = s->dbuf.size;
        JS_WriteString(s, name);
    }
    for (int i = 0; i < s->idx_to_atom_count; i++)
        bc_put_u32(s, s->idx_to_atom[i]);
    bc_put_u32(s, s->idx_to_atom_count);
    if (!dbuf_error(&s->dbuf))
        return 0;
    JS_ThrowOutOfMemory(s->ctx);
    return -1;
}

uint8_t *ph_image_write(JSContext *ctx, JSValueConst code, size_t *size)
{
    struct ph_image_writer writer = {
        .state = {.ctx = ctx, .allow_debug = true, .first_atom = JS_ATOM_END, .image = &writer},
        .module = JS_IsModule(code) ? JS_VALUE_GET_PTR(code) : NULL,
    };
    BCWriterState *s = &writer.state;
    js_dbuf_init(ctx, &s->dbuf);
    if ((writer.module ? write_module(s, writer.module) : ph_write_constant(s, code)) ||
        write_names(s))
        dbuf_free(&s->dbuf);
    js_free(ctx, writer.index.slots);
    js_free(ctx, s->idx_to_atom);
    *size = s->dbuf.size;
    return s->dbuf.buf;
}
