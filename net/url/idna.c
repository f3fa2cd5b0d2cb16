/* International names, through libidn2, which is opened on first use. */
#include <dlfcn.h>
#include <errno.h>
#include <idn2.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "net/url/url.h"

static __typeof__(idn2_to_ascii_8z) *to_ascii;
static __typeof__(idn2_to_unicode_8z8z) *to_unicode;

static void open_once(void)
{
    void *library = dlopen("libidn2.so.0", RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        to_ascii = dlsym(library, "idn2_to_ascii_8z");
        to_unicode = dlsym(library, "idn2_to_unicode_8z8z");
    }
}

static bool open_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_once);
    return to_ascii && to_unicode;
}

/* Takes over `text`, which is what libidn2 gave with this code. */
static int add_result(struct ph_buffer *out, int code, char *text)
{
    if (code == IDN2_OK)
        ph_buffer_text(out, text);
    out->failed |= code == IDN2_MALLOC;
    free(text);
    return code == IDN2_OK || code == IDN2_MALLOC ? 0 : -EINVAL;
}

/* The four characters that the transitional rules replace, which makes another host's name. */
static bool has_deviation(const char *label)
{
    return strstr(label, "\u00df") || strstr(label, "\u03c2") || strstr(label, "\u200c") ||
           strstr(label, "\u200d");
}

static int add_label(struct ph_buffer *out, char *label)
{
    size_t size = strlen(label);
    if (ph_ascii_span((uint8_t *)label, size) == size && strncmp(label, "xn--", 4) != 0) {
        ph_buffer_add(out, label, size);
        return 0;
    }
    /* Tables from before Unicode 15.1 turn a capital sharp s into "ss", and not the small one. */
    for (char *at = label; (at = strstr(at, "\u1e9e"));)
        memmove(mempcpy(at, "\u00df", 2), at + 3, strlen(at + 3) + 1);
    char *ascii = NULL;
    int code = to_ascii(label, &ascii, IDN2_NONTRANSITIONAL);
    /* The standard allows symbols, and libidn2 does so only under the transitional rules. */
    if (code == IDN2_DISALLOWED && !has_deviation(label))
        code = to_ascii(label, &ascii, IDN2_TRANSITIONAL);
    return add_result(out, code, ascii);
}

/* Label by label, since libidn2 would hold the ASCII ones to rules that the standard lacks. */
int ph_url_to_ascii(struct ph_buffer *out, char *domain)
{
    int error = open_library() ? 0 : -ELIBACC;
    while (domain && !error) {
        error = add_label(out, strsep(&domain, "."));
        ph_buffer_text(out, domain ? "." : "");
    }
    return error;
}

int ph_url_to_unicode(struct ph_buffer *out, const char *domain)
{
    if (!open_library())
        return -ELIBACC;
    char *decoded = NULL;
    int code = to_unicode(domain, &decoded, 0);
    return add_result(out, code, decoded);
}
