/*
 * Adds and removes elements of a dense array by moving whichever side is shorter, so that a queue
 * costs the same at both ends. `shifted` counts the free slots before the first element, which
 * `size` leaves out.
 */

static JSValue *array_block(JSObject *array)
{
    JSValue *values = array->u.array.u.values;
    return values ? values - array->u.array.shifted : NULL;
}

static void move_array_start(JSObject *array, int64_t distance)
{
    array->u.array.u.values += distance;
    array->u.array.shifted += distance;
    array->u.array.u1.size -= distance;
}

/* Returns whether that left room for `length` elements, and enough more to be worth the move. */
static bool reclaim_array_front(JSObject *array, uint32_t length)
{
    if (!array->u.array.shifted)
        return false;
    memmove(array_block(array), array->u.array.u.values, array->u.array.count * sizeof(JSValue));
    move_array_start(array, -(int64_t)array->u.array.shifted);
    return length + length / 4 <= array->u.array.u1.size;
}

static int reserve_array_front(JSContext *ctx, JSObject *array, uint32_t needed)
{
    if (needed <= array->u.array.shifted)
        return 0;
    uint32_t count = array->u.array.count, front = needed + count / 2;
    uint32_t size = min_uint32(array->u.array.u1.size, count + count / 2);
    JSValue *block = js_malloc(ctx, ((size_t)front + size) * sizeof(JSValue));
    if (!block)
        return -1;
    memcpy(block + front, array->u.array.u.values, count * sizeof(JSValue));
    js_free(ctx, array_block(array));
    array->u.array.u.values = block + front;
    array->u.array.shifted = front;
    array->u.array.u1.size = size;
    return 0;
}

/* Whether no script could tell splice_dense_array() from the steps of the specification. */
static bool can_splice_densely(JSContext *ctx, JSValueConst value, int64_t length)
{
    JSObject *array = JS_VALUE_GET_OBJ(value);
    return array->class_id == JS_CLASS_ARRAY && array->fast_array && array->extensible &&
           length > 0 && length < INT32_MAX / 2 && array->u.array.count == length &&
           JS_VALUE_GET_TAG(array->prop[0].u.value) == JS_TAG_INT &&
           JS_VALUE_GET_INT(array->prop[0].u.value) == length &&
           (get_shape_prop(array->shape)->flags & JS_PROP_WRITABLE) && ctx->std_array_prototype &&
           array->shape->proto == JS_VALUE_GET_OBJ(ctx->class_proto[JS_CLASS_ARRAY]);
}

static int splice_dense_array(JSContext *ctx, JSValueConst value, uint32_t start, uint32_t removed,
                              uint32_t added, JSValueConst *items)
{
    JSObject *array = JS_VALUE_GET_OBJ(value);
    int64_t growth = (int64_t)added - removed;
    uint32_t length = array->u.array.count + growth, tail = length - start - added;
    bool at_front = start < tail;
    if (growth > 0 && at_front && reserve_array_front(ctx, array, growth))
        return -1;
    if (!at_front && length > array->u.array.u1.size && expand_fast_array(ctx, array, length))
        return -1;

    JSValue *values = array->u.array.u.values;
    for (uint32_t i = 0; i < removed; i++)
        JS_FreeValue(ctx, values[start + i]);
    if (growth && at_front) {
        memmove(values - growth, values, start * sizeof(*values));
        move_array_start(array, -growth);
    } else if (growth) {
        memmove(values + start + added, values + start + removed, tail * sizeof(*values));
    }
    for (uint32_t i = 0; i < added; i++)
        array->u.array.u.values[start + i] = js_dup(items[i]);
    array->u.array.count = length;
    array->prop[0].u.value = js_int32(length);
    return 0;
}
