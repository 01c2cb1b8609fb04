/* Values: one machine word that is a number, a small constant or a pointer.
 *
 *   ...1    a fixnum: a Long that fits in 63 bits
 *   ..10    a flonum: a Double whose exponent is near enough to zero
 *   .000    a pointer to an Object; the null pointer is nil
 *   .100    an immediate: its kind in the low byte, its payload in the high half
 *
 * Pointers carry no tag, so the collector sees them as they are. */
#ifndef FRAMELET_VM_VALUE_H
#define FRAMELET_VM_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define likely(test) __builtin_expect(!!(test), 1)
#define unlikely(test) __builtin_expect(!!(test), 0)
#define UNUSED __attribute__((unused))
#define NOINLINE __attribute__((noinline))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef uintptr_t Value;
typedef struct Class Class;

/* Every heap value starts with its class. */
typedef struct Object {
    Class *cls;
} Object;

typedef enum ImmediateKind {
    IMMEDIATE_BOOLEAN = 0x04,
    IMMEDIATE_CHAR = 0x0c,
    IMMEDIATE_FLOAT = 0x14,
    IMMEDIATE_INTEGER = 0x1c,
    IMMEDIATE_SHORT = 0x24,
    IMMEDIATE_BYTE = 0x2c,
    IMMEDIATE_MARKER = 0x34,
} ImmediateKind;

/* The low bits that are all zero in a pointer, and those of them that tell a flonum. */
#define TAG_MASK 7
#define NUMBER_TAG_MASK 3

#define IMMEDIATE(kind, payload) (((Value)(uint32_t)(payload) << 32) | (kind))

#define NIL ((Value)0)
#define FALSE_VALUE IMMEDIATE(IMMEDIATE_BOOLEAN, 0)
#define TRUE_VALUE IMMEDIATE(IMMEDIATE_BOOLEAN, 1)
/* "No value", for C code alone: a missing key, an absent argument. Programs never see it. */
#define NONE IMMEDIATE(IMMEDIATE_MARKER, 0)
/* What a builtin returns to have another function called in its place: see tail_call. */
#define TAIL_CALL IMMEDIATE(IMMEDIATE_MARKER, 1)

#define FIXNUM_MAX (INT64_MAX >> 1)
#define FIXNUM_MIN (INT64_MIN >> 1)

/* Two arguments for a call: an array of these values, and their number. */
#define VALUES_AND_COUNT(...) (Value[]){__VA_ARGS__}, sizeof((Value[]){__VA_ARGS__}) / sizeof(Value)

/* The class that some file declares as CLASS(id, ...): see class.h. */
#define CLS(id)                  \
    ({                           \
        extern Class class_##id; \
        &class_##id;             \
    })

/* The object behind a value whose class the caller has established. clang-tidy follows a nil into
 * a Value but not the tests that rule it out again, so it is kept from seeing through this. */
#ifdef __clang_analyzer__
void *object_behind(Value v);
#define AS(type, value) ((type *)object_behind((Value)(value)))
#else
#define AS(type, value) ((type *)(value))
#endif

static inline bool is_truthy(Value v)
{
    return (v & ~FALSE_VALUE) != 0;
}

static inline Value boolean(bool b)
{
    return b ? TRUE_VALUE : FALSE_VALUE;
}

static inline bool is_object(Value v)
{
    return (v & TAG_MASK) == 0 && v != NIL;
}

/* Whether v is a heap object of exactly this class. */
static inline bool has_class(Value v, const Class *cls)
{
    return is_object(v) && AS(Object, v)->cls == cls;
}

static inline bool is_immediate(Value v, ImmediateKind kind)
{
    return (v & 0xff) == kind;
}

static inline int32_t immediate_payload(Value v)
{
    return (int32_t)(v >> 32);
}

static inline bool is_boolean(Value v)
{
    return is_immediate(v, IMMEDIATE_BOOLEAN);
}

static inline bool is_char(Value v)
{
    return is_immediate(v, IMMEDIATE_CHAR);
}

static inline Value character(uint16_t unit)
{
    return IMMEDIATE(IMMEDIATE_CHAR, unit);
}

static inline uint16_t char_value(Value v)
{
    return (uint16_t)immediate_payload(v);
}

static inline bool is_fixnum(Value v)
{
    return (v & 1) != 0;
}

/* n must lie between FIXNUM_MIN and FIXNUM_MAX; long_new takes any. */
static inline Value fixnum(int64_t n)
{
    return ((Value)n << 1) | 1;
}

static inline int64_t fixnum_value(Value v)
{
    return (int64_t)v >> 1;
}

/* A flonum is a double plus a bias, rotated left by four. The bias makes exponent bits 2 and 3
 * (from the top) read 10 for zero, the infinities, NaN and magnitudes of about 1e-38 to 1e38. */
#define FLONUM_BIAS ((uint64_t)5 << 59)

static inline bool is_flonum(Value v)
{
    return (v & NUMBER_TAG_MASK) == 2;
}

/* The encoding of d. It is a value only if is_flonum accepts it; double_new boxes the rest. */
static inline Value flonum_encode(double d)
{
    uint64_t bits;
    memcpy(&bits, &d, sizeof bits);
    bits += FLONUM_BIAS;
    return (bits << 4) | (bits >> 60);
}

static inline double flonum_value(Value v)
{
    uint64_t bits = ((v >> 4) | (v << 60)) - FLONUM_BIAS;
    double d;
    memcpy(&d, &bits, sizeof d);
    return d;
}

/* Reads a slot and empties it, so that it no longer keeps the head of a seq alive. */
static inline Value take_value(Value *slot)
{
    Value v = *slot;
    *slot = NIL;
    return v;
}

#endif
