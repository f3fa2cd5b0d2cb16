/* native:cipher, as cipher.d.ts describes it, and the `cipher` operation. */
#include <limits.h>

#include "js/webapi/crypto/operation.h"

/* A cipher writes at most this much more than it reads. */
enum { SLACK = 2 * EVP_MAX_BLOCK_LENGTH, MAX_TAG = 16 };

static bool set_tag(EVP_CIPHER_CTX *cipher, const uint8_t *tag, size_t size)
{
    return size <= MAX_TAG &&
           ph_evp.EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, (int)size, (void *)tag) > 0;
}

/* `in` has the name, whether to encrypt, the key and the IV. Returns NULL if it failed. */
static EVP_CIPHER_CTX *start(const struct ph_crypto_argument *in, int tag_size)
{
    const struct ph_crypto_argument *key = &in[2], *iv = &in[3];
    int encrypt = in[1].number != 0;
    EVP_CIPHER *type = ph_evp.EVP_CIPHER_fetch(NULL, in[0].text, NULL);
    EVP_CIPHER_CTX *cipher = type ? ph_evp.EVP_CIPHER_CTX_new() : NULL;
    bool ok = cipher && ph_evp.EVP_CipherInit_ex(cipher, type, NULL, NULL, NULL, encrypt);
    /* CCM's IV starts out shorter than the size that its type reports. */
    if (ok && ((int)iv->size != ph_evp.EVP_CIPHER_get_iv_length(type) ||
               ph_evp.EVP_CIPHER_get_mode(type) == EVP_CIPH_CCM_MODE))
        ok = ph_evp.EVP_CIPHER_get_flags(type) & EVP_CIPH_FLAG_AEAD_CIPHER &&
             ph_evp.EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_IVLEN, (int)iv->size, NULL) > 0;
    if (ok && tag_size > 0 && ph_evp.EVP_CIPHER_get_mode(type) != EVP_CIPH_GCM_MODE)
        ok = set_tag(cipher, NULL, (size_t)tag_size);
    if (ok && (int)key->size != ph_evp.EVP_CIPHER_get_key_length(type))
        ok = ph_evp.EVP_CIPHER_CTX_set_key_length(cipher, (int)key->size) > 0;
    ok = ok && ph_evp.EVP_CipherInit_ex(cipher, NULL, NULL, key->bytes, iv->size ? iv->bytes : NULL,
                                        encrypt);
    ph_evp.EVP_CIPHER_free(type);
    if (ok)
        return cipher;
    ph_evp.EVP_CIPHER_CTX_free(cipher);
    return NULL;
}

/* With NULL `out`, these are additional data. Returns how many bytes it wrote, or -1. */
static int process(EVP_CIPHER_CTX *cipher, uint8_t *out, const uint8_t *bytes, size_t size)
{
    int count;
    return size <= INT_MAX - SLACK &&
                   ph_evp.EVP_CipherUpdate(cipher, out, &count, bytes, (int)size) > 0
               ? count
               : -1;
}

static bool get_tag(EVP_CIPHER_CTX *cipher, uint8_t *tag, size_t size)
{
    return size <= MAX_TAG &&
           ph_evp.EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, (int)size, tag) > 0;
}

bool ph_op_cipher(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    const struct ph_crypto_argument *additional = &in[4], *data = &in[6];
    size_t tag_size = (size_t)in[5].number, given_tag = in[1].number ? 0 : tag_size;
    if (tag_size > MAX_TAG || data->size < given_tag)
        return false;
    size_t size = data->size - given_tag;
    uint8_t *bytes = (uint8_t *)ph_buffer_extend(&out->bytes, size + SLACK + tag_size);
    EVP_CIPHER_CTX *cipher = bytes ? start(in, (int)tag_size) : NULL;
    int count = 0, last = 0;
    bool ok =
        cipher && (!given_tag || set_tag(cipher, data->bytes + size, given_tag)) &&
        (!additional->size || process(cipher, NULL, additional->bytes, additional->size) >= 0) &&
        (count = process(cipher, bytes, data->bytes, size)) >= 0 &&
        ph_evp.EVP_CipherFinal_ex(cipher, bytes + count, &last) > 0 &&
        (tag_size == given_tag || get_tag(cipher, bytes + count + last, tag_size));
    if (ok)
        ph_buffer_truncate(&out->bytes, (size_t)(count + last) + tag_size - given_tag);
    ph_evp.EVP_CIPHER_CTX_free(cipher);
    return ok;
}

/* ---- The binding ---- */

static JSClassID cipher_class;

static void finalize(JSRuntime *rt, JSValue self)
{
    (void)rt;
    ph_evp.EVP_CIPHER_CTX_free(JS_GetOpaque(self, cipher_class));
}

static JSValue open_cipher(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)
{
    (void)self, (void)argc;
    static const char types[] = "bnbbn";
    struct ph_crypto_argument in[sizeof(types) - 1] = {0};
    bool ok = ph_js_need_evp(ctx);
    for (size_t i = 0; ok && i < PH_COUNT(in); i++)
        ok = ph_crypto_argument_read(ctx, &in[i], types[i], argv[i]);
    JSValue object = ok ? JS_NewObjectClass(ctx, (int)cipher_class) : JS_EXCEPTION;
    EVP_CIPHER_CTX *cipher = JS_IsException(object) ? NULL : start(in, in[4].number);
    if (cipher) {
        JS_SetOpaque(object, cipher);
    } else if (!JS_IsException(object)) {
        JS_FreeValue(ctx, object);
        object = ph_js_throw_openssl(ctx, "Failed to initialize cipher");
    }
    for (size_t i = 0; i < PH_COUNT(in); i++)
        ph_crypto_argument_free(&in[i]);
    return object;
}

enum step { UPDATE, FINAL, GET_TAG };

static JSValue produce(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int step)
{
    (void)argc;
    size_t size = 0;
    int count = 0;
    const uint8_t *bytes = NULL;
    EVP_CIPHER_CTX *cipher = JS_GetOpaque2(ctx, self, cipher_class);
    if (!cipher || (step == UPDATE && !(bytes = ph_js_bytes(ctx, argv[0], &size))) ||
        (step == GET_TAG && JS_ToInt32(ctx, &count, argv[0]) < 0))
        return JS_EXCEPTION;
    uint8_t *out = js_malloc(ctx, size + SLACK);
    if (!out)
        return JS_EXCEPTION;
    if (step == UPDATE  ? (count = process(cipher, out, bytes, size)) >= 0
        : step == FINAL ? ph_evp.EVP_CipherFinal_ex(cipher, out, &count) > 0
                        : get_tag(cipher, out, (size_t)count))
        return ph_js_buffer_over(ctx, out, (size_t)count);
    js_free(ctx, out);
    return ph_js_throw_openssl(ctx, step == UPDATE
                                        ? "Trying to add data in unsupported state"
                                        : "Unsupported state or unable to authenticate data");
}

enum setting { ADDITIONAL, TAG, LENGTH, PADDING };

static JSValue set(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int setting)
{
    (void)argc;
    size_t size = 0;
    int number = 0;
    const uint8_t *bytes = NULL;
    EVP_CIPHER_CTX *cipher = JS_GetOpaque2(ctx, self, cipher_class);
    if (!cipher || (setting < LENGTH ? !(bytes = ph_js_bytes(ctx, argv[0], &size))
                                     : JS_ToInt32(ctx, &number, argv[0]) < 0))
        return JS_EXCEPTION;
    /* Only a cipher with a tag takes a null pointer for its output or input. */
    const EVP_CIPHER *type = ph_evp.EVP_CIPHER_CTX_get0_cipher(cipher);
    bool ok = setting == PADDING ? ph_evp.EVP_CIPHER_CTX_set_padding(cipher, number)
              : !(ph_evp.EVP_CIPHER_get_flags(type) & EVP_CIPH_FLAG_AEAD_CIPHER) ? false
              : setting == TAG        ? set_tag(cipher, bytes, size)
              : setting == ADDITIONAL ? process(cipher, NULL, bytes, size) >= 0
                                      : ph_evp.EVP_CIPHER_get_mode(type) == EVP_CIPH_CCM_MODE &&
                                            process(cipher, NULL, NULL, (size_t)number) >= 0;
    ph_crypto.ERR_clear_error();
    return JS_NewBool(ctx, ok);
}

PH_JS_NATIVE(cipher)
{
    static const JSClassDef definition = {"Cipher", .finalizer = finalize};
    static const JSCFunctionListEntry methods[] = {
        JS_CFUNC_MAGIC_DEF("update", 1, produce, UPDATE),
        JS_CFUNC_MAGIC_DEF("final", 0, produce, FINAL),
        JS_CFUNC_MAGIC_DEF("getTag", 1, produce, GET_TAG),
        JS_CFUNC_MAGIC_DEF("addAdditional", 1, set, ADDITIONAL),
        JS_CFUNC_MAGIC_DEF("setTag", 1, set, TAG),
        JS_CFUNC_MAGIC_DEF("setLength", 1, set, LENGTH),
        JS_CFUNC_MAGIC_DEF("setPadding", 1, set, PADDING),
    };
    static const JSCFunctionListEntry exports[] = {JS_CFUNC_DEF("open", 5, open_cipher)};
    return ph_js_class(ctx, &cipher_class, &definition, methods, PH_COUNT(methods)) < 0
               ? JS_EXCEPTION
               : ph_js_object(ctx, exports, PH_COUNT(exports));
}
