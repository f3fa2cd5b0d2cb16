/*
 * Flattens a rope without copying its largest piece, so that a loop which adds to a long string and
 * then reads it takes linear time.
 *
 * A string that is flattened for the second time moves into a buffer with room behind it, and in
 * front if it grew there. Scripts see only slices of the buffer. What a slice shows never changes:
 * new text goes only where no slice can see it.
 */

/* In the `hash` of a string that is no atom, where that field is otherwise 0. */
enum { STRING_WAS_ROPE = 1, STRING_IS_BUFFER = 2 };

/* Begins a buffer's data. These are offsets in bytes into that data, like a slice's `start`. */
struct buffer_extent {
    uint32_t start, end, capacity;
};

/* A leaf of a rope, and the number of characters on each side of it. */
struct rope_piece {
    JSString *string;
    uint32_t before, after;
};

/* Finds the leaf that holds more than half of the rope, if one does. */
static struct rope_piece heaviest_piece(JSValueConst node)
{
    struct rope_piece piece = {0};
    while (JS_VALUE_GET_TAG(node) == JS_TAG_STRING_ROPE) {
        JSStringRope *rope = JS_VALUE_GET_STRING_ROPE(node);
        uint32_t left = string_rope_get_len(rope->left), right = rope->len - left;
        if (left >= right) {
            piece.after += right;
            node = rope->left;
        } else {
            piece.before += left;
            node = rope->right;
        }
    }
    piece.string = JS_VALUE_GET_STRING(node);
    return piece;
}

static JSStringSlice *slice_of(JSString *string)
{
    return string->kind == JS_STRING_KIND_SLICE ? (JSStringSlice *)&string[1] : NULL;
}

static unsigned history_of(JSString *string)
{
    JSString *owner = slice_of(string) ? slice_of(string)->parent : string;
    return owner->atom_type ? 0 : owner->hash;
}

/* Writes the rope's text at `start`, apart from a piece that is already in its place there. */
static JSValue write_rope(JSContext *ctx, JSValueConst rope, JSString *buffer, uint32_t start)
{
    int wide = buffer->is_wide_char;
    uint32_t end = start + (string_rope_get_len(rope) << wide);
    JSValue slice = js_sub_string(ctx, buffer, start >> wide, end >> wide);
    if (JS_IsException(slice))
        return slice;

    struct buffer_extent *extent = strv(buffer);
    extent->start = min_uint32(extent->start, start);
    extent->end = max_uint32(extent->end, end);

    JSStringRopeIter leaves;
    string_rope_iter_init(&leaves, rope);
    uint8_t *to = str8(buffer) + start;
    for (JSString *leaf; (leaf = string_rope_iter_next(&leaves)); to += leaf->len << wide) {
        if (to == str8(leaf))
            continue;
        if (wide)
            copy_str16((uint16_t *)to, leaf, 0, leaf->len);
        else
            memcpy(to, str8(leaf), leaf->len);
    }
    return slice;
}

static bool has_room_around(struct rope_piece piece)
{
    JSStringSlice *slice = slice_of(piece.string);
    struct buffer_extent *extent = strv(slice->parent);
    int wide = piece.string->is_wide_char;
    uint32_t end = slice->start + (piece.string->len << wide);
    if (JS_REF_COUNT(slice->parent) == 1) {
        extent->start = slice->start;
        extent->end = end;
    }
    return (!piece.before || slice->start == extent->start) &&
           (!piece.after || end == extent->end) &&
           (piece.before << wide) <= slice->start - sizeof(*extent) &&
           (piece.after << wide) <= extent->capacity - end;
}

static JSValue move_to_buffer(JSContext *ctx, JSValueConst rope, struct rope_piece piece)
{
    int wide = JS_VALUE_GET_STRING_ROPE(rope)->is_wide_char;
    uint32_t length = string_rope_get_len(rope), room = length / 4;
    uint32_t start = (sizeof(struct buffer_extent) >> wide) + (piece.before ? room : 0);
    uint32_t capacity = start + length + room;
    JSString *buffer = js_alloc_string(ctx, capacity, wide);
    if (!buffer)
        return JS_EXCEPTION;
    buffer->hash = STRING_IS_BUFFER;
    *(struct buffer_extent *)strv(buffer) =
        (struct buffer_extent){start << wide, start << wide, capacity << wide};
    JSValue slice = write_rope(ctx, rope, buffer, start << wide);
    js_free_string(ctx->rt, buffer);
    return slice;
}

/* Returns undefined for a rope that is better copied into a string of its exact size. */
static JSValue flatten_in_buffer(JSContext *ctx, JSValueConst rope)
{
    JSStringRope *root = JS_VALUE_GET_STRING_ROPE(rope);
    if (root->len <= JS_STRING_SLICE_LEN_MAX || root->len > JS_STRING_LEN_MAX / 2)
        return JS_UNDEFINED;
    struct rope_piece piece = heaviest_piece(rope);
    unsigned history = history_of(piece.string);
    if (!history || piece.string->len <= root->len / 2)
        return JS_UNDEFINED;
    if (history != STRING_IS_BUFFER || piece.string->is_wide_char != root->is_wide_char ||
        !has_room_around(piece))
        return move_to_buffer(ctx, rope, piece);
    JSStringSlice *slice = slice_of(piece.string);
    return write_rope(ctx, rope, slice->parent,
                      slice->start - (piece.before << root->is_wide_char));
}
