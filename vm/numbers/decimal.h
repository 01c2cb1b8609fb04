/* BigDecimal: an integer of any size, times ten to the power of minus its scale. */
#ifndef FRAMELET_VM_NUMBERS_DECIMAL_H
#define FRAMELET_VM_NUMBERS_DECIMAL_H

#include "vm/numbers/big.h"

typedef struct DecimalObject {
    Object header;
    Big unscaled;
    int32_t scale;
} DecimalObject;

typedef const DecimalObject *Decimal;

/* In the order of java.math.RoundingMode. */
#define EACH_ROUNDING(X) \
    X(UP) X(DOWN) X(CEILING) X(FLOOR) X(HALF_UP) X(HALF_DOWN) X(HALF_EVEN) X(UNNECESSARY)

typedef enum Rounding {
#define DECLARE_ROUNDING(name) ROUND_##name,
    EACH_ROUNDING(DECLARE_ROUNDING)
#undef DECLARE_ROUNDING
} Rounding;

/* How many digits a result keeps; 0 keeps them all. */
typedef struct Precision {
    int32_t digits;
    Rounding rounding;
} Precision;

#define EXACT ((Precision){0, ROUND_HALF_UP})

typedef struct MathContext {
    Object header;
    Precision precision;
} MathContext;

/* Throws if v is no MathContext. */
Precision as_precision(Value v);
/* What *math-context* asks for. */
Precision precision_in_force(void);

/* Throws if the scale is no int. */
Decimal decimal_new(Big unscaled, int64_t scale);
/* The digits that the double prints with. This and the next throw for NaN and the infinities. */
Decimal decimal_from_double(double d);
Decimal decimal_from_double_exactly(double d);
/* Throws NumberFormatException. */
Decimal decimal_parse(Value string);

/* The whole part. */
Big decimal_to_big(Decimal d);
double decimal_to_double(Decimal d);
float decimal_to_float(Decimal d);
void text_add_decimal(Text *out, Decimal d);
/* With no exponent. */
void text_add_plain_decimal(Text *out, Decimal d);
/* With an exponent, if any, that is a multiple of three. */
void text_add_engineering_decimal(Text *out, Decimal d);

int decimal_compare(Decimal a, Decimal b);
int32_t decimal_hash_code(Decimal d);

Decimal decimal_with_scale(Decimal d, int64_t scale, Rounding rounding);
Decimal decimal_round(Decimal d, Precision precision);
/* Drops trailing zeros for as long as the scale stays at least lowest_scale. */
Decimal decimal_trim_to(Decimal d, int64_t lowest_scale);
Decimal decimal_trim(Decimal d);

Decimal decimal_negate(Decimal d);
Decimal decimal_add(Decimal a, Decimal b);
Decimal decimal_subtract(Decimal a, Decimal b);
Decimal decimal_multiply(Decimal a, Decimal b);
Decimal decimal_divide(Decimal a, Decimal b, Precision precision);
Decimal decimal_divide_to_scale(Decimal a, Decimal b, int64_t scale, Rounding rounding);
Decimal decimal_quotient(Decimal a, Decimal b, Precision precision);
Decimal decimal_remainder(Decimal a, Decimal b, Precision precision);

#endif
