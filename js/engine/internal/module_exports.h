/*
 * Which variable an imported name means. Exports that pass a name on form a graph, and the name
 * resolves if exactly one variable can be reached in it. The search uses no recursion, and looks
 * through a module's `export *` once for all names.
 */

struct export_ref {
    JSModuleDef *module;
    JSExportEntry *entry;
    JSAtom name;
    int next; /* in a star table, the next with this name; 0 for none */
};

struct export_list {
    struct export_ref *items;
    int count, size;
};

struct module_list {
    JSModuleDef **items;
    int count, size;
};

struct export_search {
    struct export_list found; /* both the queue and the entries whose `visited` is set */
    bool exact;               /* whether to allow for one module's export hiding another's */
    bool looped;
};

static int append_export(JSContext *ctx, struct export_list *list, JSModuleDef *m,
                         JSExportEntry *entry)
{
    if (js_resize_array(ctx, (void **)&list->items, sizeof(*list->items), &list->size,
                        list->count + 1))
        return -1;
    list->items[list->count++] = (struct export_ref){m, entry, entry->export_name, 0};
    return 0;
}

static int visit_module(JSContext *ctx, struct module_list *list, JSModuleDef *m)
{
    if (m->visited)
        return 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
    if (js_resize_array(ctx, (void **)&list->items, sizeof(*list->items), &list->size,
                        list->count + 1))
        return -1;
    m->visited = true;
    list->items[list->count++] = m;
    return 0;
}

/* `root`, then all that it reaches by `export *` without going past a module that exports `stop`.
 */
static int list_star_modules(JSContext *ctx, struct module_list *list, JSModuleDef *root,
                             JSAtom stop)
{
    int status = visit_module(ctx, list, root);
    for (int i = 0; i < list->count; i++) {
        JSModuleDef *m = list->items[i];
        if (stop != JS_ATOM_NULL && find_export_entry(ctx, m, stop))
            continue;
        for (int j = 0; status == 0 && j < m->star_export_entries_count; j++)
            status = visit_module(
                ctx, list, m->req_module_entries[m->star_export_entries[j].req_module_idx].module);
    }
    for (int i = 0; i < list->count; i++)
        list->items[i]->visited = false;
    return status;
}

/* Every export that a module's `export *` may pass on. */
struct star_table {
    struct export_list exports;
    struct name_index index;
};

static void free_star_table(JSContext *ctx, struct star_table *table)
{
    if (!table)
        return;
    js_free(ctx, table->exports.items);
    js_free(ctx, table->index.slots);
    js_free(ctx, table);
}

static int first_star_export(JSContext *ctx, struct star_table *table, JSAtom name)
{
    return FIRST_NAMED(ctx, &table->index, struct export_ref, table->exports.items,
                       table->exports.count, name, name);
}

static int add_to_star_table(JSContext *ctx, struct star_table *table, JSModuleDef *m)
{
    for (int i = 0; i < m->export_entries_count; i++) {
        int first = first_star_export(ctx, table, m->export_entries[i].export_name);
        int added = table->exports.count;
        if (append_export(ctx, &table->exports, m, &m->export_entries[i]))
            return -1;
        if (first < added) {
            table->exports.items[added].next = table->exports.items[first].next;
            table->exports.items[first].next = added;
        }
    }
    return 0;
}

static struct star_table *star_table_of(JSContext *ctx, JSModuleDef *m)
{
    if (m->star_table)
        return m->star_table;
    struct module_list modules = {0};
    struct star_table *table = js_mallocz(ctx, sizeof(*table));
    int status = table ? list_star_modules(ctx, &modules, m, JS_ATOM_NULL) : -1;
    for (int i = 1; status == 0 && i < modules.count; i++)
        status = add_to_star_table(ctx, table, modules.items[i]);
    js_free(ctx, modules.items);
    if (status == 0)
        return m->star_table = table;
    free_star_table(ctx, table);
    return NULL;
}

static int visit_export(JSContext *ctx, struct export_search *search, JSModuleDef *m,
                        JSExportEntry *entry)
{
    if (entry->binding) {
        m = entry->binding_module;
        entry = entry->binding;
    }
    if (entry->visited) {
        search->looped = true;
        return 0;
    }
    if (append_export(ctx, &search->found, m, entry))
        return -1;
    entry->visited = true;
    return 0;
}

static int visit_unhidden_exports(JSContext *ctx, struct export_search *search, JSModuleDef *m,
                                  JSAtom name)
{
    struct module_list modules = {0};
    int status = list_star_modules(ctx, &modules, m, name);
    for (int i = 0; status == 0 && i < modules.count; i++) {
        JSExportEntry *entry = find_export_entry(ctx, modules.items[i], name);
        if (entry)
            status = visit_export(ctx, search, modules.items[i], entry);
    }
    js_free(ctx, modules.items);
    return status;
}

/* Visits the exports that may supply `name` for `m`. */
static int visit_name(JSContext *ctx, struct export_search *search, JSModuleDef *m, JSAtom name)
{
    JSExportEntry *entry = find_export_entry(ctx, m, name);
    if (entry)
        return visit_export(ctx, search, m, entry);
    if (name == JS_ATOM_default || m->star_export_entries_count == 0)
        return 0;
    if (search->exact)
        return visit_unhidden_exports(ctx, search, m, name);

    struct star_table *table = star_table_of(ctx, m);
    if (!table)
        return -1;
    int i = first_star_export(ctx, table, name);
    if (i == table->exports.count)
        return 0;
    do {
        if (visit_export(ctx, search, table->exports.items[i].module,
                         table->exports.items[i].entry))
            return -1;
    } while ((i = table->exports.items[i].next));
    return 0;
}

/* Where an indirect export leads. */
static JSModuleDef *source_module(struct export_ref ref)
{
    return ref.module->req_module_entries[ref.entry->u.req_module_idx].module;
}

/* Each is a local export or a namespace. The exports of a module without code have no local name.
 */
static bool is_same_binding(struct export_ref a, struct export_ref b)
{
    if (a.entry->local_name != b.entry->local_name)
        return false;
    if (a.entry->local_name == JS_ATOM__star_)
        return source_module(a) == source_module(b);
    return a.module == b.module && a.entry->local_name != JS_ATOM_NULL;
}

static JSResolveResultEnum search_exports(JSContext *ctx, struct export_ref *binding,
                                          JSModuleDef *m, JSAtom name, bool exact)
{
    struct export_search search = {.exact = exact};
    bool ambiguous = false;
    int status = visit_name(ctx, &search, m, name);
    *binding = (struct export_ref){0};
    for (int i = 0; status == 0 && !ambiguous && i < search.found.count; i++) {
        struct export_ref ref = search.found.items[i];
        if (ref.entry->export_type != JS_EXPORT_TYPE_LOCAL &&
            ref.entry->local_name != JS_ATOM__star_)
            status = visit_name(ctx, &search, source_module(ref), ref.entry->local_name);
        else if (binding->entry)
            ambiguous = !is_same_binding(*binding, ref);
        else
            *binding = ref;
    }
    for (int i = 0; i < search.found.count; i++)
        search.found.items[i].entry->visited = false;
    js_free(ctx, search.found.items);

    if (status < 0)
        return JS_RESOLVE_RES_EXCEPTION;
    if (binding->entry)
        return ambiguous ? JS_RESOLVE_RES_AMBIGUOUS : JS_RESOLVE_RES_FOUND;
    return search.looped ? JS_RESOLVE_RES_CIRCULAR : JS_RESOLVE_RES_NOT_FOUND;
}

static JSResolveResultEnum resolve_export(JSContext *ctx, JSModuleDef **module,
                                          JSExportEntry **entry, JSModuleDef *m, JSAtom name)
{
    /* If all the candidates agree, it does not matter which of them hide which. */
    struct export_ref binding;
    JSResolveResultEnum result = search_exports(ctx, &binding, m, name, false);
    if (result == JS_RESOLVE_RES_AMBIGUOUS)
        result = search_exports(ctx, &binding, m, name, true);
    if (result != JS_RESOLVE_RES_FOUND)
        binding = (struct export_ref){0};

    /* Modules are linked from the leaves up, so each in a chain of re-exports takes one step. */
    JSExportEntry *own = find_export_entry(ctx, m, name);
    if (own) {
        own->binding_module = binding.module;
        own->binding = binding.entry;
    }
    *module = binding.module;
    *entry = binding.entry;
    return result;
}
