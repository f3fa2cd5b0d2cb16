#include "daemon/http/dashboard/reply.h"

#include <stdlib.h>
#include <sys/param.h>

#define POLICY                                                                                     \
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "                \
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

const char *ph_argument(const struct ph_route_request *request, const char *name)
{
    const char *value =
        ph_mhd.lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
    return value ? value : "";
}

int64_t ph_number_argument(const struct ph_route_request *request, const char *name)
{
    int64_t number = strtoll(ph_argument(request, name), NULL, 10);
    return MAX(number, 0);
}

enum MHD_Result ph_reply_text(const struct ph_route_request *request, unsigned status,
                              const char *text)
{
    return ph_mhd_reply(request->connection, status, text, "X-Content-Type-Options", "nosniff");
}

enum MHD_Result ph_reply_with(const struct ph_route_request *request, const char *type,
                              const char *bytes, size_t size)
{
    const struct ph_http_header headers[] = {{"Content-Type", type},
                                             {"Content-Security-Policy", POLICY},
                                             {"X-Content-Type-Options", "nosniff"},
                                             {"Cache-Control", "no-store"},
                                             {NULL, NULL}};
    return ph_mhd_send(request->connection, MHD_HTTP_OK, headers, bytes, size);
}
