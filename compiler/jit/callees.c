/* Finding out what a call calls.
 *
 * A call first puts its function in the window. Then it makes sure of what kind of function that
 * is. A protocol function or a member's call site is replaced by the method that it would choose. A
 * small closure is inlined, and a builtin may be an intrinsic. */
#include "compiler/jit/calls.h"
#include "compiler/jit/guards.h"
#include "compiler/jit/intrinsics.h"
#include "compiler/jit/slots.h"
#include "vm/object/defined.h"
#include "vm/object/var.h"

static bool may_guard(void)
{
    return state.place.attempt.approach != APPROACH_GENERAL;
}

/* From here on, a guard that fails goes on with the function that the window now holds. */
static void note_callee(void)
{
    state.place.attempt.has_callee = true;
    guards_start_afresh();
}

static bool takes(const Builtin *builtin, int argc)
{
    return argc >= builtin->min_args && argc <= builtin->max_args;
}

/* The kinds of function. Each of these returns false if it has emitted no call. */

static bool call_function(const Instruction *pc);

static bool call_closure(const Instruction *pc)
{
    Fact known = fact_at(window_of(pc));
    if (known.kind == FACT_CLASS && (!may_guard() || !is_closure(peek(window_of(pc)))))
        return false;
    const Function *function = known.kind == FACT_FUNCTION
                                   ? AS(Function, known.detail)
                                   : AS(Closure, sample_at(window_of(pc)))->function;
    ensure(window_of(pc), FACT(FUNCTION, function));
    return call_function_arity(pc, function);
}

/* The very function that the window is expected to hold, now made sure of; or NONE. */
static Value learn_callee(const Instruction *pc)
{
    Fact known = fact_at(window_of(pc));
    if (known.kind == FACT_CONSTANT)
        return known.detail;
    if (!may_guard() || !fact_implies(FACT(CONSTANT, peek(window_of(pc))), known))
        return NONE;
    Value callee = peek(window_of(pc));
    ensure(window_of(pc), FACT(CONSTANT, callee));
    return callee;
}

static bool delegate_builtin(const Instruction *pc, const Builtin *builtin)
{
    const Delegate *row = delegates_of(builtin);
    if (row != NULL)
        row = delegate_for(row, pc->c, 0, class_of_type(learn_type(window_of(pc) + pc->c)));
    return row != NULL && inline_delegate(pc, row);
}

static bool delegate_native_closure(const Instruction *pc, const NativeClosure *sample)
{
    const Delegate *row = delegates_of(sample->native);
    if (row != NULL)
        row = delegate_for(row, pc->c, (int)sample->capture_count, NULL);
    if (row == NULL)
        return false;
    x86_operate_constant(CMP, FIELD(slot_in_register(window_of(pc)), NativeClosure, capture_count),
                         (uint64_t)row->capture_count);
    retry_if(IF_NOT_EQUAL);
    return inline_delegate(pc, row);
}

static bool call_builtin(const Instruction *pc)
{
    Value builtin = learn_callee(pc);
    if (builtin == NONE || !takes(AS(Builtin, builtin), pc->c))
        return false;
    const Builtin *known = AS(Builtin, builtin);
    bool is_in_line =
        may_guard() && (emit_intrinsic(known, slot_of(pc->a), arguments_of(pc), pc->c) ||
                        delegate_builtin(pc, known));
    if (!is_in_line)
        call_code(pc, known->code);
    return true;
}

static bool is_coerced_already(Coercion coercion, Slot field)
{
    if (coercion == COERCE_NONE)
        return true;
    Class *cls = class_of_type(learn_type(field));
    return coercion != COERCE_FLOAT && cls == (coercion == COERCE_LONG ? CLS(Long) : CLS(Double));
}

/* A record and a reify both have one more word after their fields, which starts as nil. */
static bool emit_construction(const Instruction *pc, const DefinedType *type)
{
    size_t size =
        sizeof(Instance) + sizeof(Value) * (pc->c + (size_t)(type->type.kind != TYPE_DEFTYPE));
    if (pc->c != type->type.field_count || !can_allocate(size))
        return false;
    for (int i = 0; type->coercions != NULL && i < pc->c; i++)
        if (!is_coerced_already(type->coercions[i], arguments_of(pc) + i))
            return false;
    emit_object(&type->type.base, size, offsetof(Instance, fields), arguments_of(pc), pc->c);
    store_value(slot_of(pc->a), RAX, FACT(CLASS, type), NONE);
    return true;
}

/* The constructors and field readers of a program's types are closures made in C. */
static bool emit_type_member(const Instruction *pc, Value fn)
{
    const DefinedType *type = type_constructed_by(fn);
    if (type != NULL)
        return emit_construction(pc, type);
    Fact receiver = pc->c == 1 ? fact_at(arguments_of(pc)) : PLAIN_FACT(UNKNOWN);
    int field = receiver.kind == FACT_CLASS ? field_read_by(fn, class_of_type(receiver)) : NO_FIELD;
    if (field != NO_FIELD)
        emit_read(slot_of(pc->a), arguments_of(pc),
                  offsetof(Instance, fields) + (size_t)field * sizeof(Value));
    return field != NO_FIELD;
}

static bool call_native_closure(const Instruction *pc)
{
    Slot window = window_of(pc);
    bool is_constant = fact_at(window).kind == FACT_CONSTANT;
    if (!is_constant && (!may_guard() || !has_class(peek(window), CLS(NativeClosure))))
        return false;
    const Builtin *native = AS(NativeClosure, sample_at(window))->native;
    if (!takes(native, pc->c))
        return false;
    if (!is_constant) {
        load_value(RAX, window);
        x86_operate_constant(CMP, FIELD(RAX, NativeClosure, native), (Value)native);
        retry_if(IF_NOT_EQUAL);
    }
    Value sample = sample_at(window);
    bool is_in_line = may_guard() && ((is_constant && emit_type_member(pc, sample)) ||
                                      delegate_native_closure(pc, AS(NativeClosure, sample)));
    if (!is_in_line)
        call_code(pc, native->code);
    return true;
}

static void replace_callee(const Instruction *pc, Value method)
{
    compilation_keep(method);
    store_constant(window_of(pc), method);
    note_callee();
}

/* A mutable object changes its class when it moves to a JVM, and a proxy when it is updated. So
 * what was learnt of a receiver's class before this instruction is tested again. */
static Class *learn_receiver_class(Slot receiver)
{
    Fact earlier = fact_at(receiver);
    Fact type = learn_type(receiver);
    Class *cls = class_of_type(type);
    if (earlier.kind != FACT_UNKNOWN && !is_raw(earlier) && type.kind == FACT_CLASS &&
        cls != CLS(String)) {
        x86_operate_constant(CMP, FIELD(slot_in_register(receiver), Object, cls), (Value)cls);
        give_up_if(IF_NOT_EQUAL);
    }
    return cls;
}

static bool call_protocol_fn(const Instruction *pc)
{
    Value fn = pc->c > 0 && may_guard() ? learn_callee(pc) : NONE;
    if (fn == NONE)
        return false;
    Slot receiver = arguments_of(pc);
    LearntMethod method = protocol_fn_learnt(fn, learn_receiver_class(receiver));
    if (method.place == NIL) {
        wait_a_turn();
        return false;
    }
    compilation_keep(method.protocol);
    x86_load(RAX, x86_absolute(&method.protocol_var->fast));
    x86_operate_constant(CMP, in(RAX), method.protocol);
    outdated_if(IF_NOT_EQUAL, false);
    x86_operate_narrow(CMP, x86_absolute(&method_epoch), (int32_t)method.epoch, BITS_32);
    outdated_if(IF_NOT_EQUAL, false);
    if (is_fixnum(method.place)) {
        size_t field = (size_t)fixnum_value(method.place);
        emit_read(window_of(pc), receiver, offsetof(Instance, fields) + field * sizeof(Value));
        note_callee();
    } else {
        replace_callee(pc, method.place);
    }
    return call_function(pc);
}

/* A builtin constructor finds its class through the site. A reflective call must go through the
 * site too, for the sake of its errors, unless an intrinsic does all of its work. */
static bool call_member(const Instruction *pc)
{
    Value callee = may_guard() ? learn_callee(pc) : NONE;
    const MemberSite *site = AS(MemberSite, callee);
    if (callee == NONE || (member_site_takes_receiver(site) && pc->c == 0))
        return false;
    Class *cls = member_site_takes_receiver(site) ? learn_receiver_class(arguments_of(pc)) : NULL;
    Value member = member_site_learnt(site, cls, pc->c);
    if (member == NONE) {
        wait_a_turn();
        return false;
    }
    bool is_builtin = has_class(member, CLS(Builtin));
    if (is_builtin && site->is_reflective && pc->c > 1)
        return emit_intrinsic(AS(Builtin, member), slot_of(pc->a), arguments_of(pc), pc->c);
    if (is_builtin && site->kind == MEMBER_CONSTRUCTOR) {
        call_code(pc, AS(Builtin, member)->code);
        return true;
    }
    replace_callee(pc, member);
    return call_function(pc);
}

/* (:key m missing), (m :key) and (v index) */
static bool emit_call_of_data(const Instruction *pc, const Class *cls)
{
    Slot result = slot_of(pc->a), callee = window_of(pc), first = arguments_of(pc);
    Slot missing = pc->c == 2 ? first + 1 : NIL_SLOT;
    if (!may_guard() || (pc->c != 1 && pc->c != 2))
        return false;
    if (cls == CLS(Keyword))
        return emit_lookup(result, first, callee, missing);
    if (cls == CLS(ArrayMap))
        return emit_lookup(result, callee, first, missing);
    return cls == CLS(Vector) && pc->c == 1 && emit_item_at(result, callee, first);
}

static bool call_function(const Instruction *pc)
{
    Slot window = window_of(pc);
    Fact type = may_guard() ? learn_type(window) : type_of_fact(fact_at(window));
    if (type.kind != FACT_CLASS)
        return false;
    const Class *cls = class_of_type(type);
    if (cls == CLS(Closure))
        return call_closure(pc);
    if (cls == CLS(Builtin))
        return call_builtin(pc);
    if (cls == CLS(NativeClosure))
        return call_native_closure(pc);
    if (cls == CLS(ProtocolFn))
        return call_protocol_fn(pc);
    if (cls == CLS(MemberSite) ? call_member(pc) : emit_call_of_data(pc, cls))
        return true;
    if (!is_of_class(type_of_fact(fact_at(window)), cls) || (cls->flags & CLASS_DEFINED) ||
        cls->ops->invoke == NULL)
        return false;
    call_code(pc, cls->ops->invoke);
    return true;
}

/* Vars */

/* Assuming a var's value keeps that value alive, so it must be one that holds on to little. */
static bool is_worth_assuming(Value fn)
{
    if (is_closure(fn))
        return AS(Closure, fn)->function->capture_count == 0;
    return has_class(fn, CLS(Builtin)) || has_class(fn, CLS(ProtocolFn));
}

/* False if the var is dynamic, or has yet to be read for the first time. */
static bool load_callee_from_var(const Instruction *pc)
{
    Value fn = pc->x.var->fast;
    x86_load(RAX, x86_absolute(&pc->x.var->fast));
    if (fn != NONE && is_worth_assuming(fn) && !state.place.attempt.is_var_unsteady) {
        compilation_keep(fn);
        x86_operate_constant(CMP, in(RAX), fn);
        outdated_if(IF_NOT_EQUAL, true);
        store_value(window_of(pc), RAX, FACT(CONSTANT, fn), fn);
        return true;
    }
    x86_operate_narrow(CMP, in(RAX), IMMEDIATE_MARKER, BITS_8);
    retry_if(fn == NONE ? IF_NOT_EQUAL : IF_EQUAL);
    if (fn != NONE)
        store_value(window_of(pc), RAX, PLAIN_FACT(UNKNOWN), fn);
    return fn != NONE;
}

bool translate_call(const Instruction *pc)
{
    if (!state.place.attempt.has_callee) {
        if (pc->op == OP_CALL_VAR && !(may_guard() && load_callee_from_var(pc))) {
            call_var_slowly(pc);
            return true;
        }
        if (pc->op == OP_CALL_CONST)
            store_constant(window_of(pc), pc->x.value);
        note_callee();
    }
    if (!call_function(pc))
        call_anything(pc);
    return true;
}
