#define PH_LIBSSL_ITSELF
#include "js/webapi/tls/libssl.h"

struct ph_ssl_functions ph_ssl;

struct ph_library ph_libssl = {
    .file = "libssl.so.3", .names = PH_SSL_FUNCTIONS(PH_LIBRARY_NAME), .table = &ph_ssl};
