/* Where OpenSSL's randomness comes from, so that keys and handshakes repeat in a simulated world.
 */
#ifndef PH_LOOP_ENTROPY_H
#define PH_LOOP_ENTROPY_H

#include "loop/seams.h"

/*
 * Has OpenSSL, which must be open, draw from `world` on this thread if that is simulated.
 * Otherwise, and with NULL, it uses its own generator.
 *
 * Call this before a call into OpenSSL, and again with NULL after it. libcurl shares the library,
 * and a connection to a real host must never get bytes that can be foretold.
 */
void ph_crypto_draw_from(const struct ph_world *world);

#endif
