/* /status: the names, states and uptime of the `public` jobs, for anyone and with no script. */
#include <jansson.h>
#include <string.h>
#include <time.h>

#include "base/escape.h"
#include "daemon/http/dashboard/listing.h"

enum { DAYS = 30, BAR_WIDTH = 5 };

static const char head[] =
    "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>Status</title>\n<link rel=\"icon\" href=\"data:,\">\n"
    "<link rel=\"stylesheet\" href=\"dashboard/style.css\">\n<main class=\"narrow\">\n";

struct public_page {
    const struct ph_listing *listing;
    const char *badges[PH_PAGE_JOBS];
};

#define BADGE(colour, word) "<span class=\"badge " colour "\">" word "</span>"

static const char *badge_of(const struct ph_daemon_job *job)
{
    if (job->record.failing)
        return BADGE("bad", "Down");
    if (ph_job_is_held(job))
        return BADGE("warn", "Paused");
    if (job->record.last_run || (job->spec->service && job->running_count))
        return BADGE("good", "Up");
    return BADGE("faint", "Unknown");
}

static void add_day(struct ph_buffer *out, int index, const struct ph_history_period *day)
{
    bool known = day->up || day->down;
    ph_buffer_format(out, "<rect x=\"%d\" width=\"3.5\" rx=\"1\" %s", index * BAR_WIDTH,
                     day->down ? "height=\"22\" class=\"bad\">"
                     : known   ? "y=\"5\" height=\"12\" class=\"good\">"
                               : "y=\"5\" height=\"12\" opacity=\"0.1\">");
    if (known) {
        struct tm fields;
        char date[sizeof("2027-01-02")] = "";
        if (gmtime_r(&(time_t){day->start / 1000}, &fields))
            strftime(date, sizeof(date), "%F", &fields);
        PH_BUFFER_TEXTS(out, "<title>", date, ": ");
        ph_add_uptime(out, day);
        ph_buffer_text(out, "</title>");
    }
    ph_buffer_text(out, "</rect>");
}

/*
 * Anyone may ask for this page, so requests share each job's uptime, as HTML by its name, until the
 * history changes or the minute ends. Only the history's thread gets it: on the loop, the database
 * has an error, and this returns NULL.
 */
static json_t *current_cache(struct ph_database *database, int64_t now)
{
    enum { MINUTE_MS = 60000 };
    static json_t *cache;
    static int64_t cached_changes, cached_minute;
    int64_t changes = ph_sql_number(database, "SELECT total_changes()");
    if (database->error)
        return NULL;
    if (!cache || changes != cached_changes || now / MINUTE_MS != cached_minute) {
        json_decref(cache);
        cache = ph_must(json_object());
        cached_changes = changes;
        cached_minute = now / MINUTE_MS;
    }
    return cache;
}

static void add_uptime(struct ph_buffer *out, struct ph_database *database, const char *name,
                       int64_t now, json_t *cache)
{
    const char *cached = json_string_value(json_object_get(cache, name));
    if (cached) {
        ph_buffer_text(out, cached);
        return;
    }
    size_t start = out->size;
    struct ph_history_period days[DAYS] = {0};
    struct ph_history_period sum =
        ph_history_periods(database, name, PH_HISTORY_DAY, now, DAYS, days);
    ph_buffer_format(out,
                     "<svg class=\"strip\" viewBox=\"0 0 %d 22\" "
                     "preserveAspectRatio=\"none\" aria-hidden=\"true\">",
                     DAYS * BAR_WIDTH);
    for (int day = 0; day < DAYS; day++)
        add_day(out, day, &days[day]);
    ph_buffer_text(out, "</svg> <span class=\"uptime\">");
    ph_add_uptime(out, &sum);
    ph_buffer_text(out, "</span>");
    if (!database->error)
        json_object_set_new_nocheck(cache, name, json_string_nocheck(out->bytes + start));
}

static void add_pager(struct ph_buffer *out, const struct ph_listing *listing)
{
    if (listing->from)
        ph_buffer_format(out, "<a href=\"?from=%zu\">Previous</a>\n",
                         listing->from > PH_PAGE_JOBS ? listing->from - PH_PAGE_JOBS : 0);
    if (listing->from + listing->count < listing->matches)
        ph_buffer_format(out, "<a href=\"?from=%zu\">Next</a>\n", listing->from + listing->count);
}

static void add_jobs(const struct ph_view *view, struct ph_database *database,
                     struct ph_buffer *out)
{
    const struct public_page *page = view->data;
    const struct ph_listing *listing = page->listing;
    json_t *cache = current_cache(database, view->now);
    ph_buffer_text(out, listing->count ? "<ul class=\"card public\">\n" : "");
    for (size_t i = 0; i < listing->count; i++) {
        const char *name = listing->names[i];
        ph_buffer_text(out, "<li><b>");
        ph_buffer_escape(out, name, strlen(name), PH_ESCAPE_HTML);
        PH_BUFFER_TEXTS(out, "</b> ", page->badges[i], " ");
        add_uptime(out, database, name, view->now, cache);
        ph_buffer_text(out, "</li>\n");
    }
    if (listing->count)
        ph_buffer_format(out, "</ul>\n<p class=\"faint\">Uptime is over the last %d days.</p>\n",
                         DAYS);
    add_pager(out, listing);
    ph_buffer_text(out, "</main>\n");
}

static enum MHD_Result show_status(struct ph_route_request *request)
{
    if (request->data)
        return ph_view_reply(request);
    struct ph_view *view = ph_view_new(request, PH_HTML);
    struct public_page *page = ph_arena_take(&view->arena, sizeof(*page));
    const struct ph_listing *listing = page->listing = ph_list_jobs(view, "", true);
    for (size_t i = 0; i < listing->count; i++)
        page->badges[i] = badge_of(listing->jobs[i]);
    ph_buffer_text(&view->text, head);
    if (listing->failing)
        ph_buffer_format(&view->text, "<h1 class=\"top bad\">%zu of %zu %s down</h1>\n",
                         listing->failing, listing->matches, listing->failing == 1 ? "is" : "are");
    else if (listing->matches)
        ph_buffer_text(&view->text, "<h1 class=\"top good\">Nothing is down</h1>\n");
    else
        ph_buffer_text(&view->text, "<h1>No job is public</h1>\n");
    return ph_view_finish(view, add_jobs, page);
}

const struct ph_route ph_status_route = {"/status", .methods = "GET, HEAD", .respond = show_status,
                                         .release = ph_view_release};
