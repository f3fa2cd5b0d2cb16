/* One sentence from a mode's history: which callback printed a line, and why it went first. */
#include "inspect/compare/comparison.h"

struct printer {
    const struct ph_history_entry *callback; /* NULL if the history ends too soon */
    const char *site;                        /* of the call that printed */
    size_t at;                               /* that call's index in the history */
};

/* Searches back from entry `*at`, and leaves that at the callback. Returns NULL if it never began.
 */
static const struct ph_history_entry *find_callback(const struct ph_history *history, size_t *at,
                                                    uint64_t id)
{
    while (*at)
        if (history->entries[--*at]->id == id && !history->entries[*at]->lines)
            return history->entries[*at];
    return NULL;
}

static struct printer find_printer(const struct ph_history *history, size_t line)
{
    for (size_t at = 0, lines = 0; at < history->count; at++) {
        const struct ph_history_entry *output = history->entries[at];
        if ((lines += output->lines) > line)
            return (struct printer){find_callback(history, &(size_t){at}, output->id),
                                    ph_history_site(output), at};
    }
    return (struct printer){0};
}

/* The callback on whose account `second` ran, and which was already waiting when `first` began. */
static const struct ph_history_entry *waiting_ancestor(const struct ph_history *history,
                                                       const struct ph_history_entry *first,
                                                       struct printer second)
{
    const struct ph_history_entry *callback = second.callback, *parent;
    while ((parent = find_callback(history, &second.at, callback->parent)) && parent != first &&
           (callback->announced ? callback->queued : parent->began) > first->began)
        callback = parent;
    return callback;
}

static void put_callback(struct ph_buffer *out, const struct ph_history_entry *callback,
                         const char *print_site)
{
    const char *site = ph_history_site(callback);
    ph_buffer_text(out, "the ");
    if (callback->delay)
        ph_buffer_format(out, "%.12g ms ", (double)callback->delay / 1000);
    ph_buffer_text(out, callback->name);
    if (*print_site && (!*site || strcmp(callback->name, "promise job") == 0))
        PH_BUFFER_TEXTS(out, " that logs at ", print_site);
    else if (*site)
        PH_BUFFER_TEXTS(out, " from ", site);
}

static void put_sentence(struct ph_buffer *out, const struct ph_mode *mode,
                         const struct ph_history *history, struct printer first,
                         struct printer second)
{
    PH_BUFFER_TEXTS(out, "In ", ph_mode_name(mode), ", ");
    put_callback(out, first.callback, first.site);
    if (first.callback->queue != PH_QUEUE_SCRIPT)
        PH_BUFFER_TEXTS(out, " (", ph_queue_name(first.callback->queue), " queue)");
    if (!second.callback || second.callback == first.callback) {
        ph_buffer_text(out, " prints that line.");
        return;
    }
    const struct ph_history_entry *rival = waiting_ancestor(history, first.callback, second);
    ph_buffer_text(out, " runs before ");
    put_callback(out, second.callback, second.site);
    if (rival != second.callback) {
        ph_buffer_text(out, ", which waits on ");
        put_callback(out, rival, "");
    }
    PH_BUFFER_TEXTS(out, ": ", ph_rule(mode, first.callback, rival), ".");
}

char *ph_explain(const struct ph_column *column, const struct ph_column *rival, size_t index)
{
    size_t later = index + 1;
    while (later < column->lines.count &&
           !ph_same_line(&column->lines, later, &rival->lines, index))
        later++;
    struct ph_buffer sentence = {0};
    struct ph_history history = ph_history_read(&column->trace);
    struct printer first = find_printer(&history, index);
    if (first.callback)
        put_sentence(&sentence, column->mode, &history, first, find_printer(&history, later));
    ph_history_free(&history);
    return sentence.bytes;
}
