/* A small HTTP server on the loop under test. It never keeps that loop alive. */
#ifndef PH_TESTS_UNIT_HTTP_PEER_H
#define PH_TESTS_UNIT_HTTP_PEER_H

#include "phased.h"

/*
 * /echo answers with the request, /bytes/N with N bytes, /to/URL with a
 * redirect, /headers with too many of them, and /hold only after peer_release().
 */
struct peer {
    struct ph_loop *loop;
    struct ph_watch watch;
    struct ph_link connections;
    int fd, port;
    size_t accepted, open, held, sent;
};

void peer_open(struct peer *peer, struct ph_loop *loop);
void peer_release(struct peer *peer);
/* Ends its side of each, and closes one when the client has ended the other. */
void peer_end_connections(struct peer *peer);
void peer_close(struct peer *peer);

#endif
