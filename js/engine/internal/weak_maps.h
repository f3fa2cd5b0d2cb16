/*
 * A WeakMap's value is alive only while both its key and its map are.
 *
 * The collector must meet each reference once in each pass, and the engine counts this one as the
 * key's. In the pass that finds what is alive, a key that is reached before its map leaves the
 * value waiting, and the map then counts it, alive or dead. The collector never visits a symbol, so
 * the map always counts the values of those.
 */

static void gc_scan_incref_child(JSRuntime *rt, JSGCObjectHeader *child);

static void mark_value_from_key(JSRuntime *rt, JSMapRecord *record, JS_MarkFunc *mark)
{
    record->is_waiting = mark == gc_scan_incref_child && !record->map->is_reached;
    if (!record->is_waiting)
        JS_MarkValue(rt, record->value, mark);
}

static void js_weak_map_mark(JSRuntime *rt, JSValueConst value, JS_MarkFunc *mark)
{
    JSMapState *map = JS_VALUE_GET_OBJ(value)->u.map_state;
    if (!map)
        return;
    map->is_reached = mark == gc_scan_incref_child;
    for (struct list_head *link = map->records.next; link != &map->records; link = link->next) {
        JSMapRecord *record = list_entry(link, JSMapRecord, link);
        if (record->is_waiting || !JS_IsObject(record->key))
            JS_MarkValue(rt, record->value, mark);
        record->is_waiting = false;
    }
}
