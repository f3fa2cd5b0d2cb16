#include "js/webapi/crypto/library.h"

struct ph_evp_functions ph_evp;

bool ph_js_need_evp(JSContext *ctx)
{
    static struct ph_library library = {
        .file = PH_CRYPTO_LIBRARY, .names = PH_EVP_FUNCTIONS(PH_LIBRARY_NAME), .table = &ph_evp};
    return library.ready || ph_js_need_openssl(ctx, &library);
}
