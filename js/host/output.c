/* Standard output and error. Nothing is buffered, so no exit or kill loses any. */
#include "base/io.h"
#include "js/host/host.h"

int ph_js_write(struct ph_js *js, int fd, const char *bytes, size_t size)
{
    if (js->inspector && js->inspector->output(js, fd, bytes, size))
        return 0;
    return js->options->write ? js->options->write(js, fd, bytes, size)
                              : ph_write_all(fd, bytes, size);
}
