/*
 * HTTP/1 messages from bytes, by llhttp, with the strictness of the llhttp in Node 26.
 *
 * The system's llhttp may be as old as 8.1, which takes a lone CR or LF for a line's end and lets
 * other ambiguous framing through. So it is fed a line at a time, never sees a line end that is not
 * CRLF, and the rules that later versions added are checked here, whatever its version.
 */
#ifndef PH_JS_NODE_HTTP_PARSER_H
#define PH_JS_NODE_HTTP_PARSER_H

#include <llhttp.h>

#include "base/buffer.h"
#include "js/node/http/syntax.h"

enum ph_parsed {
    PH_PARSED_ALL,     /* the input is used up */
    PH_PARSED_HEAD,    /* see `texts`; ph_parser_skip_body() may follow */
    PH_PARSED_BODY,    /* the last `body_size` bytes that were used */
    PH_PARSED_MESSAGE, /* its trailers are in `texts` */
    PH_PARSED_UPGRADE, /* what follows is another protocol, unless the caller goes on */
    PH_PARSED_ERROR,   /* see `code` and `reason`; this is final */
};

enum ph_strictness { PH_STRICT, PH_RELAXED_VALUES, PH_LENIENT };

/* The fields that a message has had so far. */
enum { PH_HAS_HOST = 1, PH_HAS_EXPECT = 2, PH_HAS_LENGTH = 4, PH_HAS_CODING = 8 };

enum ph_place {
    PH_BETWEEN_MESSAGES,
    PH_IN_START_LINE,
    PH_IN_FIELDS,
    PH_AFTER_HEAD,
    PH_IN_BODY,
    PH_IN_CHUNK_SIZE,
    PH_IN_CHUNK_EXTENSIONS,
    PH_IN_CHUNK,
    PH_AFTER_CHUNK,
    PH_IN_TRAILERS,
    PH_AFTER_MESSAGE,
};

struct ph_parser {
    llhttp_t llhttp;
    enum ph_strictness strictness;
    size_t max_head_size;
    size_t max_fields; /* in a head; 0 for no limit */

    /* The URL or status text of a head, then each name and value. Each ends with a line feed. */
    struct ph_buffer texts;
    size_t body_size;
    unsigned has;
    const char *code, *reason;

    /* The rest is private. */
    enum ph_place place;
    enum ph_parsed due; /* to be told before any more is read */
    size_t column, counted, fields, text_start;
    unsigned field; /* the PH_HAS_ flag of the one that is being read */
    enum ph_extension extension;
    bool after_cr, at_tab, in_value, is_query;
    char line_start[16];
};

void ph_parser_init(struct ph_parser *parser, llhttp_type_t type, size_t max_head_size,
                    enum ph_strictness strictness);
void ph_parser_free(struct ph_parser *parser);

/* Reads from `*at` up to the next event, and moves `*at` past what it used. */
enum ph_parsed ph_parser_next(struct ph_parser *parser, const char **at, const char *end);

/* No more bytes will come. Returns _ALL, a new _ERROR, or _MESSAGE for a body that this ends. */
enum ph_parsed ph_parser_finish(struct ph_parser *parser);

/* The message whose head was just told has no body, and may be the last of this protocol. */
void ph_parser_skip_body(struct ph_parser *parser, bool upgrade);

/* Of the request whose head was just told. */
const char *ph_parser_method(const struct ph_parser *parser);

#endif
