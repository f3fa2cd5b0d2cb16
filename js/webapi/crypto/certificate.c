/* native:certificate, as certificate.d.ts describes it. */
#include <string.h>
#include <time.h>

#include "js/webapi/crypto/operation.h"

static JSClassID certificate_class;

static void finalize(JSRuntime *rt, JSValue self)
{
    (void)rt;
    ph_crypto.X509_free(JS_GetOpaque(self, certificate_class));
}

static JSValue parse(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    size_t size;
    const uint8_t *bytes = ph_js_need_evp(ctx) ? ph_js_bytes(ctx, argv[0], &size) : NULL;
    if (!bytes)
        return JS_EXCEPTION;
    BIO *reader = ph_crypto_reader(bytes, size);
    X509 *certificate =
        reader ? ph_crypto.PEM_read_bio_X509_AUX(reader, NULL, ph_crypto_give_passphrase, NULL)
               : NULL;
    ph_crypto.BIO_free(reader);
    if (!certificate && !(certificate = ph_crypto.d2i_X509(NULL, &bytes, (long)size)))
        return ph_js_throw_openssl(ctx, "Failed to parse certificate");
    ph_crypto.ERR_clear_error();
    JSValue handle = JS_NewObjectClass(ctx, (int)certificate_class);
    if (JS_IsException(handle))
        ph_crypto.X509_free(certificate);
    else
        JS_SetOpaque(handle, certificate);
    return handle;
}

/* ---- Fields ---- */

static void append(JSContext *ctx, JSValueConst array, JSValue value)
{
    int64_t length;
    if (JS_IsException(array) || JS_GetLength(ctx, array, &length) < 0)
        JS_FreeValue(ctx, value);
    else
        JS_DefinePropertyValueUint32(ctx, array, (uint32_t)length, value, JS_PROP_C_W_E);
}

static JSValue pair(JSContext *ctx, JSValue first, JSValue second)
{
    JSValue both = JS_NewArray(ctx);
    append(ctx, both, first);
    append(ctx, both, second);
    return both;
}

/* Frees `writer`. Without `ok`, the result is undefined. */
static JSValue text_of(JSContext *ctx, BIO *writer, bool ok)
{
    char *bytes = NULL;
    long size = ok ? ph_crypto.BIO_ctrl(writer, BIO_CTRL_INFO, 0, &bytes) : 0;
    JSValue text = size > 0 ? JS_NewStringLen(ctx, bytes, (size_t)size) : JS_UNDEFINED;
    ph_crypto.BIO_free(writer);
    return text;
}

static JSValue print_name(JSContext *ctx, const X509_NAME *name, unsigned long flags)
{
    BIO *writer = ph_crypto.BIO_new(ph_crypto.BIO_s_mem());
    return text_of(ctx, writer, writer && ph_evp.X509_NAME_print_ex(writer, name, 0, flags) > 0);
}

static JSValue identifier(JSContext *ctx, const ASN1_OBJECT *object,
                          const char *(*name_of)(int nid))
{
    char digits[256] = "";
    int nid = ph_evp.OBJ_obj2nid(object);
    if (name_of && nid != NID_undef)
        return JS_NewString(ctx, name_of(nid));
    ph_evp.OBJ_obj2txt(digits, sizeof(digits), object, 1);
    return JS_NewString(ctx, digits);
}

static JSValue bytes_of(JSContext *ctx, const ASN1_STRING *string)
{
    int size = ph_crypto.ASN1_STRING_length(string);
    return ph_js_new_bytes(
        ctx, size ? ph_crypto.ASN1_STRING_get0_data(string) : (const uint8_t *)"", (size_t)size);
}

static JSValue describe_name(JSContext *ctx, const X509_NAME *name)
{
    JSValue entries = JS_NewArray(ctx);
    for (int i = 0; i < ph_evp.X509_NAME_entry_count(name); i++) {
        const X509_NAME_ENTRY *entry = ph_evp.X509_NAME_get_entry(name, i);
        uint8_t *text;
        int size = ph_crypto.ASN1_STRING_to_UTF8(&text, ph_evp.X509_NAME_ENTRY_get_data(entry));
        if (size < 0)
            continue;
        append(ctx, entries,
               pair(ctx,
                    identifier(ctx, ph_evp.X509_NAME_ENTRY_get_object(entry), ph_evp.OBJ_nid2sn),
                    JS_NewStringLen(ctx, (char *)text, (size_t)size)));
        ph_crypto.CRYPTO_free(text, __FILE__, __LINE__);
    }
    unsigned long lines = ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL |
                          ASN1_STRFLGS_UTF8_CONVERT | XN_FLAG_SEP_MULTILINE | XN_FLAG_FN_SN;
    return pair(ctx, print_name(ctx, name, lines), entries);
}

static JSValue describe_time(JSContext *ctx, const ASN1_TIME *time)
{
    struct tm parts = {0};
    BIO *writer = ph_crypto.BIO_new(ph_crypto.BIO_s_mem());
    return pair(ctx, text_of(ctx, writer, writer && ph_crypto.ASN1_TIME_print(writer, time)),
                ph_crypto.ASN1_TIME_to_tm(time, &parts) ? JS_NewInt64(ctx, timegm(&parts))
                                                        : JS_UNDEFINED);
}

static JSValue general_value(JSContext *ctx, const GENERAL_NAME *name)
{
    switch (name->type) {
    case GEN_EMAIL:
    case GEN_DNS:
    case GEN_URI:
    case GEN_IPADD:
        return bytes_of(ctx, name->d.ia5);
    case GEN_DIRNAME:
        return print_name(ctx, name->d.dirn,
                          XN_FLAG_RFC2253 & ~(ASN1_STRFLGS_ESC_MSB | ASN1_STRFLGS_ESC_CTRL));
    case GEN_RID:
        return identifier(ctx, name->d.rid, NULL);
    case GEN_OTHERNAME: {
        const ASN1_TYPE *value = name->d.otherName->value;
        int nid = ph_evp.OBJ_obj2nid(name->d.otherName->type_id);
        if (value->type != (nid == NID_SRVName ? V_ASN1_IA5STRING : V_ASN1_UTF8STRING))
            return JS_UNDEFINED;
        return pair(ctx, identifier(ctx, name->d.otherName->type_id, NULL),
                    bytes_of(ctx, value->value.asn1_string));
    }
    default:
        return JS_UNDEFINED;
    }
}

static JSValue general_name(JSContext *ctx, void *item)
{
    GENERAL_NAME *name = item;
    JSValue result = pair(ctx, JS_NewInt32(ctx, name->type), general_value(ctx, name));
    ph_evp.GENERAL_NAME_free(name);
    return result;
}

static JSValue access_description(JSContext *ctx, void *item)
{
    ACCESS_DESCRIPTION *access = item;
    JSValue result = pair(ctx, identifier(ctx, access->method, ph_evp.OBJ_nid2ln),
                          general_name(ctx, access->location));
    access->location = NULL;
    ph_evp.ACCESS_DESCRIPTION_free(access);
    return result;
}

static JSValue key_usage(JSContext *ctx, void *item)
{
    JSValue result = identifier(ctx, item, NULL);
    ph_evp.ASN1_OBJECT_free(item);
    return result;
}

/* An extension that is a list. `take` frees each item. */
static JSValue extension(JSContext *ctx, const X509 *certificate, int nid,
                         JSValue (*take)(JSContext *, void *))
{
    OPENSSL_STACK *items = ph_evp.X509_get_ext_d2i(certificate, nid, NULL, NULL);
    JSValue array = items ? JS_NewArray(ctx) : JS_UNDEFINED;
    for (int i = 0; i < ph_crypto.OPENSSL_sk_num(items); i++)
        append(ctx, array, take(ctx, ph_crypto.OPENSSL_sk_value(items, i)));
    ph_crypto.OPENSSL_sk_free(items);
    return array;
}

static JSValue serial_number(JSContext *ctx, const X509 *certificate)
{
    BIGNUM *number = ph_crypto.ASN1_INTEGER_to_BN(ph_evp.X509_get0_serialNumber(certificate), NULL);
    char *digits = number ? ph_crypto.BN_bn2hex(number) : NULL;
    JSValue text = digits ? JS_NewString(ctx, digits) : JS_UNDEFINED;
    ph_crypto.CRYPTO_free(digits, __FILE__, __LINE__);
    ph_crypto.BN_clear_free(number);
    return text;
}

static JSValue signature_algorithm(JSContext *ctx, const X509 *certificate)
{
    const X509_ALGOR *algorithm;
    ph_evp.X509_get0_signature(NULL, &algorithm, certificate);
    return pair(ctx, identifier(ctx, algorithm->algorithm, ph_evp.OBJ_nid2ln),
                identifier(ctx, algorithm->algorithm, NULL));
}

static JSValue der_of(JSContext *ctx, const X509 *certificate)
{
    uint8_t *bytes = NULL;
    int size = ph_crypto.i2d_X509(certificate, &bytes);
    JSValue der = size > 0 ? ph_js_new_bytes(ctx, bytes, (size_t)size) : JS_UNDEFINED;
    ph_crypto.CRYPTO_free(bytes, __FILE__, __LINE__);
    return der;
}

static JSValue fields(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    X509 *certificate = JS_GetOpaque2(ctx, self, certificate_class);
    JSValue object = certificate ? JS_NewObject(ctx) : JS_EXCEPTION;
    if (JS_IsException(object))
        return object;
    const struct {
        const char *name;
        JSValue value;
    } all[] = {
        {"subject", describe_name(ctx, ph_evp.X509_get_subject_name(certificate))},
        {"issuer", describe_name(ctx, ph_evp.X509_get_issuer_name(certificate))},
        {"from", describe_time(ctx, ph_evp.X509_get0_notBefore(certificate))},
        {"to", describe_time(ctx, ph_evp.X509_get0_notAfter(certificate))},
        {"names", extension(ctx, certificate, NID_subject_alt_name, general_name)},
        {"access", extension(ctx, certificate, NID_info_access, access_description)},
        {"usages", extension(ctx, certificate, NID_ext_key_usage, key_usage)},
        {"serial", serial_number(ctx, certificate)},
        {"signature", signature_algorithm(ctx, certificate)},
        {"der", der_of(ctx, certificate)},
        {"ca", JS_NewBool(ctx, ph_evp.X509_check_ca(certificate) == 1)},
    };
    for (size_t i = 0; i < PH_COUNT(all); i++)
        JS_DefinePropertyValueStr(ctx, object, all[i].name, all[i].value, JS_PROP_C_W_E);
    ph_crypto.ERR_clear_error();
    if (!JS_HasException(ctx))
        return object;
    JS_FreeValue(ctx, object);
    return JS_EXCEPTION;
}

static JSValue public_key(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)argc, (void)argv;
    X509 *certificate = JS_GetOpaque2(ctx, self, certificate_class);
    if (!certificate)
        return JS_EXCEPTION;
    EVP_PKEY *key = ph_evp.X509_get_pubkey(certificate);
    return key ? ph_js_key_new(ctx, key) : ph_js_throw_openssl(ctx, "Failed to get public key");
}

/* ---- Checks ---- */

enum check { HOST, EMAIL, ADDRESS, ISSUER, PRIVATE_KEY, SIGNER };

static JSValue match(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int check)
{
    (void)argc;
    uint32_t flags;
    size_t size;
    X509 *certificate = JS_GetOpaque2(ctx, self, certificate_class);
    const char *name = certificate && JS_ToUint32(ctx, &flags, argv[1]) == 0
                           ? JS_ToCStringLen(ctx, &size, argv[0])
                           : NULL;
    if (!name)
        return JS_EXCEPTION;
    char *matched = NULL;
    int result = strlen(name) != size ? -2
                 : check == HOST  ? ph_evp.X509_check_host(certificate, name, size, flags, &matched)
                 : check == EMAIL ? ph_evp.X509_check_email(certificate, name, size, flags)
                                  : ph_evp.X509_check_ip_asc(certificate, name, flags);
    JSValue answer = result > 0 ? JS_NewString(ctx, matched ? matched : name)
                     : result   ? JS_NULL
                                : JS_UNDEFINED;
    ph_crypto.CRYPTO_free(matched, __FILE__, __LINE__);
    ph_crypto.ERR_clear_error();
    JS_FreeCString(ctx, name);
    return answer;
}

static JSValue relate(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int check)
{
    (void)argc;
    X509 *certificate = JS_GetOpaque2(ctx, self, certificate_class);
    void *other = !certificate      ? NULL
                  : check == ISSUER ? JS_GetOpaque2(ctx, argv[0], certificate_class)
                                    : ph_js_key_of(ctx, argv[0]);
    if (!other)
        return JS_EXCEPTION;
    bool holds = check == ISSUER   ? ph_evp.X509_check_issued(other, certificate) == X509_V_OK
                 : check == SIGNER ? ph_evp.X509_verify(certificate, other) == 1
                                   : ph_evp.X509_check_private_key(certificate, other) == 1;
    ph_crypto.ERR_clear_error();
    return JS_NewBool(ctx, holds);
}

PH_JS_NATIVE(certificate)
{
    static const JSClassDef definition = {"Certificate", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_DEF("fields", 0, fields),
        JS_CFUNC_DEF("publicKey", 0, public_key),
        JS_CFUNC_MAGIC_DEF("matchHost", 2, match, HOST),
        JS_CFUNC_MAGIC_DEF("matchEmail", 2, match, EMAIL),
        JS_CFUNC_MAGIC_DEF("matchAddress", 2, match, ADDRESS),
        JS_CFUNC_MAGIC_DEF("isIssuedBy", 1, relate, ISSUER),
        JS_CFUNC_MAGIC_DEF("hasPrivateKey", 1, relate, PRIVATE_KEY),
        JS_CFUNC_MAGIC_DEF("isSignedBy", 1, relate, SIGNER),
    };
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("parse", 1, parse)};
    return ph_js_class(ctx, &certificate_class, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
