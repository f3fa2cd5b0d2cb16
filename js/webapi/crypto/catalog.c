/* native:catalog, as catalog.d.ts describes it: what the installed OpenSSL offers. */
#include "js/webapi/crypto/library.h"

struct list {
    JSContext *ctx;
    JSValue array;
    uint32_t count;
};

static void add_value(struct list *list, JSValue value)
{
    JS_DefinePropertyValueUint32(list->ctx, list->array, list->count++, value, JS_PROP_C_W_E);
}

static void add_name(struct list *list, const char *name)
{
    add_value(list, name ? JS_NewString(list->ctx, name) : JS_UNDEFINED);
}

static void add_number(struct list *list, int64_t number)
{
    add_value(list, JS_NewInt64(list->ctx, number));
}

/* The providers know an algorithm by fewer names than the older table does. */
static EVP_MD *fetch_digest(const char *name)
{
    const EVP_MD *listed = ph_evp.EVP_get_digestbyname(name);
    return ph_evp.EVP_MD_fetch(NULL, listed ? ph_evp.EVP_MD_get0_name(listed) : name, NULL);
}

static EVP_CIPHER *fetch_cipher(const char *name)
{
    const EVP_CIPHER *listed = ph_evp.EVP_get_cipherbyname(name);
    return listed ? ph_evp.EVP_CIPHER_fetch(NULL, ph_evp.EVP_CIPHER_get0_name(listed), NULL) : NULL;
}

static void list_digest(const EVP_MD *listed, const char *name, const char *target, void *list)
{
    (void)listed, (void)target;
    EVP_MD *digest = fetch_digest(name);
    if (digest)
        add_name(list, name);
    ph_evp.EVP_MD_free(digest);
}

static void list_cipher(const EVP_CIPHER *listed, const char *name, const char *target, void *list)
{
    (void)listed, (void)target;
    EVP_CIPHER *cipher = fetch_cipher(name);
    if (cipher)
        add_name(list, name);
    ph_evp.EVP_CIPHER_free(cipher);
}

static void list_curves(struct list *list)
{
    EC_builtin_curve curves[256];
    size_t count = ph_evp.EC_get_builtin_curves(curves, PH_COUNT(curves));
    for (size_t i = 0; i < count && i < PH_COUNT(curves); i++)
        add_name(list, ph_evp.OBJ_nid2sn(curves[i].nid));
}

static void describe_digest(struct list *list, const char *name)
{
    EVP_MD *digest = fetch_digest(name);
    if (digest) {
        add_name(list, ph_evp.EVP_MD_get0_name(digest));
        add_name(list, ph_evp.OBJ_nid2ln(ph_evp.EVP_MD_get_type(digest)));
        add_number(list, ph_evp.EVP_MD_get_size(digest));
        add_number(list, (ph_evp.EVP_MD_get_flags(digest) & EVP_MD_FLAG_XOF) != 0);
    }
    ph_evp.EVP_MD_free(digest);
}

static void describe_cipher(struct list *list, const char *name)
{
    EVP_CIPHER *cipher = fetch_cipher(name);
    if (cipher) {
        int nid = ph_evp.EVP_CIPHER_get_nid(cipher);
        add_name(list, ph_evp.EVP_CIPHER_get0_name(cipher));
        add_name(list, ph_evp.OBJ_nid2sn(nid));
        add_number(list, nid);
        add_number(list, ph_evp.EVP_CIPHER_get_mode(cipher));
        add_number(list, ph_evp.EVP_CIPHER_get_block_size(cipher));
        add_number(list, ph_evp.EVP_CIPHER_get_iv_length(cipher));
        add_number(list, ph_evp.EVP_CIPHER_get_key_length(cipher));
    }
    ph_evp.EVP_CIPHER_free(cipher);
}

enum question { HASHES, CIPHERS, CURVES, VERSION, DIGEST, CIPHER, CIPHER_NAME };

static JSValue ask(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int question)
{
    (void)self, (void)argc;
    const char *name = ph_js_need_evp(ctx) ? JS_ToCString(ctx, argv[0]) : NULL;
    struct list list = {ctx, name ? JS_NewArray(ctx) : JS_EXCEPTION, 0};
    if (!JS_IsException(list.array)) {
        switch (question) {
        case HASHES:
            ph_evp.EVP_MD_do_all_sorted(list_digest, &list);
            break;
        case CIPHERS:
            ph_evp.EVP_CIPHER_do_all_sorted(list_cipher, &list);
            break;
        case CURVES:
            list_curves(&list);
            break;
        case VERSION:
            add_number(&list, (int64_t)ph_evp.OpenSSL_version_num());
            break;
        case DIGEST:
            describe_digest(&list, name);
            break;
        case CIPHER:
            describe_cipher(&list, name);
            break;
        default:
            add_name(&list, ph_evp.OBJ_nid2sn((int)strtol(name, NULL, 10)));
        }
        ph_crypto.ERR_clear_error();
    }
    JS_FreeCString(ctx, name);
    return list.array;
}

PH_JS_NATIVE(catalog)
{
    static const JSCFunctionListEntry exports[] = {
        JS_CFUNC_MAGIC_DEF("hashes", 1, ask, HASHES),
        JS_CFUNC_MAGIC_DEF("ciphers", 1, ask, CIPHERS),
        JS_CFUNC_MAGIC_DEF("curves", 1, ask, CURVES),
        JS_CFUNC_MAGIC_DEF("version", 1, ask, VERSION),
        JS_CFUNC_MAGIC_DEF("digest", 1, ask, DIGEST),
        JS_CFUNC_MAGIC_DEF("cipher", 1, ask, CIPHER),
        JS_CFUNC_MAGIC_DEF("cipherName", 1, ask, CIPHER_NAME),
    };
    return ph_js_object(ctx, exports, PH_COUNT(exports));
}
