#ifndef PH_BASE_IO_H
#define PH_BASE_IO_H

#include <stddef.h>

/* Blocks until all is written, even to a non-blocking descriptor. Returns 0 or a negative errno. */
int ph_write_all(int fd, const char *bytes, size_t size);

#endif
