/* Reducing, and the parts from which transducers are made in C.
 *
 * A transducer holds a stage, an argument and a starting state. Given a reducing function, it makes
 * a closure of the stage, a NATIVE, with the captures below. A stage may change its state. */
#ifndef FRAMELET_VM_SEQS_REDUCE_H
#define FRAMELET_VM_SEQS_REDUCE_H

#include "vm/exec/call.h"
#include "vm/exec/delegation.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"

typedef struct Stage {
    Value next; /* the reducing function that it feeds */
    Value argument;
    Value state;
} Stage;

#define STAGE(id, stable_name) NATIVE(id, stable_name, 0, 2)

Value transducer_new(const Builtin *stage, Value argument, Value state);

static inline Stage *stage_of(const Value *args)
{
    return (Stage *)native_captures(args);
}

/* The body of a stage whose step is written in Clojure (vm/exec/delegation.h). */
#define DELEGATE_STEP(id) (argc < 2 ? stage_pass(args, argc) : DELEGATED(id))

/* Ends a stage by calling the next one with the same arguments. */
static inline Value stage_pass(Value *args, int argc)
{
    return tail_call(args, stage_of(args)->next, argc);
}

static inline Value unreduced(Value v)
{
    return is_reduced(v) ? AS(Reduced, v)->value : v;
}

static inline Value ensure_reduced(Value v)
{
    return is_reduced(v) ? v : reduced_new(v);
}

/* Whether reduce would walk the items of coll, and run no code of the program's to do so. */
bool is_reduced_plainly(Value coll);
/* seq_reduce without regard to how a program's type or protocol extension would do it. */
Value reduce_items(Value fn, Value initial, Value *cursor);
/* The function of (coll fn initial) through which IKVReduce reduces coll, or nil. */
Value reduce_kv_extension_for(Value coll);
Value transduce(Value xform, Value fn, Value initial, Value *cursor);
/* (into [] *cursor) */
Value reduce_to_vector(Value *cursor);

#endif
