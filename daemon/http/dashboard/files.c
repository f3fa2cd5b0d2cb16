/* The page at /, and the files below /dashboard/ that it loads. They hold nothing about any job. */
#include <string.h>

#include "base/embed.h"
#include "daemon/http/dashboard/reply.h"

#define SCRIPT "text/javascript; charset=utf-8"

/* clang-format off */
#define FILES(X) \
    X(style, "style.css", "text/css; charset=utf-8") \
    X(api, "api.js", SCRIPT) \
    X(charts, "charts.js", SCRIPT) \
    X(dom, "dom.js", SCRIPT) \
    X(format, "format.js", SCRIPT) \
    X(job, "job.js", SCRIPT) \
    X(main, "main.js", SCRIPT) \
    X(overview, "overview.js", SCRIPT)
/* clang-format on */

#define DEFINE(symbol, name, type) PH_EMBED(ph_dashboard_##symbol, "dashboard/page/" name);
#define ENTRY(symbol, name, type) {name, type, ph_dashboard_##symbol},

DEFINE(index, "index.html", PH_HTML)
FILES(DEFINE)

static const struct {
    const char *name, *type, *text;
} files[] = {FILES(ENTRY)};

static enum MHD_Result show_page(struct ph_route_request *request)
{
    if (request->site->jobs->config->dashboard == PH_DASHBOARD_OFF)
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND, PH_DASHBOARD_IS_OFF);
    return ph_reply_with(request, PH_HTML, ph_dashboard_index, strlen(ph_dashboard_index));
}

static enum MHD_Result show_file(struct ph_route_request *request)
{
    for (size_t i = 0; i < PH_COUNT(files); i++)
        if (strcmp(request->parameter, files[i].name) == 0)
            return ph_reply_with(request, files[i].type, files[i].text, strlen(files[i].text));
    return ph_reply_text(request, MHD_HTTP_NOT_FOUND, "not found: the dashboard is at /");
}

const struct ph_route ph_dashboard_route = {"/", .methods = "GET, HEAD", .respond = show_page};
const struct ph_route ph_dashboard_file_route = {"/dashboard/", "FILE", "GET, HEAD", show_file,
                                                 .unlisted = true};
