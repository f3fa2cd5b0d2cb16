/* http URL AT_A_TIME COUNT: what bench/scripts/fetch.mjs does with JSON, through the C API. */
#include <err.h>
#include <phased.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct ph_loop *loop;
static struct ph_http_request request;
static long left, sum;

static void start_next(void);

static void on_data(void *data, const char *bytes, size_t size)
{
    (void)data;
    static const char id[] = "{\"id\":";
    if (size > strlen(id) && memcmp(bytes, id, strlen(id)) == 0)
        sum += bytes[strlen(id)] - '0';
}

static void on_end(void *data, int error, const char *reason)
{
    (void)data;
    if (error)
        errx(1, "%s", reason);
    start_next();
}

static void start_next(void)
{
    static const struct ph_http_callbacks callbacks = {.on_data = on_data, .on_end = on_end};
    int error = left-- > 0 ? ph_http_start(loop, &request, &callbacks, NULL, NULL) : 0;
    if (error)
        errx(1, "%s", strerror(-error));
}

int main(int argc, char **argv)
{
    if (argc != 4 || ph_loop_new(&ph_mode_node, &loop) < 0)
        errx(2, "usage: http URL AT_A_TIME COUNT");
    request.url = argv[1];
    left = strtol(argv[3], NULL, 10);
    for (long width = strtol(argv[2], NULL, 10); width > 0; width--)
        start_next();
    ph_loop_run(loop, PH_RUN_ALL);
    ph_loop_free(loop);
    printf("%ld\n", sum);
    return 0;
}
