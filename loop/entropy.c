#include "loop/entropy.h"

#include <pthread.h>

#include "base/openssl.h"

static _Thread_local const struct ph_world *source;

static int draw(unsigned char *bytes, int size)
{
    return source ? source->random(source, bytes, (size_t)size) == 0
                  : ph_crypto.RAND_OpenSSL()->bytes(bytes, size);
}

static int is_seeded(void)
{
    return 1;
}

static void install(void)
{
    static const RAND_METHOD method = {.bytes = draw, .pseudorand = draw, .status = is_seeded};
    ph_crypto.RAND_set_rand_method(&method);
}

void ph_crypto_draw_from(const struct ph_world *world)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    source = world && world->simulated ? world : NULL;
    if (source)
        pthread_once(&once, install);
}
