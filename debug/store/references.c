/* The kinds of atoms and their kin. All are shells, since what they hold may lead back to them.
 * Filling one consults no validator and tells no watch. */
#include "debug/store/kind.h"
#include "vm/concurrent/future.h"
#include "vm/concurrent/layouts.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"

static Value take_reference(Value shell, Parts *contents)
{
    Reference *reference = AS(Reference, shell);
    reference->meta = take_meta(contents);
    reference->validator = take(contents);
    reference->watches = take_meta(contents);
    return take(contents);
}

static void add_reference(Encoder *encoder, Value v, Value value)
{
    const Reference *reference = AS(Reference, v);
    begin_contents(encoder);
    add_part(encoder, reference->meta);
    add_part(encoder, reference->validator);
    add_part(encoder, reference->watches);
    add_data(encoder, NIL, value);
}

static void fill_atom(Value shell, Parts *contents)
{
    AS(Atom, shell)->value = take_reference(shell, contents);
}

SHELL_KIND(atom, "atom")
{
    return call1(UPCALL_BUILTIN(core_new_atom), NIL);
}

static const Kind *describe_atom(Encoder *encoder, Value v)
{
    add_reference(encoder, v, deref_value(v));
    return &atom_kind;
}

DESCRIBER(Atom, describe_atom);

static void fill_ref(Value shell, Parts *contents)
{
    Ref *ref = AS(Ref, shell);
    Version *version = NEW(Version);
    *version = (Version){take_reference(shell, contents), AS(Version, ref->version)->time};
    ref->version = (Value)version;
    ref->min_history = (int32_t)take_long(contents);
    ref->max_history = (int32_t)take_long(contents);
}

SHELL_KIND(ref, "ref")
{
    return call1(UPCALL_BUILTIN(core_new_ref), NIL);
}

static const Kind *describe_ref(Encoder *encoder, Value v)
{
    add_reference(encoder, v, deref_value(v));
    add_part(encoder, fixnum(AS(Ref, v)->min_history));
    add_part(encoder, fixnum(AS(Ref, v)->max_history));
    return &ref_kind;
}

DESCRIBER(Ref, describe_ref);

static void fill_agent(Value shell, Parts *contents)
{
    Agent *agent = AS(Agent, shell);
    agent->state = take_reference(shell, contents);
    agent->error_mode = take(contents);
    agent->error_handler = take(contents);
    agent->error = take_exception(contents);
}

SHELL_KIND(agent, "agent")
{
    return call1(UPCALL_BUILTIN(core_new_agent), NIL);
}

static const Kind *describe_agent(Encoder *encoder, Value v)
{
    add_reference(encoder, v, deref_value(v));
    add_part(encoder, AS(Agent, v)->error_mode);
    add_part(encoder, AS(Agent, v)->error_handler);
    add_part(encoder, AS(Agent, v)->error);
    return &agent_kind;
}

DESCRIBER(Agent, describe_agent);

static void fill_volatile_box(Value shell, Parts *contents)
{
    AS(Volatile, shell)->value = take(contents);
}

SHELL_KIND(volatile_box, "volatile")
{
    return call1(UPCALL_BUILTIN(core_new_volatile), NIL);
}

static const Kind *describe_volatile(Encoder *encoder, Value v)
{
    begin_contents(encoder);
    add_data(encoder, NIL, deref_value(v));
    return &volatile_box_kind;
}

DESCRIBER(Volatile, describe_volatile);

/* Only a recording holds these, and all that it needs of one is a place with a past. */
static const Kind *describe_binding(Encoder *encoder, Value v)
{
    begin_contents(encoder);
    add_data(encoder, NIL, AS(VarBinding, v)->value);
    return &volatile_box_kind;
}

DESCRIBER(Var_TBox, describe_binding);

/* What is computed once. Its contents are a state, and then the value, exception or function. */

static Value take_failure(Parts *contents)
{
    Value exception = take_exception(contents);
    if (exception == NIL)
        throw_damaged("a failure has no exception");
    return exception;
}

static void fill_delay(Value shell, Parts *contents)
{
    Delay *delay = AS(Delay, shell);
    Value state = take(contents);
    delay->has_failed = state == KEYWORD("failed");
    delay->thunk = state == KEYWORD("pending") ? take(contents) : NONE;
    if (delay->thunk == NONE)
        delay->result = delay->has_failed ? take_failure(contents) : take(contents);
}

SHELL_KIND(delay, "delay")
{
    return (Value)NEW_OBJECT(Delay, CLS(Delay));
}

static const Kind *describe_delay(Encoder *encoder, Value v)
{
    const Delay *delay = AS(Delay, v);
    Value thunk = __atomic_load_n(&delay->thunk, __ATOMIC_ACQUIRE);
    begin_contents(encoder);
    add_part(encoder, thunk != NONE       ? KEYWORD("pending")
                      : delay->has_failed ? KEYWORD("failed")
                                          : KEYWORD("ready"));
    add_data(encoder, NIL, thunk != NONE ? thunk : delay->result);
    return &delay_kind;
}

DESCRIBER(Delay, describe_delay);

static void fill_future(Value shell, Parts *contents)
{
    Future *future = AS(Future, shell);
    future->meta = take_meta(contents);
    Value state = take(contents);
    if (state == KEYWORD("failed"))
        future_settle(future, OUTCOME_FAILED, take_failure(contents));
    else if (state == KEYWORD("ready"))
        future_settle(future, OUTCOME_VALUE, take(contents));
}

SHELL_KIND(future, "future")
{
    return (Value)future_new(take_flag(parts) ? CLS(Promise) : CLS(CoreFuture), NIL, NONE);
}

static const Kind *describe_future(Encoder *encoder, Value v)
{
    const Future *future = AS(Future, v)->state;
    Outcome outcome = future_outcome(future);
    bool is_promise = has_class(v, CLS(Promise));
    if (outcome == OUTCOME_CANCELLED || (outcome == OUTCOME_PENDING && !is_promise))
        return NULL;
    add_part(encoder, boolean(is_promise));
    begin_contents(encoder);
    add_part(encoder, AS(Future, v)->meta);
    add_part(encoder, outcome == OUTCOME_PENDING  ? KEYWORD("pending")
                      : outcome == OUTCOME_FAILED ? KEYWORD("failed")
                                                  : KEYWORD("ready"));
    add_data(encoder, NIL, future->result);
    return &future_kind;
}

DESCRIBER(Promise, describe_future);
DESCRIBER(CoreFuture, describe_future);
