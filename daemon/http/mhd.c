#include "daemon/http/mhd.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/buffer.h"
#include "daemon/util/memory.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

struct ph_mhd ph_mhd;

static struct MHD_Connection *bypassed;

bool ph_mhd_open(void)
{
    void *library = dlopen("libmicrohttpd.so.12", RTLD_LAZY | RTLD_LOCAL);
    unsigned missing = !library;
#define LOOK_UP(name)                                                                              \
    missing += !library || !(*(void **)&ph_mhd.name = dlsym(library, "MHD_" #name));
    PH_MHD_FUNCTIONS(LOOK_UP)
    return !missing;
}

int ph_mhd_socket(struct MHD_Connection *connection)
{
    return ph_mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void ph_mhd_bypass(struct MHD_Connection *connection)
{
    bypassed = connection;
}

static enum MHD_Result reply_directly(unsigned status, const char *text, const char *name,
                                      const char *value)
{
    struct ph_buffer reply = {0};
    ph_buffer_format(&reply,
                     "HTTP/1.1 %u %s\r\nConnection: close\r\nContent-Type: " PLAIN_TEXT "\r\n",
                     status, ph_mhd.get_reason_phrase_for(status));
    if (name)
        PH_BUFFER_TEXTS(&reply, name, ": ", value, "\r\n");
    ph_buffer_format(&reply, "Content-Length: %zu\r\n\r\n%s\n", strlen(text) + 1, text);
    send(ph_mhd_socket(bypassed), reply.bytes, reply.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    ph_buffer_free(&reply);
    return MHD_YES;
}

enum MHD_Result ph_mhd_reply(struct MHD_Connection *connection, unsigned status, const char *text,
                             const char *name, const char *value)
{
    if (connection == bypassed)
        return reply_directly(status, text, name, value);
    char *line = ph_format("%s\n", text);
    struct MHD_Response *response =
        ph_must(ph_mhd.create_response_from_buffer(strlen(line), line, MHD_RESPMEM_MUST_COPY));
    free(line);
    ph_mhd.add_response_header(response, "Content-Type", PLAIN_TEXT);
    if (name)
        ph_mhd.add_response_header(response, name, value);
    enum MHD_Result result = ph_mhd.queue_response(connection, status, response);
    ph_mhd.destroy_response(response);
    return result;
}
