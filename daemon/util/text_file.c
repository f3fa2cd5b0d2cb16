#include "daemon/util/text_file.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "daemon/util/limits.h"

bool ph_bytes_read(const char *path, struct ph_buffer *bytes, struct ph_problem *problem)
{
    char chunk[16 * PH_KIB];
    ssize_t size = -1;
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    path = path ? path : "stdin";
    ph_buffer_text(bytes, "");
    while (fd >= 0 && bytes->size <= PH_MAX_FILE_BYTES &&
           (size = read(fd, chunk, sizeof(chunk))) > 0)
        ph_buffer_add(bytes, chunk, (size_t)size);
    if (size < 0)
        ph_problem(problem, "cannot read %s: %s", path, strerror(errno));
    else if (size > 0)
        ph_problem(problem, "%s is over the size limit of %d MiB", path,
                   PH_MAX_FILE_BYTES / PH_MIB);
    if (fd >= 0)
        close(fd);
    return size == 0;
}

static bool from_utf16(struct ph_buffer *text)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    struct ph_buffer utf8 = {0};
    size_t in_left = text->size, out_left = 2 * text->size;
    char *in = text->bytes, *out = ph_buffer_extend(&utf8, out_left);
    bool whole = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    ph_buffer_truncate(&utf8, utf8.size - out_left);
    ph_buffer_free(text);
    *text = utf8;
    return whole;
}

static void unify_line_ends(struct ph_buffer *text)
{
    char *out = text->bytes;
    for (const char *in = text->bytes; *in; in++)
        if (in[0] != '\r' || in[1] != '\n')
            *out++ = *in == '\r' ? '\n' : *in;
    ph_buffer_truncate(text, (size_t)(out - text->bytes));
}

static bool starts_with(const struct ph_buffer *text, const char *mark)
{
    return strncmp(text->bytes, mark, strlen(mark)) == 0;
}

bool ph_text_read(const char *path, struct ph_buffer *text, struct ph_problem *problem)
{
    if (!ph_bytes_read(path, text, problem))
        return false;
    bool utf16 = starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff");
    if ((utf16 && !from_utf16(text)) || strlen(text->bytes) != text->size)
        return ph_problem(problem,
                          "%s is neither UTF-8 nor UTF-16 with a byte order mark: save it as UTF-8",
                          path ? path : "stdin");
    if (starts_with(text, "\xef\xbb\xbf"))
        ph_buffer_drop(text, 3);
    unify_line_ends(text);
    return true;
}

bool ph_has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

bool ph_page_named(const char *path)
{
    return ph_has_extension(path, "html") || ph_has_extension(path, "htm");
}
