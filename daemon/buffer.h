/* Bytes that grow at the end, with a NUL after them once there are any. Starts zeroed. */
#ifndef PH_DAEMON_BUFFER_H
#define PH_DAEMON_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

struct ph_buffer {
    char *bytes;
    size_t size, room;
};

void ph_buffer_add(struct ph_buffer *buffer, const void *bytes, size_t size);
void ph_buffer_text(struct ph_buffer *buffer, const char *text);
/* Adds each text in turn. */
#define PH_BUFFER_TEXTS(buffer, ...)                                                               \
    ph_buffer_texts(buffer, (const char *const[]){__VA_ARGS__, NULL})
void ph_buffer_texts(struct ph_buffer *buffer, const char *const *texts);
void ph_buffer_format(struct ph_buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3), nonnull(2)));
void ph_buffer_vformat(struct ph_buffer *buffer, const char *format, va_list values)
    __attribute__((format(printf, 2, 0), nonnull(2)));

enum ph_escape {
    PH_ESCAPE_NOTHING,
    PH_ESCAPE_CONTROLS, /* as \x1b, but for tabs: the text stays on its line of a terminal */
    PH_ESCAPE_JSON,     /* for the inside of a string */
};

/* Adds valid UTF-8: any byte that is not becomes U+FFFD. */
void ph_buffer_escape(struct ph_buffer *buffer, const char *bytes, size_t size, enum ph_escape how);

/* Adds a JSON string, with its quotes. */
void ph_buffer_quote(struct ph_buffer *buffer, const char *text);

/* Removes bytes from the front. */
void ph_buffer_drop(struct ph_buffer *buffer, size_t size);
void ph_buffer_free(struct ph_buffer *buffer);

#endif
