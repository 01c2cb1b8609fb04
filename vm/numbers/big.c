/* Integers of any size: see big.h. */
#include "vm/numbers/big.h"

#include <math.h>
#include <stdlib.h>

#include "vm/exec/error.h"
#include "vm/memory/heap.h"

#define LARGEST_BIT_LENGTH INT32_MAX
/* Below this no result can be a burden, so the limits need no look. */
#define MODEST_BIT_LENGTH (1 << 16)
#define LARGEST_LONG_POWER_OF_TEN 18

static void *checked_memory(void *memory)
{
    if (memory == NULL)
        THROW(OutOfMemoryError, "No memory is left for arithmetic on a number this large");
    return memory;
}

static void *allocate_for_gmp(size_t size)
{
    return checked_memory(malloc(size));
}

static void *reallocate_for_gmp(void *memory, UNUSED size_t old_size, size_t size)
{
    return checked_memory(realloc(memory, size));
}

static void make_gmp_throw(void)
{
    mp_set_memory_functions(allocate_for_gmp, reallocate_for_gmp, NULL);
}

void big_check_bits(double bits)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (likely(bits < MODEST_BIT_LENGTH))
        return;
    if (bits > LARGEST_BIT_LENGTH)
        THROW(ArithmeticException, "BigInteger would overflow supported range");
    if (bits / 8 > (double)heap_cap())
        THROW(OutOfMemoryError, "A number of %ld bits does not fit in the heap", (int64_t)bits);
    pthread_once(&once, make_gmp_throw);
}

static BigObject *big_new(Class *cls, const mp_limb_t *limbs, mp_size_t size)
{
    size_t bytes = (size_t)labs(size) * sizeof(mp_limb_t);
    BigObject *big = heap_alloc_bytes(sizeof(BigObject) + bytes);
    big->header.cls = cls;
    big->size = size;
    memcpy(big->limbs, limbs, bytes);
    return big;
}

static void clear_result(void *result)
{
    mpz_clear(result);
}

Big big_take(mpz_ptr result)
{
    Cleanup cleanup;
    cleanup_push(&cleanup, clear_result, result);
    Big big =
        big_new(CLS(BigInt), mpz_limbs_read(result), (mp_size_t)mpz_size(result) * mpz_sgn(result));
    cleanup_pop(&cleanup);
    mpz_clear(result);
    return big;
}

Big big_apply(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Big a, Big b)
{
    mpz_t result;
    mpz_init(result);
    operation(result, MPZ(a), MPZ(b));
    return big_take(result);
}

Value big_as_class(Big big, Class *cls)
{
    return (Value)(big->header.cls == cls ? big : big_new(cls, big->limbs, big->size));
}

Big big_from_long(int64_t n)
{
    mp_limb_t magnitude = n < 0 ? -(mp_limb_t)n : (mp_limb_t)n;
    BigObject *big = heap_alloc_bytes(sizeof(BigObject) + sizeof magnitude);
    big->header.cls = CLS(BigInt);
    big->size = (n > 0) - (n < 0);
    big->limbs[0] = magnitude;
    return big;
}

static bool is_digit_of(char c, int radix)
{
    if (is_ascii_digit(c))
        return c - '0' < radix;
    int lower = c | 0x20;
    return lower >= 'a' && lower - 'a' + 10 < radix;
}

Big big_parse(const char *text, int radix)
{
    const char *digits = text + (*text == '+' || *text == '-');
    size_t count = 0;
    while (is_digit_of(digits[count], radix))
        count++;
    if (count == 0 || digits[count] != '\0' || radix < 2 || radix > 36)
        return NULL;
    big_check_bits((double)count * log2(radix));
    mpz_t result;
    mpz_init_set_str(result, digits, radix);
    if (*text == '-')
        mpz_neg(result, result);
    return big_take(result);
}

char *big_to_c(Big big, int radix)
{
    return mpz_get_str(heap_alloc_bytes(mpz_sizeinbase(MPZ(big), radix) + 2), radix, MPZ(big));
}

/* Amounts of money are nearly always this small, and then need no call of GMP. Two of them can be
 * added or divided as longs. */
static inline bool is_small(Big big)
{
    return big->size == 0 || (labs(big->size) == 1 && big->limbs[0] <= FIXNUM_MAX);
}

bool big_fits_long(Big big)
{
    return is_small(big) || mpz_fits_slong_p(MPZ(big));
}

int64_t big_low_bits(Big big)
{
    return big->size == 0 ? 0 : (int64_t)big->limbs[0] * big_sign(big);
}

/* The top 64 bits of the magnitude, with the last one set if any bit below them is, so that they
 * round as the whole number does. *dropped gets the number of bits below them. */
static uint64_t leading_bits(Big big, int *dropped)
{
    int64_t length = big_bit_length(big);
    *dropped = length > 64 ? (int)(length - 64) : 0;
    if (*dropped == 0)
        return big->size == 0 ? 0 : big->limbs[0];
    bool is_inexact = mpz_scan1(MPZ(big), 0) < (mp_bitcnt_t)*dropped;
    return big_shift_left(big_abs(big), -*dropped)->limbs[0] | is_inexact;
}

double big_to_double(Big big)
{
    int dropped;
    double leading = (double)leading_bits(big, &dropped);
    return ldexp(leading, dropped) * big_sign(big);
}

float big_to_float(Big big)
{
    int dropped;
    float leading = (float)leading_bits(big, &dropped);
    return ldexpf(leading, dropped) * (float)big_sign(big);
}

int64_t big_bit_length(Big big)
{
    mp_size_t size = labs(big->size);
    return size == 0 ? 0 : size * GMP_LIMB_BITS - __builtin_clzl(big->limbs[size - 1]);
}

int64_t big_digit_count(Big big)
{
    /* GMP's count is right or one too many. */
    int64_t count = (int64_t)mpz_sizeinbase(MPZ(big), 10);
    return count - (count > 1 && mpz_cmpabs(MPZ(big), MPZ(big_power_of_ten(count - 1))) < 0);
}

int32_t big_hash_code(Big big)
{
    uint32_t hash = 0;
    for (mp_size_t i = labs(big->size) - 1; i >= 0; i--)
        hash = (hash * 31 + (uint32_t)(big->limbs[i] >> 32)) * 31 + (uint32_t)big->limbs[i];
    return (int32_t)hash * big_sign(big);
}

int big_compare(Big a, Big b)
{
    int order = mpz_cmp(MPZ(a), MPZ(b));
    return (order > 0) - (order < 0);
}

bool big_is_one(Big big)
{
    return big->size == 1 && big->limbs[0] == 1;
}

Big big_negate(Big big)
{
    return big_new(CLS(BigInt), big->limbs, -big->size);
}

Big big_abs(Big big)
{
    return big_new(CLS(BigInt), big->limbs, labs(big->size));
}

Big big_add(Big a, Big b)
{
    if (is_small(a) && is_small(b))
        return big_from_long(big_low_bits(a) + big_low_bits(b));
    return big_apply(mpz_add, a, b);
}

Big big_subtract(Big a, Big b)
{
    if (is_small(a) && is_small(b))
        return big_from_long(big_low_bits(a) - big_low_bits(b));
    return big_apply(mpz_sub, a, b);
}

Big big_multiply(Big a, Big b)
{
    int64_t product;
    if (is_small(a) && is_small(b) &&
        !__builtin_mul_overflow(big_low_bits(a), big_low_bits(b), &product))
        return big_from_long(product);
    big_check_bits((double)(big_bit_length(a) + big_bit_length(b)));
    return big_apply(mpz_mul, a, b);
}

Big big_quotient(Big a, Big b)
{
    if (is_small(a) && is_small(b) && big_low_bits(b) != 0)
        return big_from_long(big_low_bits(a) / big_low_bits(b));
    return big_apply(mpz_tdiv_q, a, b);
}

Big big_remainder(Big a, Big b)
{
    if (is_small(a) && is_small(b) && big_low_bits(b) != 0)
        return big_from_long(big_low_bits(a) % big_low_bits(b));
    return big_apply(mpz_tdiv_r, a, b);
}

Big big_power(Big base, int64_t exponent)
{
    if (big_bit_length(base) > 1) {
        long scale;
        double fraction = fabs(mpz_get_d_2exp(&scale, MPZ(base)));
        big_check_bits(((double)scale + log2(fraction)) * (double)exponent + 1);
    } else if (exponent > 2) {
        exponent = 2 - exponent % 2; /* for 0, 1 and -1 only its parity counts */
    }
    mpz_t result;
    mpz_init(result);
    mpz_pow_ui(result, MPZ(base), (unsigned long)exponent);
    return big_take(result);
}

Big big_shift_left(Big big, int64_t distance)
{
    if (big->size != 0)
        big_check_bits((double)(big_bit_length(big) + distance));
    mpz_t result;
    mpz_init(result);
    if (distance >= 0)
        mpz_mul_2exp(result, MPZ(big), (mp_bitcnt_t)distance);
    else
        mpz_fdiv_q_2exp(result, MPZ(big), (mp_bitcnt_t)-distance);
    return big_take(result);
}

Big big_power_of_ten(int64_t exponent)
{
    if (exponent > LARGEST_LONG_POWER_OF_TEN)
        return big_power(big_from_long(10), exponent);
    int64_t power = 1;
    while (exponent-- > 0)
        power *= 10;
    return big_from_long(power);
}

Big big_times_power_of_ten(Big big, int64_t exponent)
{
    return exponent == 0 || big->size == 0 ? big : big_multiply(big, big_power_of_ten(exponent));
}
