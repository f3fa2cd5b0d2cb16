/* The page at /, and the files below /dashboard/ that it loads. They hold nothing about any job. */
#include <string.h>

#include "base/embed.h"
#include "daemon/http/dashboard/reply.h"

PH_EMBED(ph_dashboard_index, "dashboard/page/index.html");
PH_EMBED(ph_dashboard_style, "dashboard/page/style.css");
PH_EMBED(ph_dashboard_api, "dashboard/page/api.js");
PH_EMBED(ph_dashboard_dom, "dashboard/page/dom.js");
PH_EMBED(ph_dashboard_format, "dashboard/page/format.js");
PH_EMBED(ph_dashboard_charts, "dashboard/page/charts.js");
PH_EMBED(ph_dashboard_job, "dashboard/page/job.js");
PH_EMBED(ph_dashboard_overview, "dashboard/page/overview.js");
PH_EMBED(ph_dashboard_main, "dashboard/page/main.js");

static enum MHD_Result show_page(struct ph_route_request *request)
{
    if (request->site->jobs->config->dashboard == PH_DASHBOARD_OFF)
        return ph_reply_text(request, MHD_HTTP_NOT_FOUND, PH_DASHBOARD_IS_OFF);
    return ph_reply_with(request, PH_HTML, ph_dashboard_index, strlen(ph_dashboard_index));
}

/* They are joined, because each further request would delay the first view. */
static enum MHD_Result show_scripts(struct ph_route_request *request)
{
    struct ph_buffer all = {0};
    PH_BUFFER_TEXTS(&all, ph_dashboard_api, ph_dashboard_dom, ph_dashboard_format,
                    ph_dashboard_charts, ph_dashboard_job, ph_dashboard_overview,
                    ph_dashboard_main);
    enum MHD_Result result =
        ph_reply_with(request, "text/javascript; charset=utf-8", all.bytes, all.size);
    ph_buffer_free(&all);
    return result;
}

static enum MHD_Result show_file(struct ph_route_request *request)
{
    if (strcmp(request->parameter, "script.js") == 0)
        return show_scripts(request);
    if (strcmp(request->parameter, "style.css") == 0)
        return ph_reply_with(request, "text/css; charset=utf-8", ph_dashboard_style,
                             strlen(ph_dashboard_style));
    return ph_reply_text(request, MHD_HTTP_NOT_FOUND, "not found: the dashboard is at /");
}

const struct ph_route ph_dashboard_route = {"/", .methods = "GET, HEAD", .respond = show_page};
const struct ph_route ph_dashboard_file_route = {"/dashboard/", "FILE", "GET, HEAD", show_file,
                                                 .unlisted = true};
