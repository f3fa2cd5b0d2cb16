/*
 * probe BUNDLE FOLDER URL: makes two requests as if the system's authorities
 * were those, and prints each one's error and certificate expiry.
 */
#include <inttypes.h>
#include <stdio.h>

#include "net/http/client.h"

static void on_response(void *data, const struct ph_http_response *response)
{
    *(int64_t *)data = response->certificate_expiry;
}

static void on_end(void *data, int error, const char *reason)
{
    (void)reason;
    printf("%d %" PRId64 "\n", error, *(int64_t *)data);
}

int main(int argc, char **argv)
{
    struct ph_loop *loop;
    struct ph_http_client *client;
    if (argc != 4 || ph_loop_new(&ph_mode_node, &loop) || ph_http_client_of(loop, &client) ||
        ph_http_trust_gather(&client->trust, argv[1], argv[2]))
        return 2;
    const struct ph_http_request request = {.url = argv[3], .want_certificate = true};
    const struct ph_http_callbacks callbacks = {.on_response = on_response, .on_end = on_end};
    for (int i = 0; i < 2; i++) {
        int64_t expiry = 0;
        if (ph_http_start(loop, &request, &callbacks, &expiry, NULL))
            return 1;
        ph_loop_run(loop, PH_RUN_ALL);
    }
    ph_loop_free(loop);
    return 0;
}
