/* One loop's libcurl state: its connections, and the transfers that run on them. */
#ifndef PH_NET_HTTP_CLIENT_H
#define PH_NET_HTTP_CLIENT_H

#include "loop/loop.h"
#include "net/http/curl.h"
#include "net/http/trust.h"

struct ph_http_socket {
    struct ph_watch watch;
    struct ph_http_client *client;
    int fd;
    const CURL *easy; /* that last had it watched; it may be gone */
    bool adopted;     /* we hear of its closing, so its watch serves again with no system call */
    bool in_hangups;
    struct ph_link link; /* in `hung_up` */
    int port;            /* our own, once it is there */
};

/* Nothing here keeps the loop alive: the requests do. */
struct ph_http_client {
    struct ph_attachment attachment;
    struct ph_loop *loop;
    CURLM *multi;
    struct ph_task turn; /* starts waiting transfers, and serves libcurl's zero timeouts */
    struct ph_timer timer;
    struct ph_http_socket **sockets; /* by descriptor */
    size_t socket_room;
    ph_callback on_ready; /* of each socket's watch */

    struct ph_watch hangups; /* see hangups.h */
    int hangups_fd;
    size_t hangups_count;
    struct ph_link hung_up; /* sockets whose servers have ended them */

    struct ph_link waiting, running; /* transfers */
    struct ph_link spare;            /* their handles, kept for the next */
    struct ph_link sharing, roused;  /* running ones that await a connection, or no longer should */
    size_t running_count, running_limit, spare_count;
    size_t finished; /* since the last turn */
    size_t lookups, lookup_limit;
    struct ph_http_trust trust;
    bool must_collect; /* hang-ups, before a request goes out that may not be repeated */
    bool has_proxy, lacked_memory;
};

/* Asks for a turn in the next poll phase. */
void ph_http_client_wake(struct ph_http_client *client);

/* A timer or a watch could not be started, so the next turn ends the running transfers. */
void ph_http_client_lack_memory(struct ph_http_client *client);

/* A connection's socket, from its opening to its closing. */
void ph_http_client_adopt_socket(struct ph_http_client *client, curl_socket_t fd);
int ph_http_client_watch_socket(CURL *easy, curl_socket_t fd, int what, void *data, void *assigned);
int ph_http_client_close_socket(void *data, curl_socket_t fd);
void ph_http_client_free_sockets(struct ph_http_client *client);

/* ---- multi.c ---- */

/* Returns 0, -ENOMEM or -ELIBACC. */
int ph_http_client_of(struct ph_loop *loop, struct ph_http_client **client);

/* ---- network.c ---- */

/* Hands the first waiting transfer to libcurl. */
void ph_http_transfer_launch_next(struct ph_http_client *client);
void ph_http_transfer_done(CURL *easy, CURLcode result);
void ph_http_transfer_requeue_roused(struct ph_http_client *client);
void ph_http_transfer_fail_running(struct ph_http_client *client, int error);
void ph_http_transfer_free_all(struct ph_http_client *client);

#endif
