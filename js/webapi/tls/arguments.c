/* The arguments of a method, whatever a script has passed. */
#include "js/webapi/tls/binding.h"

static bool read_argument(JSContext *ctx, struct ph_tls_argument *arg)
{
    if (JS_IsString(arg->value)) {
        arg->bytes = (const uint8_t *)JS_ToCStringLen(ctx, &arg->size, arg->value);
        arg->text = (const char *)arg->bytes;
        return arg->bytes != NULL;
    }
    if (JS_IsNumber(arg->value) || JS_IsBool(arg->value))
        return JS_ToInt64(ctx, &arg->number, arg->value) == 0;
    return JS_GetTypedArrayType(arg->value) < 0 ||
           (arg->bytes = ph_js_bytes(ctx, arg->value, &arg->size));
}

bool ph_tls_read_arguments(JSContext *ctx, int argc, JSValueConst *argv,
                           struct ph_tls_argument *args)
{
    bool ok = true;
    for (int i = 0; i < PH_TLS_ARGUMENTS; i++) {
        args[i] =
            (struct ph_tls_argument){.value = ok && i < argc ? argv[i] : JS_UNDEFINED, .text = ""};
        ok = ok && (i >= argc || read_argument(ctx, &args[i]));
    }
    return ok;
}

void ph_tls_free_arguments(JSContext *ctx, struct ph_tls_argument *args)
{
    for (int i = 0; i < PH_TLS_ARGUMENTS; i++)
        if (JS_IsString(args[i].value))
            JS_FreeCString(ctx, args[i].text);
}
