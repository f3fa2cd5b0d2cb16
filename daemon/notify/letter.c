#include "daemon/notify/letter.h"

#include <string.h>
#include <time.h>

enum { MAX_SUBJECT_BYTES = 200, MAX_BODY_BYTES = 64 << 10, MAX_LINE = 76 };

static void add_quoted_printable(struct ph_buffer *out, const char *text)
{
    size_t column = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at == '\n') {
            ph_buffer_text(out, "\r\n");
            column = 0;
            continue;
        }
        bool literal = *at == ' ' ? at[1] != '\n' : *at > ' ' && *at < 0x7f && *at != '=';
        size_t width = literal ? 1 : 3;
        if (column + width >= MAX_LINE) {
            ph_buffer_text(out, "=\r\n");
            column = 0;
        }
        ph_buffer_format(out, literal ? "%c" : "=%02X", *at);
        column += width;
    }
}

static const char *on_one_line(char byte)
{
    return byte == '\n' || byte == '\t' ? " " : NULL;
}

void ph_letter_write(struct ph_buffer *out, const struct ph_channel *channel,
                     const struct ph_message *message)
{
    char date[64];
    time_t now = ph_wall_ms() / 1000;
    strftime(date, sizeof(date), "%a, %d %b %Y %H:%M:%S +0000", gmtime_r(&now, &(struct tm){0}));
    PH_BUFFER_TEXTS(out, "Date: ", date, "\r\nFrom: ", channel->from, "\r\nTo: ");
    for (size_t i = 0; i < channel->to_count; i++)
        PH_BUFFER_TEXTS(out, i ? ",\r\n " : "", channel->to[i]);

    struct ph_buffer text = {0};
    ph_buffer_text(&text, "[phased] ");
    ph_message_add_start(&text, message->text, MAX_SUBJECT_BYTES, on_one_line);
    ph_buffer_text(out, "\r\nSubject: ");
    ph_message_add_header(out, text.bytes, "\r\n ");
    /* The same for each try, so that a mailbox can drop a repeat. */
    PH_BUFFER_TEXTS(out, "\r\nMessage-ID: <", message->id, strchr(channel->from, '@'),
                    ">\r\n"
                    "Auto-Submitted: auto-generated\r\n"
                    "MIME-Version: 1.0\r\n"
                    "Content-Type: text/plain; charset=utf-8\r\n"
                    "Content-Transfer-Encoding: quoted-printable\r\n\r\n");
    ph_buffer_truncate(&text, 0);
    ph_message_add_body(&text, message, MAX_BODY_BYTES, NULL);
    ph_buffer_text(&text, "\n");
    add_quoted_printable(out, text.bytes);
    ph_buffer_free(&text);
}
