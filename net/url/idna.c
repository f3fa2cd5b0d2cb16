/* International names, through libidn2, which is opened on first use. */
#include <errno.h>
#include <idn2.h>
#include <stdlib.h>

#include "base/library.h"
#include "base/utf8.h"
#include "net/url/url.h"

#define FUNCTIONS(X) X(idn2_to_ascii_8z) X(idn2_to_unicode_8z8z)

static struct {
    FUNCTIONS(PH_LIBRARY_MEMBER)
} idn;

static bool open_library(void)
{
    static struct ph_library library = {
        .file = "libidn2.so.0", .names = FUNCTIONS(PH_LIBRARY_NAME), .table = &idn};
    return ph_library_open(&library);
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
    int code = idn.idn2_to_ascii_8z(label, &ascii, IDN2_NONTRANSITIONAL);
    /* The standard allows symbols, and libidn2 does so only under the transitional rules. */
    if (code == IDN2_DISALLOWED && !has_deviation(label))
        code = idn.idn2_to_ascii_8z(label, &ascii, IDN2_TRANSITIONAL);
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
    int code = idn.idn2_to_unicode_8z8z(domain, &decoded, 0);
    return add_result(out, code, decoded);
}
