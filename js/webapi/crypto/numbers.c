/* The operations on bare numbers and points, for primes and for the classes that exchange keys. */
#include "js/webapi/crypto/operation.h"

bool ph_crypto_add_integer(struct ph_buffer *bytes, const BIGNUM *integer)
{
    char *digits = ph_buffer_extend(bytes, (size_t)(ph_crypto.BN_num_bits(integer) + 7) / 8);
    return digits && ph_crypto.BN_bn2bin(integer, (uint8_t *)digits) >= 0;
}

/* NULL if there is none, or no memory. */
static BIGNUM *integer_of(const struct ph_crypto_argument *argument)
{
    return argument->bytes ? ph_crypto.BN_bin2bn(argument->bytes, (int)argument->size, NULL) : NULL;
}

static bool multiply(const EC_GROUP *group, EC_POINT *point,
                     const struct ph_crypto_argument *factor, bool has_point)
{
    BIGNUM *scalar = integer_of(factor);
    bool ok = scalar && !ph_evp.BN_is_zero(scalar) &&
              ph_evp.BN_cmp(scalar, ph_evp.EC_GROUP_get0_order(group)) < 0 &&
              (has_point ? ph_evp.EC_POINT_mul(group, point, NULL, point, scalar, NULL)
                         : ph_evp.EC_POINT_mul(group, point, scalar, NULL, NULL, NULL));
    ph_crypto.BN_clear_free(scalar);
    return ok;
}

bool ph_op_multiply(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    const struct ph_crypto_argument *factor = &in[1], *given = &in[2];
    point_conversion_form_t form = (point_conversion_form_t)in[3].number;
    EC_GROUP *group = ph_evp.EC_GROUP_new_by_curve_name(ph_evp.OBJ_sn2nid(in[0].text));
    EC_POINT *point = group ? ph_evp.EC_POINT_new(group) : NULL;
    bool ok = point &&
              (!given->bytes ||
               ph_evp.EC_POINT_oct2point(group, point, given->bytes, given->size, NULL)) &&
              (!factor->bytes || multiply(group, point, factor, given->bytes != NULL)) &&
              !ph_evp.EC_POINT_is_at_infinity(group, point);
    size_t size = ok ? ph_evp.EC_POINT_point2oct(group, point, form, NULL, 0, NULL) : 0;
    uint8_t *bytes = size ? (uint8_t *)ph_buffer_extend(&out->bytes, size) : NULL;
    ok = bytes && ph_evp.EC_POINT_point2oct(group, point, form, bytes, size, NULL);
    ph_evp.EC_POINT_clear_free(point);
    ph_evp.EC_GROUP_free(group);
    return ok;
}

bool ph_op_power(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    BIGNUM *base = integer_of(&in[0]), *exponent = integer_of(&in[1]),
           *modulus = integer_of(&in[2]);
    BIGNUM *power = ph_evp.BN_new();
    BN_CTX *scratch = ph_evp.BN_CTX_new();
    bool ok = base && exponent && modulus && power && scratch &&
              ph_evp.BN_mod_exp_mont_consttime(power, base, exponent, modulus, scratch, NULL) &&
              ph_crypto_add_integer(&out->bytes, power);
    ph_evp.BN_CTX_free(scratch);
    ph_crypto.BN_clear_free(power);
    ph_crypto.BN_clear_free(modulus);
    ph_crypto.BN_clear_free(exponent);
    ph_crypto.BN_clear_free(base);
    return ok;
}

bool ph_op_prime(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    BIGNUM *prime = ph_evp.BN_new(), *step = integer_of(&in[2]), *remainder = integer_of(&in[3]);
    bool ok =
        prime && !step == !in[2].bytes && !remainder == !in[3].bytes &&
        ph_evp.BN_generate_prime_ex(prime, in[0].number, in[1].number, step, remainder, NULL) &&
        ph_crypto_add_integer(&out->bytes, prime);
    ph_crypto.BN_clear_free(remainder);
    ph_crypto.BN_clear_free(step);
    ph_crypto.BN_clear_free(prime);
    return ok;
}

bool ph_op_is_prime(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    BIGNUM *candidate = integer_of(&in[0]);
    out->number = candidate ? ph_evp.BN_check_prime(candidate, NULL, NULL) : -1;
    ph_crypto.BN_clear_free(candidate);
    return out->number >= 0;
}

bool ph_op_group_prime(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    BIGNUM *(*const groups[])(BIGNUM *) = {
        [1] = ph_evp.BN_get_rfc2409_prime_768,   [2] = ph_evp.BN_get_rfc2409_prime_1024,
        [5] = ph_evp.BN_get_rfc3526_prime_1536,  [14] = ph_evp.BN_get_rfc3526_prime_2048,
        [15] = ph_evp.BN_get_rfc3526_prime_3072, [16] = ph_evp.BN_get_rfc3526_prime_4096,
        [17] = ph_evp.BN_get_rfc3526_prime_6144, [18] = ph_evp.BN_get_rfc3526_prime_8192,
    };
    size_t number = (size_t)in[0].number;
    BIGNUM *prime = number < PH_COUNT(groups) && groups[number] ? groups[number](NULL) : NULL;
    bool ok = prime && ph_crypto_add_integer(&out->bytes, prime);
    ph_crypto.BN_clear_free(prime);
    return ok;
}

bool ph_op_check_group(const struct ph_crypto_argument *in, struct ph_crypto_result *out)
{
    DH *group = ph_evp.DH_new();
    BIGNUM *prime = integer_of(&in[0]), *generator = integer_of(&in[1]);
    bool taken = group && prime && generator && ph_evp.DH_set0_pqg(group, prime, NULL, generator);
    bool ok = taken && ph_evp.DH_check(group, &out->number);
    if (!taken) {
        ph_crypto.BN_clear_free(prime);
        ph_crypto.BN_clear_free(generator);
    }
    ph_evp.DH_free(group);
    return ok;
}
