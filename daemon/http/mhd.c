#include "daemon/http/mhd.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/util/memory.h"

struct ph_mhd ph_mhd;

bool ph_mhd_open(void)
{
    void *library = dlopen("libmicrohttpd.so.12", RTLD_LAZY | RTLD_LOCAL);
    unsigned missing = !library;
#define LOOK_UP(name)                                                                              \
    missing += !library || !(*(void **)&ph_mhd.name = dlsym(library, "MHD_" #name));
    PH_MHD_FUNCTIONS(LOOK_UP)
    return !missing;
}

enum MHD_Result ph_mhd_reply(struct MHD_Connection *connection, unsigned status, const char *text,
                             const char *name, const char *value)
{
    char *line = ph_format("%s\n", text);
    struct MHD_Response *response =
        ph_must(ph_mhd.create_response_from_buffer(strlen(line), line, MHD_RESPMEM_MUST_COPY));
    free(line);
    ph_mhd.add_response_header(response, "Content-Type", "text/plain; charset=utf-8");
    if (name)
        ph_mhd.add_response_header(response, name, value);
    enum MHD_Result result = ph_mhd.queue_response(connection, status, response);
    ph_mhd.destroy_response(response);
    return result;
}
