/* Tagged literals and reader conditionals as data: what the reader gives when it is asked to leave
 * them alone. */
#ifndef FRAMELET_VM_OBJECT_LITERALS_H
#define FRAMELET_VM_OBJECT_LITERALS_H

#include "vm/value.h"

/* An instance of CLS(TaggedLiteral) or CLS(ReaderConditional). */
typedef struct Literal {
    Object header;
    Value form;
    Value marker; /* the tag, or whether the conditional splices */
} Literal;

Value tagged_literal_new(Value tag, Value form);
Value reader_conditional_new(Value form, bool is_splicing);

#endif
