/*
 * Bytes that grow at the end, with a NUL after them once there are any. A buffer starts zeroed.
 *
 * When it cannot grow, it keeps what it has, sets `failed` and ignores all later additions, so a
 * caller may add many pieces and check once.
 */
#ifndef PH_BASE_BUFFER_H
#define PH_BASE_BUFFER_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

struct ph_buffer {
    char *bytes; /* from malloc(); the owner may take it in place of calling ph_buffer_free() */
    size_t size, capacity;
    size_t max_size; /* growing past this fails too; 0 for no limit */
    bool failed;
};

/* For a program that ends when memory runs out, rather than check each buffer. */
extern void (*ph_buffer_out_of_memory)(void);

/* Makes room for `size` more bytes and returns where they go, or NULL. The size stays as it is. */
char *ph_buffer_reserve(struct ph_buffer *buffer, size_t size);
/* Adds `size` bytes for the caller to fill in, and returns the first of them, or NULL. */
char *ph_buffer_extend(struct ph_buffer *buffer, size_t size);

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

/* Removes bytes from the front. */
void ph_buffer_drop(struct ph_buffer *buffer, size_t size);
/* Keeps only the first `size` bytes, and the memory. */
void ph_buffer_truncate(struct ph_buffer *buffer, size_t size);
/* Leaves the buffer zeroed. */
void ph_buffer_free(struct ph_buffer *buffer);

#endif
