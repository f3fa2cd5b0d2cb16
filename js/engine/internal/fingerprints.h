/* Hashes of parts of the heap, by which a tool sees whether a callback has changed them. */

uint64_t ph_fingerprint_work;

static inline uint64_t ph_stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return (hash ^ hash >> 32) + 1;
}

static uint64_t ph_stir_bytes(uint64_t hash, const uint8_t *bytes, size_t size)
{
    size_t at = 0;
    ph_fingerprint_work += size / sizeof(uint64_t);
    for (; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t))
        hash = ph_stir(hash, get_u64(bytes + at));
    for (; at < size; at++)
        hash = ph_stir(hash, bytes[at]);
    return ph_stir(hash, size);
}

/* Equal texts give the same, however they are stored. */
static uint64_t ph_stir_text(uint64_t hash, JSValueConst text)
{
    if (JS_VALUE_GET_TAG(text) == JS_TAG_STRING_ROPE) {
        const JSStringRope *rope = JS_VALUE_GET_PTR(text);
        return ph_stir_text(ph_stir_text(hash, rope->left), rope->right);
    }
    JSString *string = JS_VALUE_GET_STRING(text);
    ph_fingerprint_work += string->len;
    for (uint32_t i = 0; i < string->len; i++)
        hash = ph_stir(hash, string_get(string, i));
    return hash;
}

static uint64_t ph_stir_value(uint64_t hash, JSValueConst value)
{
    int tag = JS_VALUE_GET_NORM_TAG(value);
    ph_fingerprint_work += 2;
    switch (tag) {
    case JS_TAG_OBJECT:
        return ph_stir(ph_stir(hash, tag), ph_touch_observer->identity(JS_VALUE_GET_PTR(value)));
    case JS_TAG_STRING:
    case JS_TAG_STRING_ROPE:
        return ph_stir_text(ph_stir(hash, JS_TAG_STRING), value);
    case JS_TAG_BIG_INT: {
        const JSBigInt *number = JS_VALUE_GET_PTR(value);
        return ph_stir_bytes(hash, (const uint8_t *)number->tab, number->len * sizeof(js_limb_t));
    }
    case JS_TAG_SHORT_BIG_INT:
        return ph_stir(ph_stir(hash, tag), JS_VALUE_GET_SHORT_BIG_INT(value));
    case JS_TAG_INT:
    case JS_TAG_FLOAT64: {
        double number = tag == JS_TAG_INT ? JS_VALUE_GET_INT(value) : JS_VALUE_GET_FLOAT64(value);
        return ph_stir(ph_stir(hash, JS_TAG_FLOAT64),
                       float64_as_uint64(isnan(number) ? NAN : number));
    }
    default:
        return ph_stir(ph_stir(hash, tag), JS_VALUE_HAS_REF_COUNT(value)
                                               ? (uintptr_t)JS_VALUE_GET_PTR(value)
                                               : (uint32_t)JS_VALUE_GET_INT(value));
    }
}

static uint64_t ph_stir_object(uint64_t hash, JSObject *object)
{
    return object ? ph_stir_value(hash, JS_MKPTR(JS_TAG_OBJECT, object)) : ph_stir(hash, 0);
}

static uint64_t ph_stir_property(uint64_t hash, int flags, const JSProperty *property)
{
    hash = ph_stir(hash, flags);
    switch (flags & JS_PROP_TMASK) {
    case JS_PROP_NORMAL:
        return ph_stir_value(hash, property->u.value);
    case JS_PROP_GETSET:
        return ph_stir_object(ph_stir_object(hash, property->u.getset.getter),
                              property->u.getset.setter);
    case JS_PROP_VARREF:
        return ph_stir_value(hash, *property->u.var_ref->pvalue);
    default:
        return hash;
    }
}

static uint64_t ph_stir_contents(uint64_t hash, JSObject *object)
{
    if (object->class_id == JS_CLASS_DATE)
        return ph_stir_value(hash, object->u.object_data);
    if (object->class_id == JS_CLASS_REGEXP)
        return ph_stir(hash, (uintptr_t)object->u.regexp.bytecode);
    if (object->class_id == JS_CLASS_ARRAY_BUFFER) {
        const JSArrayBuffer *buffer = object->u.array_buffer;
        return ph_stir_bytes(buffer->detached, buffer->data, buffer->byte_length);
    }
    for (uint32_t i = 0; object->fast_array && i < object->u.array.count; i++)
        hash = ph_stir_value(hash, object->class_id == JS_CLASS_MAPPED_ARGUMENTS
                                       ? *object->u.array.u.var_refs[i]->pvalue
                                       : object->u.array.u.values[i]);
    const JSShapeProperty *entries = get_shape_prop(object->shape);
    for (int i = 0; i < object->shape->prop_count; i++)
        if (entries[i].atom == JS_ATOM_length || __JS_AtomIsTaggedInt(entries[i].atom))
            hash = ph_stir_property(ph_stir(hash, entries[i].atom), entries[i].flags,
                                    &object->prop[i]);
    return hash;
}

uint64_t ph_engine_fingerprint(void *thing, uint32_t key, uint32_t *form)
{
    JSProperty *property;
    *form = 0;
    if (key == PH_KEY_VARIABLE)
        return ph_stir_value(0, *(JSValue *)thing);
    if (key == PH_KEY_CONTENTS)
        return ph_stir_contents(0, thing);
    const JSShapeProperty *entry = ph_find_own_property(&property, thing, key);
    *form = entry ? 1 + (entry->flags & JS_PROP_ENUMERABLE) : 0;
    return entry ? ph_stir_property(1, entry->flags, property) : 0;
}
