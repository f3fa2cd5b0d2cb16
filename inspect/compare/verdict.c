/* What a comparison comes to, in sentences that the terminal and the page share. */
#include "inspect/compare/comparison.h"

struct ph_buffer ph_comparison_verdict(const struct ph_comparison *comparison)
{
    struct ph_buffer out = {0};
    size_t failures = 0, count = comparison->count;
    for (size_t i = 0; i < count; i++)
        failures += comparison->columns[i].status && !comparison->columns[i].endless;
    ph_buffer_text(&out, "");
    if (count > 1 && failures == count)
        ph_buffer_text(&out, "The program fails in every mode.");
    if (comparison->first_difference != SIZE_MAX)
        ph_buffer_format(&out, "%sThe modes first differ at line %zu of the output.",
                         out.size ? " " : "", comparison->first_difference + 1);
    else if (count > 1 && !out.size)
        ph_buffer_text(&out, comparison->same ? "The modes print the same."
                                              : "The modes print the same, but end differently.");
    return out;
}

/* The line of stderr that says what went wrong. */
static const char *trouble(const struct ph_column *column, int *length)
{
    const char *text = column->errors.bytes;
    const char *found = strstr(text, column->endless ? "phased: " : "Error: ");
    while (found && found > text && found[-1] != '\n')
        found--;
    found = found ? found : text;
    found += strncmp(found, "phased: ", strlen("phased: ")) == 0 ? strlen("phased: ") : 0;
    *length = (int)strcspn(found, "\n");
    return found;
}

void ph_column_add_failure(struct ph_buffer *out, const struct ph_column *column)
{
    enum { LONGEST_REASON = 900 };
    const char *name = ph_mode_name(column->mode);
    int length;
    const char *reason = trouble(column, &length);
    length = length < LONGEST_REASON ? length : LONGEST_REASON;
    if (!column->status)
        return;
    ph_buffer_text(out, out->size ? "\n" : "");
    if (column->lacks[0])
        ph_buffer_format(out, "Mode %s has no `%s`, so the program fails there.", name,
                         column->lacks);
    else if (column->endless)
        ph_buffer_format(out, "In %s the program never ends: %.*s", name, length, reason);
    else
        ph_buffer_format(out, "In %s the program exits with status %d%s%.*s", name, column->status,
                         length ? ": " : ".", length, reason);
    if (strcmp(column->lacks, "process") == 0 || strcmp(column->lacks, "setImmediate") == 0)
        ph_buffer_text(
            out, " --polyfill adds the process.nextTick and setImmediate that bundlers supply.");
}

void ph_column_add_other_order(struct ph_buffer *out, const struct ph_column *column)
{
    const char *name = ph_mode_name(column->mode);
    if (column->other_order)
        ph_buffer_format(out,
                         "%sIn %s this is only one of several legal orders%s%s. "
                         "`phased explore --mode %s` lists them.",
                         out->size ? "\n" : "", name,
                         column->other_order[0] ? "; in another, " : "", column->other_order, name);
}
