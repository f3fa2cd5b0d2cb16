#include "js/node/net/values.h"

#include <errno.h>
#include <string.h>

int ph_js_int_of(JSValueConst value)
{
    int tag = JS_VALUE_GET_NORM_TAG(value);
    if (tag == JS_TAG_INT || tag == JS_TAG_BOOL)
        return JS_VALUE_GET_INT(value);
    double number = tag == JS_TAG_FLOAT64 ? JS_VALUE_GET_FLOAT64(value) : 0;
    return number > INT32_MIN && number < INT32_MAX ? (int)number : 0;
}

static int int_at(JSContext *ctx, JSValueConst array, uint32_t index)
{
    JSValue value = JS_GetPropertyUint32(ctx, array, index);
    int number = ph_js_int_of(value);
    JS_FreeValue(ctx, value);
    return number;
}

int ph_js_read_address(JSContext *ctx, JSValueConst value, struct ph_address *address)
{
    *address = (struct ph_address){.port = (uint16_t)int_at(ctx, value, 1),
                                   .family = (enum ph_family)int_at(ctx, value, 2)};
    JSValue host = JS_GetPropertyUint32(ctx, value, 0);
    size_t size = 0;
    const char *text = JS_IsString(host) ? JS_ToCStringLen(ctx, &size, host) : NULL;
    bool fits = size > 0 && size < sizeof(address->host) && !memchr(text + 1, 0, size - 1);
    if (fits)
        memcpy(address->host, text, size);
    JS_FreeCString(ctx, text);
    JS_FreeValue(ctx, host);
    return fits ? 0 : -EINVAL;
}

JSValue ph_js_address_value(JSContext *ctx, const struct ph_address *address)
{
    JSValue array = JS_NewArray(ctx);
    if (JS_IsException(array))
        return array;
    JS_DefinePropertyValueUint32(ctx, array, 0, JS_NewString(ctx, address->host), JS_PROP_C_W_E);
    JS_DefinePropertyValueUint32(ctx, array, 1, JS_NewInt32(ctx, address->port), JS_PROP_C_W_E);
    JS_DefinePropertyValueUint32(ctx, array, 2, JS_NewInt32(ctx, address->family), JS_PROP_C_W_E);
    return array;
}
