/*
 * A FinalizationRegistry holds its unregister tokens weakly, as the token is usually the target.
 * A token's weak references also lead straight to the entries that it cancels.
 */

static int attach_token(JSContext *ctx, JSFinRecEntry *entry, JSValueConst token)
{
    entry->token_ref = NULL;
    if (JS_IsUndefined(token))
        return 0;
    if (!(entry->token_ref = js_malloc(ctx, sizeof(*entry->token_ref))))
        return -1;
    entry->token_ref->kind = JS_WEAK_REF_KIND_UNREGISTER_TOKEN;
    entry->token_ref->u.fin_rec_entry = entry;
    insert_weakref_record(token, entry->token_ref);
    return 0;
}

static void detach_token(JSRuntime *rt, JSFinRecEntry *entry)
{
    JSWeakRefRecord *record = entry->token_ref;
    if (!record)
        return;
    *record->link = record->next_weak_ref;
    if (record->next_weak_ref)
        record->next_weak_ref->link = record->link;
    js_free_rt(rt, record);
}

static void js_finrec_free(JSRuntime *rt, JSFinRecEntry *entry);

static bool unregister_token(JSRuntime *rt, const void *registry, JSValueConst token)
{
    struct list_head cancelled, *link, *next;
    init_list_head(&cancelled);
    for (JSWeakRefRecord *record = *get_first_weak_ref(token); record;
         record = record->next_weak_ref) {
        if (record->kind == JS_WEAK_REF_KIND_UNREGISTER_TOKEN &&
            record->u.fin_rec_entry->registry == registry) {
            list_del(&record->u.fin_rec_entry->link);
            list_add_tail(&record->u.fin_rec_entry->link, &cancelled);
        }
    }
    bool found = !list_empty(&cancelled);
    /* One entry's held value may be all that keeps another's target alive. */
    for (link = cancelled.next; link != &cancelled; link = link->next)
        delete_finrec_weakref(rt, list_entry(link, JSFinRecEntry, link));
    for (link = cancelled.next; link != &cancelled; link = next) {
        next = link->next;
        js_finrec_free(rt, list_entry(link, JSFinRecEntry, link));
    }
    return found;
}
