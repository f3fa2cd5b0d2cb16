#include "net/http/trust.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_PARSED_AGAIN = 8 << 10 }; /* for each connection, beside a folder */

static bool same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static void add_file(struct ph_http_trust *trust, const char *path)
{
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t capacity = 0;
    int count = -1;
    /* A byte order mark would hide the first certificate, and a missing newline the next. */
    if (file && getdelim(&text, &capacity, '\0', file) >= 0)
        count = dprintf(trust->fd, "%s\n", text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
    if (count < 0)
        snprintf(trust->problem, sizeof(trust->problem), "%s could not be read", path);
    else
        trust->size += (size_t)count;
    free(text);
    if (file)
        fclose(file);
}

/* A list like PATH, of folders that `openssl rehash` has indexed. */
static void add_folders(struct ph_http_trust *trust, const char *list, const char *except)
{
    for (size_t size; *list; list += size + (list[size] == ':')) {
        size = strcspn(list, ":");
        if (!size || (except && strlen(except) == size && strncmp(list, except, size) == 0))
            continue;
        char pattern[PATH_MAX];
        snprintf(pattern, sizeof(pattern), "%.*s/????????.[0-9]", (int)size, list);
        glob_t found;
        if (glob(pattern, 0, NULL, &found) != 0)
            continue;
        for (size_t i = 0; i < found.gl_pathc; i++)
            add_file(trust, found.gl_pathv[i]);
        globfree(&found);
    }
}

int ph_http_trust_gather(struct ph_http_trust *trust, const char *system_bundle,
                         const char *system_folder)
{
    if ((trust->fd = memfd_create("authorities", MFD_CLOEXEC)) < 0)
        return -errno;
    snprintf(trust->path, sizeof(trust->path), "/proc/self/fd/%d", trust->fd);

    /* The first two take the system's place; the third adds to it. */
    const char *files[] = {setting("SSL_CERT_FILE"), setting("CURL_CA_BUNDLE"),
                           setting("NODE_EXTRA_CA_CERTS")};
    if (!files[0] && !files[1])
        files[0] = system_bundle;
    for (int i = 0; i < 3; i++) {
        if (same(files[i], system_bundle))
            trust->bundle = system_bundle;
        else if (files[i] && (i != 1 || !same(files[1], files[0])))
            add_file(trust, files[i]);
    }
    trust->folder = trust->bundle ? system_folder : NULL;
    const char *folders = setting("SSL_CERT_DIR");
    if (folders)
        add_folders(trust, folders, trust->folder);
    if (!trust->folder || trust->size > MAX_PARSED_AGAIN)
        ph_http_trust_settle(trust);
    return 0;
}

void ph_http_trust_settle(struct ph_http_trust *trust)
{
    if (trust->bundle)
        add_file(trust, trust->bundle);
    trust->bundle = trust->folder = NULL;
}
