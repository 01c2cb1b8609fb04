/* Dataflow: what one arity does with its registers between each point of its score and the next.
 *
 * Every branch and every join is a point, so the points that a call has logged say exactly which
 * operations it ran. That is how :origin follows a value with nothing more in the log. Operations
 * have few kinds, and name builtins as Clojure does, so a file need not know the instruction set.
 */
#ifndef FRAMELET_DEBUG_RECORD_DATAFLOW_H
#define FRAMELET_DEBUG_RECORD_DATAFLOW_H

#include "debug/record/score.h"

/* An operand is a register, or one of these. */
#define OWN_FUNCTION (-1)
#define CAPTURE_OPERAND(index) (-2 - (index))

/* The builtins that stand for reading and setting a field of a type, given its number. */
#define READ_FIELD_NAME "clojure.core/deftype:field"
#define SET_FIELD_NAME "clojure.core/deftype:set-field"
/* The builtin that stands for every instruction which works a new value out. */
#define COMPUTE_NAME "clojure.core/compute"

/* Files have these numbers. Each comment gives the kind's detail. */
typedef enum OperationKind {
    DOES_COPY,
    DOES_CONSTANT, /* the constant */
    DOES_LITERAL,  /* none: it is a constant that is not kept here */
    DOES_NAME_VAR, /* the var's name, as for the next two */
    DOES_READ_VAR,
    DOES_CALL_VAR,
    DOES_CALL_BUILTIN, /* its name */
    DOES_CALL_HOST,    /* .method, Class/member or Class. as a symbol */
    DOES_CALL,         /* none: the function is the first operand */
    DOES_CLOSE,        /* the Dataflow.function_id of the code; the operands are the captures */
    DOES_RETURN,
    DOES_THROW,
    OPERATION_KIND_COUNT,
} OperationKind;

typedef struct Operation {
    int32_t kind;
    int32_t to; /* the register that gets its value */
    int32_t first_operand, operand_count;
    int32_t expression; /* the innermost step around it, or 0 */
    int32_t literal;    /* the expression of a constant whose text is known, or 0 */
    bool is_written;    /* it gives the value of `expression` itself, and no macro added it */
    Value detail;
    /* These are worked out from the detail, by debug/record/origin/. */
    const struct Model *model;
    Value var;
} Operation;

typedef struct Block {
    int32_t first_operation;
    int32_t caught; /* the register that a catch gives its exception here, or NO_REGISTER */
    /* debug/record/origin/ sets the bit of each register that may be written or logged here. */
    uint64_t touched;
} Block;

typedef struct Dataflow {
    const char *name;  /* of the function */
    Value function_id; /* a number that only the arities of this function have */
    bool is_variadic;
    /* One for each point, and one more that ends the last. The operations before the first block
     * copy captures into registers, before the call's entry. */
    LIST_OF(Block) blocks;
    LIST_OF(Operation) operations;
    LIST_OF(int32_t) operands;
    bool has_models; /* debug/record/origin/ has filled in its part of each operation */
} Dataflow;

/* NULL for a score from a file older than version 3. */
Dataflow *score_dataflow(const Score *score);

/* Whether a site is a constant that is no step, and is worth looking for in the text. */
bool site_is_findable_literal(const Proto *proto, const Site *site);

static inline int operand_of(const Dataflow *flow, const Operation *operation, int index)
{
    return flow->operands.items[operation->first_operand + index];
}

#endif
