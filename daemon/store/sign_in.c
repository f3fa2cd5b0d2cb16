#include "daemon/store/sign_in.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/digits.h"
#include "base/sha256.h"
#include "daemon/time/clocks.h"
#include "daemon/util/memory.h"

#define KEY_FILE "dashboard.key"

struct key {
    uint8_t bytes[PH_SHA256_SIZE];
};

static bool read_key(const struct ph_store *store, struct key *key)
{
    int fd = openat(store->folder, KEY_FILE, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool whole = read(fd, key, sizeof(*key)) == sizeof(*key);
    close(fd);
    return whole;
}

static bool make_key(const struct ph_store *store, struct key *key)
{
    if (getrandom(key, sizeof(*key), 0) != sizeof(*key) || !ph_store_create(store, KEY_FILE))
        return false;
    int fd = openat(store->folder, KEY_FILE, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool whole = write(fd, key, sizeof(*key)) == sizeof(*key);
    return close(fd) == 0 && whole;
}

static char *sign(const struct key *key, const char *purpose, int64_t expiry)
{
    char *message = ph_format("%" PRId64 " %s", expiry, purpose);
    uint8_t digest[PH_SHA256_SIZE];
    char hex[PH_HEX_LENGTH(sizeof(digest)) + 1] = "";
    ph_hmac_sha256(key->bytes, sizeof(key->bytes), message, strlen(message), digest);
    ph_hex_write(hex, digest, sizeof(digest));
    free(message);
    return ph_format("%" PRId64 ".%s", expiry, hex);
}

char *ph_token_new(const struct ph_store *store, const char *purpose, unsigned seconds,
                   struct ph_problem *problem)
{
    struct key key;
    if (read_key(store, &key) || make_key(store, &key))
        return sign(&key, purpose, ph_wall_ms() / 1000 + seconds);
    ph_problem(problem, "cannot write %s/" KEY_FILE ": %s", store->path, strerror(errno));
    return NULL;
}

bool ph_token_is_valid(const struct ph_store *store, const char *purpose, const char *token)
{
    struct key key;
    int64_t expiry = token ? strtoll(token, NULL, 10) : 0;
    if (!token || expiry <= ph_wall_ms() / 1000 || !read_key(store, &key))
        return false;
    char *right = sign(&key, purpose, expiry);
    bool valid = strlen(token) == strlen(right) && ph_secrets_equal(token, right, strlen(right));
    free(right);
    return valid;
}

char *ph_sign_in_link(const struct ph_store *store, const char *address, struct ph_problem *problem)
{
    char *token = ph_token_new(store, PH_TOKEN_LINK, PH_LINK_SECONDS, problem);
    if (!token)
        return NULL;
    /* Browsers refuse the addresses that mean "any". */
    const char *loopback = strncmp(address, "0.0.0.0:", strlen("0.0.0.0:")) == 0 ? "127.0.0.1"
                           : strncmp(address, "[::]:", strlen("[::]:")) == 0     ? "[::1]"
                                                                                 : "";
    /* A browser does not send what follows the #, so no proxy logs the token. */
    char *link = ph_format("http://%s%s/#sign-in=%s", loopback,
                           *loopback ? strrchr(address, ':') : address, token);
    free(token);
    return link;
}
