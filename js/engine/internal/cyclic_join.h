/* An array that is met again while it is being joined gives an empty string, as in every browser.
 */

static JSValue js_array_join_once(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv,
                                  int is_locale)
{
    JSRuntime *rt = ctx->rt;
    JSObject *array = object_or_null(self);
    for (JSValueLink *outer = rt->joining; array && outer; outer = outer->next)
        if (object_or_null(outer->value) == array)
            return js_empty_string(rt);
    JSValueLink link = {rt->joining, self};
    rt->joining = &link;
    JSValue text = js_array_join(ctx, self, argc, argv, is_locale);
    rt->joining = link.next;
    return text;
}
