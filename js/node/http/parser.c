#include "js/node/http/parser.h"

#include <ctype.h>

enum { MAX_CHUNK_EXTENSIONS = 16 * 1024 };

/* llhttp 8.1 does not know QUERY, so it is fed a method that is as long and is framed alike. */
static const char QUERY[] = "QUERY", QUERY_STAND_IN[] = "PURGE";

static struct ph_parser *parser_of(llhttp_t *llhttp)
{
    return (struct ph_parser *)llhttp;
}

/* Keeps the first error. Returns what a callback of llhttp returns to stop it. */
static int refuse(struct ph_parser *parser, const char *code, const char *reason)
{
    if (!parser->code) {
        parser->code = code;
        parser->reason = reason;
    }
    return -1;
}

static bool is_lenient(const struct ph_parser *parser)
{
    return parser->strictness == PH_LENIENT;
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

/* ---- What llhttp finds ---- */

static int on_text(llhttp_t *llhttp, const char *bytes, size_t size)
{
    struct ph_parser *parser = parser_of(llhttp);
    parser->counted += size;
    if (parser->counted >= parser->max_head_size)
        return refuse(parser, "HPE_HEADER_OVERFLOW", "Header overflow");
    if (parser->strictness == PH_RELAXED_VALUES && memchr(bytes, 0, size))
        return refuse(parser, "HPE_INVALID_HEADER_TOKEN", "Invalid header value char");
    ph_buffer_add(&parser->texts, parser->at_tab ? "\t" : bytes, size);
    return parser->texts.failed ? refuse(parser, "HPE_INTERNAL", "Out of memory") : 0;
}

static int end_text(struct ph_parser *parser)
{
    ph_buffer_add(&parser->texts, "\n", 1);
    parser->text_start = parser->texts.size;
    return parser->texts.failed ? refuse(parser, "HPE_INTERNAL", "Out of memory") : 0;
}

static void forget_texts(struct ph_parser *parser)
{
    ph_buffer_truncate(&parser->texts, 0);
    parser->text_start = parser->counted = parser->fields = 0;
}

static int check_framing(struct ph_parser *parser)
{
    unsigned field = parser->field, has = parser->has;
    if (field == PH_HAS_LENGTH && (has & PH_HAS_CODING))
        return refuse(parser, "HPE_INVALID_CONTENT_LENGTH",
                      "Content-Length can't be present with Transfer-Encoding");
    if (field == PH_HAS_CODING && (has & PH_HAS_LENGTH))
        return refuse(parser, "HPE_INVALID_TRANSFER_ENCODING",
                      "Transfer-Encoding can't be present with Content-Length");
    return 0;
}

static int on_name(llhttp_t *llhttp)
{
    struct ph_parser *parser = parser_of(llhttp);
    size_t size = parser->texts.size - parser->text_start;
    const char *name = size ? parser->texts.bytes + parser->text_start : "";
    parser->field = ph_is_named(name, size, "host")                ? PH_HAS_HOST
                    : ph_is_named(name, size, "expect")            ? PH_HAS_EXPECT
                    : ph_is_named(name, size, "content-length")    ? PH_HAS_LENGTH
                    : ph_is_named(name, size, "transfer-encoding") ? PH_HAS_CODING
                                                                   : 0;
    if (!is_lenient(parser) && (size == 0 || name[size - 1] == ' '))
        return refuse(parser, "HPE_INVALID_HEADER_TOKEN", "Invalid header token");
    if (!is_lenient(parser) && check_framing(parser))
        return -1;
    parser->has |= parser->field;
    parser->in_value = true;
    if (++parser->fields > parser->max_fields && parser->max_fields)
        return refuse(parser, "HPE_HEADER_OVERFLOW", "Header overflow");
    if (parser->strictness == PH_RELAXED_VALUES)
        llhttp_set_lenient_headers(llhttp, 1);
    return end_text(parser);
}

static int on_value(llhttp_t *llhttp)
{
    struct ph_parser *parser = parser_of(llhttp);
    size_t size = parser->texts.size;
    while (size > parser->text_start && is_blank(parser->texts.bytes[size - 1]))
        size--;
    ph_buffer_truncate(&parser->texts, size);
    if (parser->field == PH_HAS_CODING && size == parser->text_start && !is_lenient(parser))
        return refuse(parser, "HPE_INVALID_TRANSFER_ENCODING", "Empty Transfer-Encoding");
    if (parser->strictness == PH_RELAXED_VALUES)
        llhttp_set_lenient_headers(llhttp, 0);
    return end_text(parser);
}

static int on_head(llhttp_t *llhttp)
{
    struct ph_parser *parser = parser_of(llhttp);
    unsigned status = llhttp->type == HTTP_RESPONSE ? llhttp->status_code : 0;
    if ((status >= 100 && status <= 103) || status == 204 || status == 304)
        llhttp->flags |= F_SKIPBODY;
    parser->place = PH_AFTER_HEAD;
    parser->due = PH_PARSED_HEAD;
    return HPE_PAUSED;
}

static int on_chunk_size(llhttp_t *llhttp)
{
    struct ph_parser *parser = parser_of(llhttp);
    parser->place = llhttp->content_length ? PH_IN_CHUNK : PH_IN_TRAILERS;
    parser->counted = 0;
    return 0;
}

static int on_chunk(llhttp_t *llhttp)
{
    parser_of(llhttp)->place = PH_IN_CHUNK_SIZE;
    return 0;
}

static int on_message(llhttp_t *llhttp)
{
    parser_of(llhttp)->place = PH_AFTER_MESSAGE;
    parser_of(llhttp)->due = PH_PARSED_MESSAGE;
    return HPE_PAUSED;
}

static const llhttp_settings_t settings = {
    .on_url = on_text,
    .on_status = on_text,
    .on_header_field = on_text,
    .on_header_field_complete = on_name,
    .on_header_value = on_text,
    .on_header_value_complete = on_value,
    .on_headers_complete = on_head,
    .on_chunk_header = on_chunk_size,
    .on_chunk_complete = on_chunk,
    .on_message_complete = on_message,
};

/* ---- Feeding it ---- */

static void take_status(struct ph_parser *parser, llhttp_errno_t status)
{
    llhttp_t *llhttp = &parser->llhttp;
    if (status == HPE_PAUSED) {
        llhttp_resume(llhttp);
    } else if (status == HPE_PAUSED_UPGRADE) {
        llhttp_resume_after_upgrade(llhttp);
        parser->due = PH_PARSED_UPGRADE;
    } else if (status == HPE_INVALID_CONSTANT) {
        refuse(parser, llhttp_errno_name(status), "Expected HTTP/, RTSP/ or ICE/");
    } else if (status != HPE_OK) {
        refuse(parser, llhttp_errno_name(status), llhttp_get_error_reason(llhttp));
    }
}

/* Returns how many of the bytes it used. */
static size_t feed(struct ph_parser *parser, const char *bytes, size_t size)
{
    llhttp_errno_t status = llhttp_execute(&parser->llhttp, bytes, size);
    if (status != HPE_OK && size > 0)
        size = (size_t)(llhttp_get_error_pos(&parser->llhttp) - bytes);
    take_status(parser, status);
    return size;
}

static void refuse_lone_lf(struct ph_parser *parser)
{
    bool has_text = parser->texts.size > parser->text_start;
    if (parser->place == PH_IN_START_LINE && parser->llhttp.type == HTTP_REQUEST)
        refuse(parser, "HPE_INVALID_VERSION", "Expected CRLF after version");
    else if (parser->place == PH_IN_START_LINE && !has_text)
        refuse(parser, "HPE_INVALID_STATUS", "Invalid response status");
    else if (parser->place == PH_IN_START_LINE)
        refuse(parser, "HPE_CR_EXPECTED", "Missing expected CR after response line");
    else if (parser->place == PH_AFTER_CHUNK)
        refuse(parser, "HPE_CR_EXPECTED", "Missing expected CR after chunk data");
    else if (parser->place == PH_IN_CHUNK_SIZE && parser->column == 0)
        refuse(parser, "HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size");
    else if (parser->place == PH_IN_CHUNK_SIZE || parser->place == PH_IN_CHUNK_EXTENSIONS)
        refuse(parser, "HPE_CR_EXPECTED", "Missing expected CR after chunk size");
    else if (parser->in_value && has_text)
        refuse(parser, "HPE_CR_EXPECTED", "Missing expected CR after header value");
    else
        refuse(parser, "HPE_INVALID_HEADER_TOKEN",
               parser->in_value ? "Invalid header value char" : "Invalid header field char");
}

static void refuse_lone_cr(struct ph_parser *parser)
{
    if (parser->in_value && parser->texts.size > parser->text_start)
        refuse(parser, "HPE_LF_EXPECTED", "Missing expected LF after header value");
    else
        refuse(parser, "HPE_STRICT", "Expected LF after CR");
}

static void end_start_line(struct ph_parser *parser)
{
    if (parser->llhttp.type == HTTP_RESPONSE) {
        const char *space = strchr(parser->line_start, ' ');
        size_t digits = space ? strspn(space + 1, "0123456789") : 0;
        if (digits != 3)
            refuse(parser, "HPE_INVALID_STATUS",
                   digits < 3 ? "Invalid status code" : "Invalid response status");
    }
    end_text(parser);
    parser->place = PH_IN_FIELDS;
}

static void end_line(struct ph_parser *parser, bool is_start_line)
{
    if (is_start_line)
        end_start_line(parser);
    parser->after_cr = parser->in_value = false;
    parser->column = 0;
}

/* Returns how much of a line's text, which is not empty, may go to llhttp. */
static size_t check_text(struct ph_parser *parser, const char *text, size_t size)
{
    size_t used = 0;
    switch (parser->place) {
    case PH_IN_START_LINE:
        for (size_t i = 0; i < size && parser->column + i + 1 < sizeof(parser->line_start); i++)
            parser->line_start[parser->column + i] = text[i];
        return size;
    case PH_IN_CHUNK_SIZE:
        while (used < size && isxdigit((unsigned char)text[used]))
            used++;
        if (used > 0)
            return used;
        if (parser->column == 0 || (*text != ';' && !is_lenient(parser)))
            refuse(parser, "HPE_INVALID_CHUNK_SIZE", "Invalid character in chunk size");
        parser->place = PH_IN_CHUNK_EXTENSIONS;
        parser->extension = PH_EXTENSION_DONE;
        return 0;
    case PH_AFTER_CHUNK:
        refuse(parser, "HPE_STRICT", "Expected LF after chunk data");
        return 0;
    default:
        if (parser->column > 0 || !is_blank(*text) || is_lenient(parser))
            return size;
        if (parser->fields || parser->place == PH_IN_TRAILERS || *text != ' ')
            refuse(parser, "HPE_INVALID_HEADER_TOKEN", "Unexpected whitespace after header value");
        else
            refuse(parser, "HPE_UNEXPECTED_SPACE", "Unexpected space after start line");
        return 0;
    }
}

/* Up to the line's end, or to a tab that is not the first byte. */
static size_t text_size(const char *bytes, size_t size)
{
    size_t at = *bytes == '\t';
    while (at < size &&
           (bytes[at] > '\r' || (bytes[at] != '\r' && bytes[at] != '\n' && bytes[at] != '\t')))
        at++;
    return at;
}

/* Nothing uses them, and llhttp 8.1 takes some wrong ones and refuses some right ones. */
static size_t skip_extensions(struct ph_parser *parser, const char *bytes, size_t size)
{
    size_t length = text_size(bytes, size);
    for (size_t i = 0; i < length; i++)
        parser->extension = ph_extension_step(parser->extension, bytes[i]);
    enum ph_extension state = parser->extension;
    bool may_end =
        state == PH_EXTENSION_DONE || state == PH_EXTENSION_NAME || state == PH_EXTENSION_VALUE;
    if (!is_lenient(parser) && (length > 0 ? state == PH_EXTENSION_INVALID : !may_end))
        refuse(parser, "HPE_STRICT", "Invalid character in chunk extensions");
    if ((parser->counted += length) > MAX_CHUNK_EXTENSIONS + strlen(";="))
        refuse(parser, "HPE_CHUNK_EXTENSIONS_OVERFLOW", "Chunk extensions overflow");
    return length;
}

/* Only the latest llhttp sees that a tab ends `close` or a length, so it is fed a space. */
static size_t read_tab(struct ph_parser *parser)
{
    parser->at_tab = true;
    feed(parser, " ", 1);
    parser->at_tab = false;
    return 1;
}

static size_t read_query(struct ph_parser *parser, char byte)
{
    if (byte == QUERY[parser->column])
        return feed(parser, &QUERY_STAND_IN[parser->column++], 1);
    refuse(parser, "HPE_INVALID_METHOD", "Invalid method encountered");
    return 0;
}

/* `byte` is a line feed, or follows a carriage return. Returns how many bytes it used. */
static size_t read_line_end(struct ph_parser *parser, char byte)
{
    bool is_start_line = parser->place == PH_IN_START_LINE;
    if ((!parser->after_cr || byte != '\n') && !is_lenient(parser)) {
        /* Where llhttp refuses it too, its error says more. */
        if (is_start_line && !parser->after_cr)
            feed(parser, &byte, 1);
        (parser->after_cr ? refuse_lone_cr : refuse_lone_lf)(parser);
        return 0;
    }
    feed(parser, parser->after_cr ? "\n" : "\r\n", parser->after_cr ? 1 : 2);
    end_line(parser, is_start_line);
    return byte == '\n';
}

/* Reads some of a line, or all of it, and returns how much. */
static size_t read_line(struct ph_parser *parser, const char *bytes, size_t size)
{
    bool is_start_line = parser->place == PH_IN_START_LINE;
    if (is_start_line && parser->is_query && parser->column < strlen(QUERY))
        return read_query(parser, *bytes);
    if (parser->after_cr || *bytes == '\n')
        return read_line_end(parser, *bytes);
    if (parser->in_value && *bytes == '\t' && parser->field != PH_HAS_CODING)
        return read_tab(parser);
    size_t skipped =
        parser->place == PH_IN_CHUNK_EXTENSIONS ? skip_extensions(parser, bytes, size) : 0;
    if (skipped > 0)
        return skipped;

    size_t length = text_size(bytes, size);
    if (length > 0)
        length = check_text(parser, bytes, length);
    if (parser->code)
        return 0;
    parser->column += length;
    parser->after_cr = length < size && bytes[length] == '\r';
    length += parser->after_cr;
    bool ends = parser->after_cr && length < size && bytes[length] == '\n';
    size_t used = feed(parser, bytes, length + ends);
    if (ends)
        end_line(parser, is_start_line);
    return used;
}

static size_t read_body(struct ph_parser *parser, const char *bytes, size_t size)
{
    if (parser->place == PH_IN_CHUNK && size >= parser->llhttp.content_length) {
        size = (size_t)parser->llhttp.content_length;
        parser->place = PH_AFTER_CHUNK;
    }
    return parser->body_size = feed(parser, bytes, size);
}

static void begin_message(struct ph_parser *parser, char first)
{
    forget_texts(parser);
    memset(parser->line_start, 0, sizeof(parser->line_start));
    parser->is_query = parser->llhttp.type == HTTP_REQUEST && first == *QUERY;
    parser->has = 0;
    parser->place = PH_IN_START_LINE;
}

/* llhttp was paused to tell of a head or a message, and has a step to take that needs no input. */
static void go_on(struct ph_parser *parser)
{
    forget_texts(parser);
    parser->place = parser->place == PH_AFTER_MESSAGE    ? PH_BETWEEN_MESSAGES
                    : (parser->llhttp.flags & F_CHUNKED) ? PH_IN_CHUNK_SIZE
                                                         : PH_IN_BODY;
    feed(parser, "", 0);
}

enum ph_parsed ph_parser_next(struct ph_parser *parser, const char **at, const char *end)
{
    while (!parser->code && !parser->due) {
        enum ph_place place = parser->place;
        if (place == PH_AFTER_HEAD || place == PH_AFTER_MESSAGE) {
            go_on(parser);
        } else if (*at == end) {
            return PH_PARSED_ALL;
        } else if (place == PH_IN_BODY || place == PH_IN_CHUNK) {
            *at += read_body(parser, *at, (size_t)(end - *at));
            return parser->code ? PH_PARSED_ERROR : PH_PARSED_BODY;
        } else if (place != PH_BETWEEN_MESSAGES) {
            *at += read_line(parser, *at, (size_t)(end - *at));
        } else if (**at == '\r' || **at == '\n') {
            ++*at;
        } else {
            begin_message(parser, **at);
        }
    }
    enum ph_parsed event = parser->code ? PH_PARSED_ERROR : parser->due;
    parser->due = PH_PARSED_ALL;
    return event;
}

enum ph_parsed ph_parser_finish(struct ph_parser *parser)
{
    if (parser->code || parser->place == PH_AFTER_MESSAGE)
        return PH_PARSED_ALL;
    take_status(parser, llhttp_finish(&parser->llhttp));
    enum ph_parsed event = parser->code ? PH_PARSED_ERROR : parser->due;
    parser->due = PH_PARSED_ALL;
    return event;
}

void ph_parser_skip_body(struct ph_parser *parser, bool upgrade)
{
    if (parser->place != PH_AFTER_HEAD)
        return;
    parser->llhttp.flags |= F_SKIPBODY;
    parser->llhttp.upgrade |= upgrade;
}

const char *ph_parser_method(const struct ph_parser *parser)
{
    return parser->is_query ? QUERY : llhttp_method_name(parser->llhttp.method);
}

void ph_parser_init(struct ph_parser *parser, llhttp_type_t type, size_t max_head_size,
                    enum ph_strictness strictness)
{
    *parser = (struct ph_parser){.strictness = strictness, .max_head_size = max_head_size};
    llhttp_init(&parser->llhttp, type, &settings);
    if (is_lenient(parser))
        parser->llhttp.lenient_flags = ~(__typeof__(parser->llhttp.lenient_flags))0;
}

void ph_parser_free(struct ph_parser *parser)
{
    ph_buffer_free(&parser->texts);
}
