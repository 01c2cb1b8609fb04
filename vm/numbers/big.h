/* Integers of any size, on GMP.
 *
 * A Big is immutable and lives whole on the collected heap. GMP reads it in place and computes into
 * memory of its own, which big_take copies and frees. BigInt and BigInteger share the layout; what
 * these functions make is a BigInt, and big_as_class gives the other. */
#ifndef FRAMELET_VM_NUMBERS_BIG_H
#define FRAMELET_VM_NUMBERS_BIG_H

#include <gmp.h>

#include "vm/text/text.h"

typedef struct BigObject {
    Object header;
    mp_size_t size; /* limbs in use; negative for a negative number */
    mp_limb_t limbs[];
} BigObject;

typedef const BigObject *Big;

/* big as a read-only operand for GMP, valid in the enclosing block. */
#define MPZ(big) big_view(&(__mpz_struct){0}, big)

static inline mpz_srcptr big_view(mpz_ptr view, Big big)
{
    return mpz_roinit_n(view, big->limbs, big->size);
}

static inline int big_sign(Big big)
{
    return (big->size > 0) - (big->size < 0);
}

static inline bool big_is_odd(Big big)
{
    return big->size != 0 && (big->limbs[0] & 1) != 0;
}

/* Throws unless a result of this many bits can be had. GMP aborts where it cannot allocate, so call
 * this before any operation whose result can be much larger than its operands. */
void big_check_bits(double bits);
/* Moves a result to the heap, and clears it. */
Big big_take(mpz_ptr result);
/* Runs a GMP function of the shape of mpz_add. */
Big big_apply(void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Big a, Big b);
Value big_as_class(Big big, Class *cls);

Big big_from_long(int64_t n);
/* An optional sign and then digits of the radix, in ASCII; NULL if text is anything else. */
Big big_parse(const char *text, int radix);
/* In lower case, with a leading - if negative. radix is from 2 to 36. */
char *big_to_c(Big big, int radix);

bool big_fits_long(Big big);
/* The low 64 bits, in two's complement. */
int64_t big_low_bits(Big big);
double big_to_double(Big big);
float big_to_float(Big big);
/* Of the magnitude; 0 for zero. */
int64_t big_bit_length(Big big);
/* Decimal digits of the magnitude; 1 for zero. */
int64_t big_digit_count(Big big);
int32_t big_hash_code(Big big);
int big_compare(Big a, Big b);
bool big_is_one(Big big);

Big big_negate(Big big);
Big big_abs(Big big);
Big big_add(Big a, Big b);
Big big_subtract(Big a, Big b);
Big big_multiply(Big a, Big b);
/* These two truncate. b must not be zero. */
Big big_quotient(Big a, Big b);
Big big_remainder(Big a, Big b);
Big big_power(Big base, int64_t exponent);
/* A negative distance shifts right. */
Big big_shift_left(Big big, int64_t distance);
Big big_power_of_ten(int64_t exponent);
Big big_times_power_of_ten(Big big, int64_t exponent);

#endif
