#include "daemon/http/mhd.h"

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/buffer.h"
#include "base/library.h"
#include "daemon/util/memory.h"

#define PLAIN_TEXT "text/plain; charset=utf-8"

struct ph_mhd ph_mhd;

static struct MHD_Connection *bypassed;

bool ph_mhd_open(void)
{
    static struct ph_library library = {.file = "libmicrohttpd.so.12",
                                        .prefix = "MHD_",
                                        .names = PH_MHD_FUNCTIONS(PH_LIBRARY_NAME),
                                        .table = &ph_mhd};
    return ph_library_open(&library);
}

int ph_mhd_socket(struct MHD_Connection *connection)
{
    return ph_mhd.get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
}

void ph_mhd_bypass(struct MHD_Connection *connection)
{
    bypassed = connection;
}

static enum MHD_Result send_directly(unsigned status, const struct ph_http_header *headers,
                                     const char *bytes, size_t size)
{
    struct ph_buffer reply = {0};
    ph_buffer_format(&reply, "HTTP/1.1 %u %s\r\nConnection: close\r\n", status,
                     ph_mhd.get_reason_phrase_for(status));
    for (; headers->name; headers++)
        PH_BUFFER_TEXTS(&reply, headers->name, ": ", headers->value, "\r\n");
    ph_buffer_format(&reply, "Content-Length: %zu\r\n\r\n", size);
    ph_buffer_add(&reply, bytes, size);
    send(ph_mhd_socket(bypassed), reply.bytes, reply.size, MSG_NOSIGNAL | MSG_DONTWAIT);
    ph_buffer_free(&reply);
    return MHD_YES;
}

enum MHD_Result ph_mhd_queue(struct MHD_Connection *connection, unsigned status,
                             const struct ph_http_header *headers, struct MHD_Response *response)
{
    ph_must(response);
    for (; headers->name; headers++)
        ph_mhd.add_response_header(response, headers->name, headers->value);
    enum MHD_Result result = ph_mhd.queue_response(connection, status, response);
    ph_mhd.destroy_response(response);
    return result;
}

enum MHD_Result ph_mhd_send(struct MHD_Connection *connection, unsigned status,
                            const struct ph_http_header *headers, const char *bytes, size_t size)
{
    if (connection == bypassed)
        return send_directly(status, headers, bytes, size);
    return ph_mhd_queue(
        connection, status, headers,
        ph_mhd.create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY));
}

enum MHD_Result ph_mhd_reply(struct MHD_Connection *connection, unsigned status, const char *text,
                             const char *name, const char *value)
{
    const struct ph_http_header headers[] = {
        {"Content-Type", PLAIN_TEXT}, {name, value}, {NULL, NULL}};
    char *line = ph_format("%s\n", text);
    enum MHD_Result result = ph_mhd_send(connection, status, headers, line, strlen(line));
    free(line);
    return result;
}
