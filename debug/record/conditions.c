/* A condition is compiled once for each scope, as a function of just the locals that it names. */
#include "debug/record/conditions.h"

#include "debug/record/past.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/text/symbol.h"

typedef struct Compiled {
    Value function;  /* nil if the form means nothing in this scope */
    ValueList names; /* *value*, and then the locals */
    LIST_OF(Location) locations;
    Value *values; /* room for the arguments */
} Compiled;

static Compiled *compile_in(const Condition *condition, const Score *score, const Scope *scope)
{
    Compiled *compiled = NEW(Compiled);
    Value wanted = coll_disj(condition->names, SYMBOL("*value*"));
    LIST_PUSH(compiled->names, SYMBOL("*value*"));
    for (; scope != NULL; scope = scope->parent) {
        for (int i = scope->count - 1; i >= 0; i--) {
            if (!coll_contains(wanted, scope->locals[i].name))
                continue;
            wanted = coll_disj(wanted, scope->locals[i].name);
            LIST_PUSH(compiled->names, scope->locals[i].name);
            LIST_PUSH(compiled->locations, scope->locals[i].location);
        }
    }
    compiled->values = NEW_ARRAY(Value, compiled->names.count);
    compiled->function = call2(condition->compile, (Value)score,
                               vector_new(compiled->names.items, (size_t)compiled->names.count));
    return compiled;
}

bool condition_holds(Condition *condition, const Replay *replay, Value bindings)
{
    const Call *call = replay_call(replay);
    const Scope *const *scope = &call->score->scopes.items[replay->step.scope];
    Compiled *compiled = AS(Compiled, identity_get(&condition->by_scope, scope));
    if (compiled == NULL) {
        compiled = compile_in(condition, call->score, *scope);
        *identity_slot(&condition->by_scope, scope) = (Value)compiled;
    }
    if (compiled->function == NIL)
        return false;
    compiled->values[0] = replay->step.value;
    for (int i = 0; i < compiled->locations.count; i++)
        compiled->values[i + 1] = replay_local(replay, call, compiled->locations.items[i]);
    return is_truthy(past_try_at(replay->clock, bindings, compiled->function, compiled->names,
                                 compiled->values));
}
