/* Operands: what the instruction that failed was working on. */
#ifndef FRAMELET_DEBUG_CONTEXT_OPERANDS_H
#define FRAMELET_DEBUG_CONTEXT_OPERANDS_H

#include "vm/code/code.h"
#include "vm/value.h"

/* For an exception that is being thrown: notes them in its detail, if the runtime raised it. */
void operands_note(Value exception);
/* What was noted, as a map; nil if nothing was.
 *
 *   :form      the call, after the macros around it were expanded
 *   :ns        the symbol of the namespace that it was compiled in
 *   :callee    the var or the host member that it names, if it names one
 *   :direct?   false if the error arose in something that the callee went on to call
 *   :refusal   the value of the wrong kind, like an operand, with :by, the builtin that got it
 *   :lazy-step the name of the step of the built-in lazy seq that was being realised
 *   :operands  {:form :class :culprit? :value :count} for each. :class is nil for nil, and is
 *              missing where the value is not known. Only a keyword, boolean, number or character
 *              has :value. The function of a call comes first, with :head?. */
Value operands_describe(Value exception);

/* The name of the member of a JDK's class that an instruction calls, or nil. */
Value java_member_called_by(const Instruction *pc);

#endif
