/* /healthz and /metrics */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/http/route.h"
#include "daemon/status/metrics.h"

enum { METRICS_BLOCK = 32 << 10 };

static enum MHD_Result show_health(struct ph_route_request *request)
{
    bool stopping = request->site->jobs->stopping;
    return ph_mhd_reply(request->connection, stopping ? MHD_HTTP_SERVICE_UNAVAILABLE : MHD_HTTP_OK,
                        stopping ? "stopping" : "ok", NULL, NULL);
}

struct scrape {
    const struct ph_status *status;
    struct ph_metrics_cursor cursor;
    struct ph_buffer text;
};

static ssize_t read_metrics(void *data, uint64_t position, char *bytes, size_t capacity)
{
    (void)position;
    struct scrape *scrape = data;
    while (scrape->text.size < capacity &&
           ph_metrics_continue(scrape->status, &scrape->cursor, &scrape->text))
        continue;
    size_t size = MIN(capacity, scrape->text.size);
    if (!size)
        return MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(bytes, scrape->text.bytes, size);
    ph_buffer_drop(&scrape->text, size);
    return (ssize_t)size;
}

static void free_scrape(void *data)
{
    struct scrape *scrape = data;
    ph_config_drop(scrape->cursor.config);
    ph_buffer_free(&scrape->text);
    free(scrape);
}

static enum MHD_Result show_metrics(struct ph_route_request *request)
{
    struct scrape *scrape = ph_allocate(1, sizeof(*scrape));
    *scrape = (struct scrape){request->site->status,
                              .cursor.config = ph_config_hold(request->site->jobs->config)};
    struct MHD_Response *response = ph_must(ph_mhd.create_response_from_callback(
        MHD_SIZE_UNKNOWN, METRICS_BLOCK, read_metrics, scrape, free_scrape));
    ph_mhd.add_response_header(response, "Content-Type",
                               "text/plain; version=0.0.4; charset=utf-8");
    enum MHD_Result result = ph_mhd.queue_response(request->connection, MHD_HTTP_OK, response);
    ph_mhd.destroy_response(response);
    return result;
}

const struct ph_route ph_health_route = {"/healthz", .methods = "GET, HEAD",
                                         .respond = show_health};
const struct ph_route ph_metrics_route = {"/metrics", .methods = "GET, HEAD",
                                          .respond = show_metrics};
