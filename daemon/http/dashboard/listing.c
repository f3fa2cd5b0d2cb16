#include "daemon/http/dashboard/listing.h"

#include <string.h>
#include <sys/param.h>

enum { FAILING, FAILED_ONCE, FINE, RANKS };

static int rank_of(const struct ph_record *record)
{
    return record->failing ? FAILING : record->last_run && !record->ok ? FAILED_ONCE : FINE;
}

const struct ph_listing *ph_list_jobs(struct ph_view *view, const char *find, bool only_public)
{
    struct ph_site *site = view->request->site;
    struct ph_listing *listing = ph_arena_take(&view->arena, sizeof(*listing));
    struct ph_buffer ranks[RANKS] = {0};
    PH_EACH_JOB (site->jobs, job) {
        if (!job->spec || (only_public && !job->spec->is_public) || !strcasestr(job->name, find))
            continue;
        int rank = rank_of(&job->record);
        ph_buffer_add(&ranks[only_public && rank != FAILING ? FINE : rank], &job, sizeof(void *));
        listing->matches++;
        listing->failing += rank == FAILING;
    }
    for (int rank = FAILING + 1; rank < RANKS; rank++) {
        if (ranks[rank].size)
            ph_buffer_add(ranks, ranks[rank].bytes, ranks[rank].size);
        ph_buffer_free(&ranks[rank]);
    }

    size_t from = (size_t)ph_number_argument(view->request, "from");
    listing->from = from < listing->matches ? from : 0;
    listing->count = MIN(listing->matches - listing->from, PH_PAGE_JOBS);
    for (size_t i = 0; i < listing->count; i++) {
        memcpy(&listing->jobs[i], ranks->bytes + (listing->from + i) * sizeof(void *),
               sizeof(void *));
        listing->names[i] = ph_arena_text(&view->arena, listing->jobs[i]->name);
        if (only_public)
            ph_history_refresh_sums(listing->jobs[i]);
        else
            ph_history_refresh(site->status->history, listing->jobs[i]);
    }
    ph_buffer_free(ranks);
    return listing;
}

void ph_add_uptime(struct ph_buffer *out, const struct ph_history_period *period)
{
    int64_t all = period->up + period->down;
    if (all <= 0)
        return;
    int64_t hundredths = period->up * 10000 / all;
    ph_buffer_format(out, "%g%%", (double)hundredths / 100);
}
