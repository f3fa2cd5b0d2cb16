/*
 * Ends the idle connections that their servers have ended. libcurl does not watch those, so a
 * server that waits for our end would wait for ever, and libcurl may send a request on one.
 *
 * Each connection joins an epoll set once, for its hang-up alone, so a request pays nothing.
 */
#ifndef PH_NET_HTTP_HANGUPS_H
#define PH_NET_HTTP_HANGUPS_H

#include "net/http/client.h"

/* From a socket's opening to just before its closing. */
void ph_http_hangups_add(struct ph_http_client *client, struct ph_http_socket *socket);
void ph_http_hangups_remove(struct ph_http_client *client, struct ph_http_socket *socket);

/* Asks the kernel for hang-ups now, ahead of the next poll. */
void ph_http_hangups_collect(struct ph_http_client *client);

/* Ends each connection in `client->hung_up` that no transfer uses any longer. */
void ph_http_hangups_answer(struct ph_http_client *client);

#endif
