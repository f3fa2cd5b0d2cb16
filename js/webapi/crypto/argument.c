/* A script's values as OpenSSL takes them, and handles of keys. */
#include <endian.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "js/webapi/crypto/operation.h"

static JSClassID key_class;

static void finalize_key(JSRuntime *rt, JSValue self)
{
    (void)rt;
    ph_crypto.EVP_PKEY_free(JS_GetOpaque(self, key_class));
}

JSValue ph_js_key_new(JSContext *ctx, EVP_PKEY *key)
{
    static const JSClassDef definition = {"Key", .finalizer = finalize_key};
    JSValue handle = ph_js_class(ctx, &key_class, &definition, NULL, 0) < 0
                         ? JS_EXCEPTION
                         : JS_NewObjectClass(ctx, (int)key_class);
    if (JS_IsException(handle))
        ph_crypto.EVP_PKEY_free(key);
    else
        JS_SetOpaque(handle, key);
    return handle;
}

EVP_PKEY *ph_js_key_of(JSContext *ctx, JSValueConst handle)
{
    EVP_PKEY *key = key_class ? JS_GetOpaque(handle, key_class) : NULL;
    if (!key)
        JS_ThrowTypeError(ctx, "not a key");
    return key;
}

/* From malloc(), with a NUL after it. Returns NULL if it threw. */
static void *duplicate(JSContext *ctx, const void *bytes, size_t size)
{
    char *copy = size > INT_MAX ? NULL : malloc(size + 1);
    if (copy)
        *(char *)mempcpy(copy, bytes, size) = '\0';
    else if (size > INT_MAX)
        JS_ThrowRangeError(ctx, "data is too big");
    else
        JS_ThrowOutOfMemory(ctx);
    return copy;
}

/* The same, of a string or a typed array. */
static void *copy_value(JSContext *ctx, JSValueConst value, size_t *size)
{
    bool is_text = JS_IsString(value);
    const void *bytes =
        is_text ? (const void *)JS_ToCStringLen(ctx, size, value) : ph_js_bytes(ctx, value, size);
    void *copy = bytes ? duplicate(ctx, bytes, *size) : NULL;
    if (is_text)
        JS_FreeCString(ctx, bytes);
    return copy;
}

static void wipe(void *bytes, size_t size)
{
    if (bytes)
        explicit_bzero(bytes, size);
    free(bytes);
}

static bool read_param(JSContext *ctx, OSSL_PARAM *param, JSValueConst value)
{
    param->return_size = OSSL_PARAM_UNMODIFIED;
    if (JS_IsNumber(value)) {
        int64_t number;
        JS_ToInt64(ctx, &number, value);
        param->data_type = OSSL_PARAM_INTEGER;
        return (param->data = duplicate(ctx, &number, param->data_size = sizeof(number))) != NULL;
    }
    if (!JS_IsArray(value)) {
        param->data_type = JS_IsString(value) ? OSSL_PARAM_UTF8_STRING : OSSL_PARAM_OCTET_STRING;
        return (param->data = copy_value(ctx, value, &param->data_size)) != NULL;
    }
    JSValue digits = JS_GetPropertyUint32(ctx, value, 0);
    param->data_type = OSSL_PARAM_UNSIGNED_INTEGER;
    uint8_t *bytes = param->data =
        JS_IsException(digits) ? NULL : copy_value(ctx, digits, &param->data_size);
    JS_FreeValue(ctx, digits);
    /* OpenSSL wants the machine's order. */
    for (size_t i = 0; bytes && BYTE_ORDER == LITTLE_ENDIAN && i < param->data_size / 2; i++) {
        uint8_t byte = bytes[i];
        bytes[i] = bytes[param->data_size - 1 - i];
        bytes[param->data_size - 1 - i] = byte;
    }
    return bytes != NULL;
}

static bool read_params(JSContext *ctx, struct ph_crypto_argument *argument, JSValueConst object)
{
    JSPropertyEnum *names;
    uint32_t count;
    if (JS_GetOwnPropertyNames(ctx, &names, &count, object, JS_GPN_STRING_MASK) < 0)
        return false;
    OSSL_PARAM *next = argument->params = calloc(count + 1, sizeof(*next));
    bool ok = next != NULL;
    if (!ok)
        JS_ThrowOutOfMemory(ctx);
    for (uint32_t i = 0; ok && i < count; i++) {
        JSValue value = JS_GetProperty(ctx, object, names[i].atom);
        if (JS_IsUndefined(value))
            continue;
        const char *name = JS_IsException(value) ? NULL : JS_AtomToCString(ctx, names[i].atom);
        ok = name && (next->key = duplicate(ctx, name, strlen(name))) &&
             read_param(ctx, next++, value);
        JS_FreeCString(ctx, name);
        JS_FreeValue(ctx, value);
    }
    JS_FreePropertyEnum(ctx, names, count);
    return ok;
}

bool ph_crypto_argument_read(JSContext *ctx, struct ph_crypto_argument *argument, char type,
                             JSValueConst value)
{
    switch (type) {
    case 'k':
        argument->key = ph_js_key_of(ctx, value);
        return argument->key && ph_crypto.EVP_PKEY_up_ref(argument->key);
    case 'n':
        return JS_ToInt32(ctx, &argument->number, value) == 0;
    case 'p':
        return JS_IsUndefined(value) || read_params(ctx, argument, value);
    default:
        return (type == '?' && JS_IsUndefined(value)) ||
               (argument->bytes = copy_value(ctx, value, &argument->size));
    }
}

void ph_crypto_argument_free(struct ph_crypto_argument *argument)
{
    wipe(argument->bytes, argument->size);
    if (argument->key)
        ph_crypto.EVP_PKEY_free(argument->key);
    for (OSSL_PARAM *param = argument->params; param && param->key; param++) {
        free((char *)param->key);
        wipe(param->data, param->data_size);
    }
    free(argument->params);
}
