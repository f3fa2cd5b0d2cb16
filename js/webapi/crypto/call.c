/* native:operations, as operations.d.ts describes it. */

#include <stdlib.h>
#include <string.h>

#include "js/webapi/crypto/operation.h"
#include "loop/entropy.h"

/*
 * Each one's name, function, arguments and result. The letters are `b` for bytes or text, `?` for
 * the same or undefined, `k` for a key, `n` for a number, `p` for parameters and `t` for text.
 */
#define OPERATIONS(X)                                                                              \
    X(digest, digest, "b?bn", 'b')                                                                 \
    X(cipher, cipher, "bnbb?nb", 'b')                                                              \
    X(pbkdf2, pbkdf2, "bbbnn", 'b')                                                                \
    X(kdf, kdf, "bnp", 'b')                                                                        \
    X(sign, sign, "k?pbn", 'b')                                                                    \
    X(verify, verify, "k?pbnb", 'n')                                                               \
    X(rsa, rsa, "knpb", 'b')                                                                       \
    X(agree, agree, "kkp", 'b')                                                                    \
    X(generate, generate, "bppn", 'k')                                                             \
    X(assemble, assemble, "bnp", 'k')                                                              \
    X(decode, decode, "nnb?", 'k')                                                                 \
    X(encode, encode, "knn??", 'b')                                                                \
    X(check, check, "kn", 'n')                                                                     \
    X(keyType, key_type, "k", 't')                                                                 \
    X(keyBytes, key_bytes, "kb", 'b')                                                              \
    X(keyInteger, key_integer, "kb", 'b')                                                          \
    X(keyNumber, key_number, "kb", 'n')                                                            \
    X(keyText, key_text, "kb", 't')                                                                \
    X(sameKey, same_key, "kk", 'n')                                                                \
    X(multiply, multiply, "b??n", 'b')                                                             \
    X(power, power, "bbb", 'b')                                                                    \
    X(prime, prime, "nn??", 'b')                                                                   \
    X(isPrime, is_prime, "b", 'n')                                                                 \
    X(groupPrime, group_prime, "n", 'b')                                                           \
    X(checkGroup, check_group, "bb", 'n')

static const struct operation {
    char name[12], arguments[PH_CRYPTO_MAX_ARGUMENTS + 1], result;
    ph_crypto_operation *run;
} operations[] = {
#define ROW(name, function, arguments, result) {#name, arguments, result, ph_op_##function},
    OPERATIONS(ROW)
#undef ROW
};

struct call {
    const struct operation *operation;
    const struct ph_world *world;
    struct ph_crypto_argument in[PH_CRYPTO_MAX_ARGUMENTS];
    struct ph_crypto_result out;
    struct ph_crypto_errors errors;
    bool ran, ok;
};

struct job {
    struct ph_work work;
    struct ph_js_resource resource;
    struct ph_js *js;
    JSValue callback;
    struct call call;
};

static bool prepare(JSContext *ctx, struct call *call, int index, int argc, JSValueConst *argv)
{
    const struct operation *operation = call->operation = &operations[index];
    for (int i = 0; operation->arguments[i]; i++)
        if (!ph_crypto_argument_read(ctx, &call->in[i], operation->arguments[i],
                                     i < argc ? argv[i] : JS_UNDEFINED))
            return false;
    call->world = ph_js_of(ctx)->loop->world;
    return ph_js_need_evp(ctx);
}

static void perform(struct call *call)
{
    if (call->ran)
        return;
    call->ran = true;
    ph_crypto_draw_from(call->world);
    call->ok = call->operation->run(call->in, &call->out) && !call->out.bytes.failed;
    ph_crypto_draw_from(NULL);
    call->errors = ph_crypto_take_errors();
}

static JSValue take_result(JSContext *ctx, struct call *call)
{
    if (!call->ok) {
        JSValue error = ph_js_openssl_error(ctx, &call->errors, "The operation failed");
        return JS_IsException(error) ? error : JS_Throw(ctx, error);
    }
    struct ph_buffer *bytes = &call->out.bytes;
    EVP_PKEY *key = call->out.key;
    switch (call->operation->result) {
    case 'k':
        call->out.key = NULL;
        return ph_js_key_new(ctx, key);
    case 'n':
        return JS_NewInt32(ctx, call->out.number);
    case 't':
        return bytes->size ? JS_NewStringLen(ctx, bytes->bytes, bytes->size) : JS_UNDEFINED;
    default:
        return ph_js_new_bytes(ctx, bytes->size ? bytes->bytes : "", bytes->size);
    }
}

static void clear(struct call *call)
{
    for (int i = 0; call->operation->arguments[i]; i++)
        ph_crypto_argument_free(&call->in[i]);
    if (call->out.bytes.size)
        explicit_bzero(call->out.bytes.bytes, call->out.bytes.size);
    ph_buffer_free(&call->out.bytes);
    if (call->out.key)
        ph_crypto.EVP_PKEY_free(call->out.key);
}

static JSValue run_now(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int index)
{
    (void)self;
    struct call call = {0};
    JSValue result = JS_EXCEPTION;
    if (prepare(ctx, &call, index, argc, argv)) {
        perform(&call);
        result = take_result(ctx, &call);
    }
    clear(&call);
    return result;
}

static void free_job(struct ph_js *js, struct ph_js_resource *resource)
{
    struct job *job = PH_CONTAINER(resource, struct job, resource);
    ph_js_unhold(resource);
    JS_FreeValue(js->ctx, job->callback);
    clear(&job->call);
    free(job);
}

static void run_job(void *data)
{
    perform(&((struct job *)data)->call);
}

static void finish_job(struct ph_loop *loop, void *data)
{
    (void)loop;
    struct job *job = data;
    struct ph_js *js = job->js;
    JSValue result = take_result(js->ctx, &job->call),
            callback = JS_DupValue(js->ctx, job->callback);
    bool failed = JS_IsException(result);
    if (failed)
        result = JS_GetException(js->ctx);
    free_job(js, &job->resource);
    JSValue given[] = {failed ? result : JS_NULL, result};
    ph_js_call(js, callback, JS_UNDEFINED, failed ? 1 : 2, given);
    JS_FreeValue(js->ctx, result);
    JS_FreeValue(js->ctx, callback);
}

/* What a trace calls it. A name must outlive the work, so it is one of these. */
static const char *label_of(const struct call *call)
{
    static const char kdfs[][8] = {"pbkdf2", "scrypt", "hkdf"};
    const char *kdf = call->operation->run == ph_op_kdf ? call->in[0].text : NULL;
    for (size_t i = 0; kdf && i < PH_COUNT(kdfs); i++)
        if (strcmp(kdf, kdfs[i]) == 0)
            return kdfs[i];
    return call->operation->run == ph_op_generate ? "generateKeyPair" : call->operation->name;
}

static JSValue run_later(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv, int index)
{
    (void)self;
    struct ph_js *js = ph_js_of(ctx);
    struct job *job = calloc(1, sizeof(*job));
    if (!job)
        return JS_ThrowOutOfMemory(ctx);
    job->js = js;
    job->callback = JS_UNDEFINED;
    if (prepare(ctx, &job->call, index, argc - 1, argv + 1) &&
        !JS_IsException(job->callback = ph_js_bound(ctx, argv[0]))) {
        /* The random bytes that it draws then do not depend on when it finishes. */
        if (js->loop->world->simulated)
            perform(&job->call);
        int error = ph_work_submit_named(js->loop, &job->work, label_of(&job->call), run_job,
                                         finish_job, job);
        if (!error) {
            job->work.task.source = PH_SOURCE_DOM;
            ph_js_hold(js, &job->resource, free_job);
            return JS_UNDEFINED;
        }
        ph_js_throw_errno(ctx, error, label_of(&job->call), NULL);
    }
    free_job(js, &job->resource);
    return JS_EXCEPTION;
}

static JSValue bind_all(JSContext *ctx, JSCFunctionMagic *run)
{
    JSValue functions = JS_NewObject(ctx);
    for (int i = 0; !JS_IsException(functions) && i < (int)PH_COUNT(operations); i++)
        JS_DefinePropertyValueStr(
            ctx, functions, operations[i].name,
            JS_NewCFunctionMagic(ctx, run, operations[i].name, 1, JS_CFUNC_generic_magic, i),
            JS_PROP_C_W_E);
    return functions;
}

PH_JS_NATIVE(operations)
{
    JSValue exports = JS_NewObject(ctx);
    if (!JS_IsException(exports)) {
        JS_DefinePropertyValueStr(ctx, exports, "now", bind_all(ctx, run_now), JS_PROP_C_W_E);
        JS_DefinePropertyValueStr(ctx, exports, "later", bind_all(ctx, run_later), JS_PROP_C_W_E);
    }
    return exports;
}
