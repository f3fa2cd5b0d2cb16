/* What a run's explanation calls each thing that a departure has moved. */
#ifndef PH_INSPECT_SIMULATION_DESCRIPTIONS_H
#define PH_INSPECT_SIMULATION_DESCRIPTIONS_H

#include "inspect/simulation/origins.h"
#include "loop/files.h"

struct ph_description {
    char text[512];
};

/* Set by http.c. It gives the response for which a task watches a socket of libcurl's, or NULL. */
extern const struct ph_description *(*ph_response_on)(const struct ph_task *task);

/* Such as "the 20 ms timer from pool.js:14", or "the mkdir of 'a/b' from app.js:3 via mkdirp". */
struct ph_description ph_describe_task(const struct ph_loop *loop, const struct ph_task *task);

/* The same for a task that is not ready, such as "the server on 127.0.0.1:40000 from app.js:3". */
struct ph_description ph_describe_wait(const struct ph_task *task);

/* Such as "the response to GET http://localhost:40000/ from app.js:9": what it has to read. */
struct ph_description ph_describe_input(int fd);

/* The formatted words, and then where they come from. */
struct ph_description ph_describe(struct ph_origin origin, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Such as "the connection to 127.0.0.1:40000 from app.js:9". */
struct ph_description ph_describe_connection(struct ph_origin origin, const struct ph_address *to);

/* Such as "the response to GET https://example.com/ from app.js:9". */
struct ph_description ph_describe_response(struct ph_origin origin, const char *method,
                                           const char *url);

/* Such as "the rename of 'a' to 'b' from app.js:3". `name` stands in for an unknown call. */
struct ph_description ph_describe_file_call(struct ph_origin origin, const char *name,
                                            const struct ph_file_op *op);

/* Such as "the rm at 'a/b' from app.js:3": the file call that goes on now. `path` may be NULL. */
struct ph_description ph_describe_file_step(const char *path);

#endif
